#include "report/reporters.h"

namespace mohs
{

namespace
{

class FileReporter final : public Reporter
{
public:
    FileReporter(std::optional<std::string> file, Render render)
        : file(std::move(file))
        , render(std::move(render))
    {
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& /*file*/) override {}

    Result<> runFinished(const Summary& summary) override
    {
        std::optional<std::string> text = render(summary);
        if (!text)
            return {};
        if (!file)
            return writeAll(1, *text);
        if (Result<> written = writeReportFile(*file, *text); !written)
            return fail("{}: {}", *file, written.error().message);
        return {};
    }

private:
    std::optional<std::string> file;
    Render render;
};

} // namespace

std::unique_ptr<Reporter> makeFileReporter(std::optional<std::string> file, Render render)
{
    return std::make_unique<FileReporter>(std::move(file), std::move(render));
}

} // namespace mohs
