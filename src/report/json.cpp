#include "report/reporters.h"

#include "platform/json_writer.h"
#include "platform/system.h"
#include "results/diff.h"

#include <array>
#include <span>

namespace mohs
{

namespace
{

constexpr double kFlushSeconds = 0.01;

std::string detailOf(const Failure& failure)
{
    return failure.expected && failure.received ? diffText(diffValues(*failure.expected, *failure.received))
                                                : failure.message;
}

/// `related` are the failures whose snapshots this one lists, as Lest gives all of a test's in one.
void writeFailure(JsonWriter& json, const Failure& failure, std::span<const Failure> related)
{
    json.beginObject().key("type").string(nameOf(failure.kind));
    if (failure.kind == Failure::Kind::Snapshot)
    {
        json.key("mismatches").beginArray();
        for (const Failure& mismatch : related)
            json.beginObject()
                .key("key")
                .string(mismatch.snapshotKey)
                .key("detail")
                .string(detailOf(mismatch))
                .endObject();
        json.endArray().key("key").string(failure.snapshotKey);
    }
    json.key("message").string(failure.message);
    if (failure.kind == Failure::Kind::Assertion || failure.kind == Failure::Kind::Snapshot)
        json.key("expected").stringOrNull(failure.expected).key("received").stringOrNull(failure.received);
    json.key("trace").stringOrNull(failure.trace.empty() ? std::nullopt : std::optional(failure.trace));
    if (!failure.differsAt.empty())
        json.key("differsAt").string(failure.differsAt);
    if (!failure.details.empty())
        json.key("details").string(failure.details);
    if (!failure.origin.empty())
        json.key("origin").string(failure.origin);
    json.key("file").string(failure.location.file).key("line").integer(failure.location.line).endObject();
}

void writeCounts(JsonWriter& json, const Counts& counts)
{
    json.key("passed").count(counts.passed).key("failed").count(counts.failed).key("skipped").count(counts.skipped);
}

void writeEstimate(JsonWriter& json, const Estimate& estimate)
{
    json.beginObject().key("value").number(estimate.value, 4);
    if (estimate.isConfident)
        json.key("low").number(estimate.low, 4).key("high").number(estimate.high, 4);
    json.endObject();
}

/// Lest's event stream: one object a line.
class JsonReporter final : public Reporter
{
public:
    explicit JsonReporter(Output output)
        : output(std::move(output))
    {
    }

    void runStarted(const RunStart& start) override
    {
        marksFileEnds = start.marksFileEnds;
        if (!start.shard)
            return;
        JsonWriter json = begin("shard");
        json.key("index").count(start.shard->index).key("count").count(start.shard->count);
        json.key("fingerprint").string(start.shard->fingerprint).key("mayBeEmpty").boolean(start.shard->mayBeEmpty);
        json.key("stored").beginArray();
        for (const auto& [file, hash] : start.shard->storedFiles)
            json.strings({file, hash});
        end(json.endArray());
    }

    void suiteStarted(const SuiteResult& suite) override
    {
        nameSuite(suite.name, suite.backend);
        JsonWriter json = begin("run_start");
        end(json.key("specCount").count(suite.fileCount).key("protocolVersion").integer(1).raw(suiteMembers));
    }

    void fileFinished(const SuiteResult& suite, const FileResult& file) override
    {
        nameSuite(suite.name, suite.backendOf(file));
        fileMember.clear();
        JsonWriter members(fileMember);
        members.key("file").string(file.path);
        if (file.repetition > 0)
            members.key("repetition").count(file.repetition);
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
            writeTest(file, test);
        }
        if (marksFileEnds)
            writeFileEnd(suite, file);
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
        nameSuite(suite.name, suite.backend);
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
        if (summary.coverage)
            writeCoverage(*summary.coverage);
        for (const BenchmarkGroup& group : groupBenchmarks(summary.benchmarks))
            for (const Benchmark* benchmark : group.members)
                writeBenchmark(*benchmark, group);
        writeNotes(summary.notes, false);
        writeNotes(summary.localNotes, true);

        JsonWriter json = begin("summary");
        writeCounts(json, summary.tests);
        json.key("durationMs").number(summary.durationMs, 3).key("exitCode").integer(summary.exitCode());
        json.key("snapshots").beginObject();
        for (auto [name, field] : SnapshotCounts::kFields)
            json.key(name).count(summary.snapshots.*field);
        json.endObject();
        if (summary.engineSkips > 0)
            json.key("engineSkips").count(summary.engineSkips);
        if (!summary.rewrittenByShard.empty())
            json.key("rewritten").strings(summary.rewrittenByShard);
        json.key("cancelledThreads").count(summary.cancelledThreads).key("warnings").strings(summary.warnings);
        end(json.key("failedGates").strings(summary.failedGates).key("errors").strings(summary.errors));
        return output.flush();
    }

private:
    void nameSuite(std::string_view name, std::string_view backend)
    {
        suiteMembers.clear();
        JsonWriter(suiteMembers).key("suite").string(name).key("backend").string(backend);
    }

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

    void writeTest(const FileResult& file, const TestResult& test)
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

        for (const Snapshot& snapshot : test.snapshots)
        {
            JsonWriter json = begin("snapshot");
            json.raw(pathMember).key("name").string(test.name).key("key").string(snapshot.key);
            end(json.key("received").string(snapshot.value).raw(fileMember).raw(suiteMembers));
        }

