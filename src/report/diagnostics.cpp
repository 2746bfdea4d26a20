#include "report/reporters.h"

#include "report/palette.h"

namespace mohs
{

namespace
{

class DiagnosticsReporter final : public Reporter
{
public:
    DiagnosticsReporter(Output output, const ReportSettings& settings)
        : output(std::move(output))
        , palette(settings.allowColor && this->output.wantsColor())
    {
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& /*file*/) override {}

    Result<> runFinished(const Summary& summary) override
    {
        print(palette.yellow("Warning:"), summary.warnings);
        print(palette.red("Failure:"), summary.failedGates);
        print(palette.red("Error:"), summary.errors);
        // A closed stderr loses no result.
        std::ignore = output.flush();
        return {};
    }

private:
    void print(const std::string& label, const Strings& messages)
    {
        for (const std::string& message : messages)
            output.write(format("{} {}\n", label, printable(message)));
    }

    Output output;
    Palette palette;
};

} // namespace

std::unique_ptr<Reporter> makeDiagnosticsReporter(Output output, const ReportSettings& settings)
{
    return std::make_unique<DiagnosticsReporter>(std::move(output), settings);
}

} // namespace mohs
