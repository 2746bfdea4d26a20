#include "report/reporters.h"

#include "platform/json_writer.h"

namespace mohs
{

namespace
{

class ListReporter final : public Reporter
{
public:
    ListReporter(Output output, bool asJson)
        : output(std::move(output))
        , asJson(asJson)
    {
    }

    void fileFinished(const SuiteResult& suite, const FileResult& file) override
    {
        for (const TestResult& test : file.tests)
        {
            if (asJson)
                writeJson(suite, file, test);
            else if (!test.failures.empty())
                output.write(printable(format("{}  cannot be loaded: {}", file.path, test.failures[0].message)));
            else
            {
                std::string name = replaceAll(file.fullName(test, " "), "\n", "\\n");
                output.write(
                    printable(format("{}:{}  {}{}", file.path, test.line, name, test.skipped ? " (skipped)" : ""))
                );
            }
            output.write("\n");
        }
    }

    Result<> runFinished(const Summary& summary) override
    {
        for (const std::string& note : summary.allNotes())
            std::ignore = writeAll(2, printable(note) + '\n');
        return output.flush();
    }

private:
    void writeJson(const SuiteResult& suite, const FileResult& file, const TestResult& test)
    {
        JsonWriter json(output.buffer());
        json.beginObject().key("kind").string(test.failures.empty() ? "test" : "load_error");
        if (test.failures.empty())
            json.key("path")
                .strings(file.scopeNames(test.scope))
                .key("name")
                .string(test.name)
                .key("skipped")
                .boolean(test.skipped);
        else
            json.key("message").string(test.failures[0].message);
        json.key("file").string(file.path).key("line").integer(test.line);
        json.key("suite").string(suite.name).key("backend").string(suite.backend).endObject();
    }

    Output output;
    bool asJson;
};

} // namespace

std::unique_ptr<Reporter> makeListReporter(Output output, bool asJson)
{
    return std::make_unique<ListReporter>(std::move(output), asJson);
}

} // namespace mohs