        constexpr std::array<std::string_view, 3> kKinds = {"test_pass", "test_fail", "test_skip"};
        JsonWriter json = begin(kKinds[static_cast<size_t>(test.verdict())]);
        if (test.isStage && test.name == "(load)")
            json.key("path").beginArray().string(file.path).endArray();
        else
            json.raw(pathMember);
        json.key("name").string(test.name);

        if (test.verdict() == Verdict::Skipped)
            json.key("reason").stringOrNull(test.skipReason).key("focusExcluded").boolean(test.focusExcluded);
        else
            json.key("durationMs").number(test.durationMs, 4);
        if (!test.failures.empty())
            writeFailures(json, test.failures);
        if (test.search)
            json.key("seeds").count(test.search->seeds).key("history").string(format("{:016x}", test.search->digest));

        json.raw(fileMember).key("line").integer(test.line);
        if (!test.output.empty())
            json.key("output").string(test.output);
        end(json.raw(suiteMembers));

        for (const Failure& failure : test.failures)
        {
            if (failure.kind == Failure::Kind::Snapshot && test.failures[0].kind != Failure::Kind::Snapshot)
            {
                JsonWriter hidden = begin("snapshot_failure");
                hidden.key("spec").string(file.path).key("key").string(failure.snapshotKey);
                end(hidden.key("detail").string(detailOf(failure)).raw(suiteMembers));
            }
        }
    }

    void writeFileEnd(const SuiteResult& suite, const FileResult& file)
    {
        JsonWriter json = begin("file_end");
        json.raw(fileMember).key("order").count(file.order).key("durationMs").number(file.durationMs, 3);
        if (file.isSearchesOnly)
            json.key("searchesOnly").boolean(true);
        if (!file.fallback.empty())
            json.key("suiteBackend").string(suite.backend);
        json.key("cancelledThreads").count(file.cancelledThreads).key("focusLines").beginArray();
        for (int line : file.focusLines)
            json.integer(line);
        end(json.endArray().raw(suiteMembers));
    }

    void writeCoverage(const Coverage& coverage)
    {
        for (const auto& [path, file] : coverage.files)
        {
            JsonWriter json = begin("coverage");
            json.key("file").string(path).key("lines").beginArray();
            for (size_t line = 0; line < file.lines.size(); ++line)
                if (file.lines[line] != FileCoverage::kNoCode)
                    json.beginArray().count(line).integer(file.lines[line]).endArray();
            json.endArray().key("functions").beginArray();
            for (const FunctionCoverage& function : file.functions)
                json.beginObject()
                    .key("name")
                    .string(function.name)
                    .key("line")
                    .integer(function.line)
                    .key("hits")
                    .integer(function.hits)
                    .endObject();
            end(json.endArray());
        }

        JsonWriter json = begin("coverage_summary");
        for (auto [name, tally] : {std::pair("lines", coverage.lineTally()), {"functions", coverage.functionTally()}})
            json.key(name)
                .beginObject()
                .key("covered")
                .count(tally.covered)
                .key("total")
                .count(tally.total)
                .endObject();
        json.key("min").raw(coverage.min ? format("{}", *coverage.min) : "null");
        json.key("unmeasured").strings({coverage.unmeasured.begin(), coverage.unmeasured.end()});
        end(json.key("unloaded").strings(coverage.unloaded));
    }

    void writeBenchmark(const Benchmark& benchmark, const BenchmarkGroup& group)
    {
        const Distribution& shape = benchmark.shape;
        const Timing& timing = benchmark.timing;
        JsonWriter json = begin("bench");
        json.key("path").strings(benchmark.group).key("name").string(benchmark.name).key("file").string(benchmark.file);
        writeEstimate(json.key("medianNs"), shape.median);
        json.key("spreadNs").number(shape.spread, 4).key("outliers").count(shape.outliers);
        json.key("ratio").number(group.ratioOf(benchmark), 4).key("callsPerSample").integer(timing.callsPerSample);
        json.key("bytesPerCall").raw(timing.bytesPerCall ? format("{}", *timing.bytesPerCall) : "null");
        if (benchmark.change)
            writeEstimate(json.key("change"), *benchmark.change);
        json.key("samplesNs").beginArray();
        for (double sample : timing.samplesNs)
            json.number(sample, 4);
        end(json.endArray().key("backend").string(benchmark.backend));
    }

    void writeNotes(const Strings& notes, bool isLocal)
    {
        for (const std::string& note : notes)
        {
            JsonWriter json = begin("note");
            end(json.key("message").string(note).key("local").boolean(isLocal));
        }
    }

    static void writeFailures(JsonWriter& json, const std::vector<Failure>& failures)
    {
        writeFailure(json.key("failure"), failures[0], failures);
        if (!failures[0].origin.empty())
            json.key("origin").string(failures[0].origin);
        if (failures.size() == 1)
            return;
        json.key("otherFailures").beginArray();
        for (size_t i = 1; i < failures.size(); ++i)
            writeFailure(json, failures[i], std::span(failures).subspan(i, 1));
        json.endArray();
    }

    Output output;
    bool marksFileEnds = false;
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
