#include "report/reporters.h"

#include "report/coverage_reports.h"

namespace mohs
{

namespace
{

class CoverageFileReporter final : public Reporter
{
public:
    CoverageFileReporter(bool asHtml, std::optional<std::string> file, const ReportSettings& settings)
        : asHtml(asHtml)
        , file(std::move(file))
        , sources(settings.root)
    {
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& /*file*/) override {}

    Result<> runFinished(const Summary& summary) override
    {
        if (!summary.coverage)
            return {};
        std::string text = asHtml ? coverageHtml(*summary.coverage, sources) : coverageLcov(*summary.coverage);
        if (!file)
            return writeAll(1, text);
        if (Result<> written = writeFileAtomically(*file, text); !written)
            return fail("{}: {}", *file, written.error().message);
        return {};
    }

private:
    bool asHtml;
    std::optional<std::string> file;
    Sources sources;
};

} // namespace

std::unique_ptr<Reporter> makeCoverageFileReporter(
    bool asHtml, std::optional<std::string> file, const ReportSettings& settings
)
{
    return std::make_unique<CoverageFileReporter>(asHtml, std::move(file), settings);
}

} // namespace mohs
