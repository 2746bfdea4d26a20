#include "report/reporters.h"

#include "platform/json_writer.h"
#include "platform/system.h"

#include <array>

namespace mohs
{

namespace
{

constexpr double kFlushSeconds = 0.01;

void writeFailure(JsonWriter& json, const Failure& failure)
{
    json.beginObject().key("type").string(nameOf(failure.kind)).key("message").string(failure.message);
    if (failure.kind == Failure::Kind::Assertion)
        json.key("expected").stringOrNull(failure.expected).key("received").stringOrNull(failure.received);
    json.key("trace").stringOrNull(failure.trace.empty() ? std::nullopt : std::optional(failure.trace));
    if (!failure.differsAt.empty())
        json.key("differsAt").string(failure.differsAt);
    if (!failure.origin.empty())
        json.key("origin").string(failure.origin);
    json.key("file").string(failure.location.file).key("line").integer(failure.location.line).endObject();
}

void writeCounts(JsonWriter& json, const Counts& counts)
{
    json.key("passed").count(counts.passed).key("failed").count(counts.failed).key("skipped").count(counts.skipped);
}

/// Lest's event stream: one object a line.
class JsonReporter final : public Reporter
{
public:
    explicit JsonReporter(Output output)
        : output(std::move(output))
    {
    }

    void suiteStarted(const SuiteResult& suite) override
    {
        suiteMembers.clear();
        JsonWriter(suiteMembers).key("suite").string(suite.name).key("backend").string(suite.backend);
        JsonWriter json = begin("run_start");
        end(json.key("specCount").count(suite.fileCount).key("protocolVersion").integer(1).raw(suiteMembers));
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& file) override
    {
        fileMember.clear();
        JsonWriter(fileMember).key("file").string(file.path);
        if (!file.output.empty())
        {
            JsonWriter json = begin("file_output");
            end(json.raw(fileMember).key("output").string(file.output).raw(suiteMembers));
        }

        announced.assign(file.scopes.size(), false);
        std::optional<int> scope;
        for (const TestResult& test : file.tests)
        {
            if (scope != test.scope)
                enter(file, *(scope = test.scope));
            writeTest(test);
        }
    }

    void progressed(size_t filesDone, const Counts& /*tests*/) override
    {
        // Files that finish in a burst share a write; one that took a while is shown at once.
        double now = monotonicSeconds();
        if (filesDone > 0 && now - flushedAt > kFlushSeconds)
        {
            std::ignore = output.flush();
            flushedAt = now;
        }
    }

    void suiteFinished(const SuiteResult& suite) override
    {
        if (suite.error)
        {
            JsonWriter json = begin("suite_error");
            end(json.key("message").string(*suite.error).raw(suiteMembers));
        }
        JsonWriter json = begin("run_end");
        writeCounts(json, suite.tests);
        end(json.key("focusUsed").boolean(suite.focusUsed).raw(suiteMembers));
    }

    Result<> runFinished(const Summary& summary) override
    {
        for (const std::string& note : summary.notes)
        {
            JsonWriter json = begin("note");
            end(json.key("message").string(note));
        }
        JsonWriter json = begin("summary");
        writeCounts(json, summary.tests);
        json.key("durationMs").number(summary.durationMs, 3).key("exitCode").integer(summary.exitCode());
        json.key("cancelledThreads").count(summary.cancelledThreads).key("warnings").strings(summary.warnings);
        end(json.key("failedGates").strings(summary.failedGates).key("errors").strings(summary.errors));
        return output.flush();
    }

private:
    JsonWriter begin(std::string_view kind)
    {
        JsonWriter json(output.buffer());
        json.beginObject().key("kind").string(kind);
        return json;
    }

    void end(JsonWriter& json)
    {
        json.endObject();
        output.write("\n");
    }

    /// Announces the scope and those around it, unless done before, and leaves its path in `pathMember`.
    void enter(const FileResult& file, int scope)
    {
        auto index = static_cast<size_t>(scope);
        bool isNew = scope >= 0 && !announced[index];
        if (isNew)
            enter(file, file.scopes[index].parent);

        pathMember.clear();
        JsonWriter(pathMember).key("path").strings(file.scopeNames(scope));
        if (isNew)
        {
            announced[index] = true;
            JsonWriter json = begin("suite_start");
            end(json.raw(pathMember).raw(fileMember).raw(suiteMembers));
        }
    }

    void writeTest(const TestResult& test)
    {
        if (!test.isStage)
        {
            JsonWriter json = begin("test_start");
            end(json.raw(pathMember)
                    .key("name")
                    .string(test.name)
                    .raw(fileMember)
                    .key("line")
                    .integer(test.line)
                    .raw(suiteMembers));
        }

        constexpr std::array<std::string_view, 3> kKinds = {"test_pass", "test_fail", "test_skip"};
        JsonWriter json = begin(kKinds[static_cast<size_t>(test.verdict())]);
        if (test.isStage && test.name == "(load)")
            json.key("path").beginArray().raw(std::string_view(fileMember).substr(fileMember.find(':') + 1)).endArray();
        else
            json.raw(pathMember);
        json.key("name").string(test.name);

        if (test.verdict() == Verdict::Skipped)
            json.key("reason").stringOrNull(test.skipReason).key("focusExcluded").boolean(test.focusExcluded);
        else
            json.key("durationMs").number(test.durationMs, 4);
        if (!test.failures.empty())
            writeFailures(json, test.failures);

        json.raw(fileMember).key("line").integer(test.line);
        if (!test.output.empty())
            json.key("output").string(test.output);
        end(json.raw(suiteMembers));
    }

    static void writeFailures(JsonWriter& json, const std::vector<Failure>& failures)
    {
        writeFailure(json.key("failure"), failures[0]);
        if (!failures[0].origin.empty())
            json.key("origin").string(failures[0].origin);
        if (failures.size() == 1)
            return;
        json.key("otherFailures").beginArray();
        for (size_t i = 1; i < failures.size(); ++i)
            writeFailure(json, failures[i]);
        json.endArray();
    }

    Output output;
    double flushedAt = monotonicSeconds();
    // Members that many lines repeat, written once.
    std::string suiteMembers;
    std::string fileMember;
    std::string pathMember;
    std::vector<bool> announced;
};

} // namespace

std::unique_ptr<Reporter> makeJsonReporter(Output output)
{
    return std::make_unique<JsonReporter>(std::move(output));
}

} // namespace mohs
