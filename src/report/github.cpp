#include "report/reporters.h"

#include "platform/path.h"
#include "platform/system.h"
#include "report/failure_text.h"

#include <random>

namespace mohs
{

namespace
{

std::string escapeData(std::string_view text)
{
    return replaceAll(replaceAll(replaceAll(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string escapeProperty(std::string_view text)
{
    return replaceAll(replaceAll(escapeData(printable(text)), ":", "%3A"), ",", "%2C");
}

/// The pretty report, then a workflow command for each failure. GitHub obeys commands anywhere in a log, so they are
/// switched off around the report, which holds the tests' own text.
class GithubReporter final : public Reporter
{
public:
    GithubReporter(Output output, const ReportSettings& settings)
        : afterReport(output)
        , root(settings.root)
        , workspace(path::resolve(root, getEnvironment("GITHUB_WORKSPACE").value_or(".")))
    {
        std::random_device random;
        token = format("mohs-{:08x}{:08x}", random(), random());
        output.write(format("::stop-commands::{}\n", token));
        pretty = makePrettyReporter(std::move(output), settings);
    }

    void runStarted(const RunStart& start) override { pretty->runStarted(start); }
    void suiteStarted(const SuiteResult& suite) override { pretty->suiteStarted(suite); }
    void progressed(size_t filesDone, const Counts& tests) override { pretty->progressed(filesDone, tests); }

    void fileFinished(const SuiteResult& suite, const FileResult& file) override
    {
        pretty->fileFinished(suite, file);
        for (const TestResult& test : file.tests)
        {
            for (const Failure& failure : test.failures)
            {
                commands += format(
                    "::error file={},line={},title={}::{}\n",
                    escapeProperty(path::relative(path::resolve(root, failure.location.file), workspace)),
                    std::max(failure.location.line, 1),
                    escapeProperty(file.fullName(test, " › ")),
                    escapeData(trim(describeFailure(failure, Palette(false), nullptr)))
                );
            }
        }
    }

    Result<> runFinished(const Summary& summary) override
    {
        MOHS_CHECK(pretty->runFinished(summary));
        for (auto [level, messages] :
             {std::pair("warning", &summary.warnings), {"error", &summary.failedGates}, {"error", &summary.errors}})
            for (const std::string& message : *messages)
                commands += format("::{} title=Mohs::{}\n", level, escapeData(printable(message)));
        afterReport.write(format("::{}::\n{}", token, commands));
        return afterReport.flush();
    }

private:
    Output afterReport;
    std::string root;
    /// GitHub reads paths from the repository's top.
    std::string workspace;
    std::string token;
    std::string commands;
    std::unique_ptr<Reporter> pretty;
};

} // namespace

std::unique_ptr<Reporter> makeGithubReporter(Output output, const ReportSettings& settings)
{
    return std::make_unique<GithubReporter>(std::move(output), settings);
}

} // namespace mohs
