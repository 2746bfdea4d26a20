#include "cli/commands.h"

#include "platform/path.h"
#include "report/reporters.h"

namespace mohs
{

Result<Reporters> makeReporters(const Options& options, const std::string& folder, const std::string& root)
{
    ReportSettings settings{.root = root, .allowColor = !options.noColor, .verbose = options.verbose};
    Result<Output> output =
        options.output ? Output::toFile(path::resolve(folder, *options.output)) : Output::standardOutput();
    if (!output)
        return fail("cannot write {}: {}", options.output.value_or(""), output.error().message);

    Reporters reporters;
    if (options.command == Command::List)
        reporters.push_back(makeListReporter(std::move(*output), options.reporter == ReporterKind::Json));
    else if (options.reporter == ReporterKind::Json)
        reporters.push_back(makeJsonReporter(std::move(*output)));
    else if (options.reporter == ReporterKind::Junit)
        reporters.push_back(makeJunitReporter(std::move(*output)));
    else
        reporters.push_back(makePrettyReporter(std::move(*output), settings));

    if (options.output && options.command != Command::List)
        reporters.push_back(makePrettyReporter(Output::standardError(), settings));
    reporters.push_back(makeDiagnosticsReporter(Output::standardError(), settings));
    return reporters;
}

int refuse(const Error& error)
{
    std::ignore = writeAll(2, format("Error: {}\n", printable(error.message)));
    return 2;
}

} // namespace mohs
