#include "results/report_reader.h"

#include "platform/json.h"

#include <algorithm>
#include <utility>

namespace mohs
{

namespace
{

/// No real source has more, and a damaged report must not make us allocate for it.
constexpr int kMaxLine = 1 << 24;

size_t countOf(const Json& json)
{
    return static_cast<size_t>(std::max(json.integer(), 0));
}

int64_t hitsOf(const Json& json)
{
    return static_cast<int64_t>(std::clamp(json.real(), 0.0, 1e15));
}

Failure readFailure(const Json& json)
{
    return {
        .kind = failureKindNamed(json["type"].text()),
        .message = json["message"].text(),
        .expected = json["expected"].optionalText(),
        .received = json["received"].optionalText(),
        .differsAt = json["differsAt"].text(),
        .snapshotKey = json["key"].text(),
        .origin = json["origin"].text(),
        .trace = json["trace"].text(),
        .location = {json["file"].text(), json["line"].integer()},
        .details = json["details"].text(),
    };
}

class Reader
{
public:
    StoredReport report;
    bool isWhole = false;
    Counts verdicts;

    void read(const Json& event)
    {
        const std::string& kind = event["kind"].text();
        if (kind == "test_pass" || kind == "test_fail" || kind == "test_skip")
            readVerdict(event, kind);
        else if (kind == "test_start")
            isStarted = true;
        else if (kind == "snapshot")
            snapshots.push_back({event["key"].text(), event["received"].text()});
        else if (kind == "file_output")
            file.output = event["output"].text();
        else if (kind == "file_end")
            endFile(event);
        else if (kind == "coverage")
            readFileCoverage(event);
        else if (kind == "coverage_summary")
            readCoverageSummary(event);
        else if (kind == "note" && !event["local"].isTrue())
            report.summary.notes.push_back(event["message"].text());
        else if (kind == "shard")
            readShard(event);
        else if (kind == "summary")
            readSummary(event);
    }

private:
    void readShard(const Json& event)
    {
        report.shard = {
            countOf(event["index"]), countOf(event["count"]), event["fingerprint"].text(), event["mayBeEmpty"].isTrue()
        };
        for (const Json& pair : event["stored"].items())
            if (Strings texts = pair.texts(); texts.size() == 2)
                report.shard->storedFiles[texts[0]] = texts[1];
    }

    int scopeOf(const Strings& names)
    {
        size_t shared = 0;
        while (shared < open.size() && shared < names.size() &&
               file.scopes[static_cast<size_t>(open[shared])].name == names[shared])
            ++shared;
        for (open.resize(shared); open.size() < names.size();)
        {
            file.scopes.push_back({names[open.size()], open.empty() ? -1 : open.back()});
            open.push_back(static_cast<int>(file.scopes.size()) - 1);
        }
        return open.empty() ? -1 : open.back();
    }

    void readVerdict(const Json& event, const std::string& kind)
    {
        TestResult test{
            .name = event["name"].text(),
            .line = event["line"].integer(),
            .durationMs = event["durationMs"].real(),
            .skipped = kind == "test_skip",
            .focusExcluded = event["focusExcluded"].isTrue(),
            .skipReason = event["reason"].optionalText(),
            .isStage = !std::exchange(isStarted, false),
            .output = event["output"].text(),
            .snapshots = std::exchange(snapshots, {}),
        };
        test.scope = test.isStage && test.name == "(load)" ? -1 : scopeOf(event["path"].texts());
        if (event["seeds"].number())
            test.search = {
                static_cast<uint64_t>(hitsOf(event["seeds"])),
                std::strtoull(event["history"].text().c_str(), nullptr, 16)
            };
        if (kind == "test_fail")
            test.failures.push_back(readFailure(event["failure"]));
        for (const Json& failure : event["otherFailures"].items())
            test.failures.push_back(readFailure(failure));

        verdicts.add(test.verdict());
        report.timings[event["file"].text()] += test.durationMs;
        file.durationMs += test.durationMs;
        file.tests.push_back(std::move(test));
    }

    void endFile(const Json& event)
    {
        file.path = event["file"].text();
        // The file's own time also holds its loading.
        report.timings[file.path] += event["durationMs"].real() - file.durationMs;
        file.durationMs = event["durationMs"].real();
        file.order = countOf(event["order"]);
        file.repetition = static_cast<unsigned>(countOf(event["repetition"]));
        file.cancelledThreads = countOf(event["cancelledThreads"]);
        for (const Json& line : event["focusLines"].items())
            file.focusLines.push_back(line.integer());
        file.isSearchesOnly = event["searchesOnly"].isTrue();
        std::optional<std::string> suiteBackend = event["suiteBackend"].optionalText();
        file.fallback = suiteBackend ? event["backend"].text() : "";
        report.files.push_back(
            {event["suite"].text(), suiteBackend.value_or(event["backend"].text()), std::exchange(file, {})}
        );
        open.clear();
    }

    Coverage& coverage()
    {
        return report.summary.coverage ? *report.summary.coverage : report.summary.coverage.emplace();
    }

    void readFileCoverage(const Json& event)
    {
        FileCoverage& measured = coverage().files[event["file"].text()];
        for (const Json& pair : event["lines"].items())
            if (pair.items().size() == 2)
                measured.addHits(std::clamp(pair.items()[0].integer(), 0, kMaxLine), hitsOf(pair.items()[1]));
        for (const Json& function : event["functions"].items())
            measured.functions.push_back(
                {function["name"].text(), function["line"].integer(), hitsOf(function["hits"])}
            );
    }

    void readCoverageSummary(const Json& event)
    {
        coverage().unloaded = event["unloaded"].texts();
        for (const Json& path : event["unmeasured"].items())
            coverage().unmeasured.insert(path.text());
        if (event["min"].number())
            coverage().min = event["min"].real();
    }

    void readSummary(const Json& event)
    {
        Summary& summary = report.summary;
        summary.tests = {countOf(event["passed"]), countOf(event["failed"]), countOf(event["skipped"])};
        summary.durationMs = event["durationMs"].real();
        summary.engineSkips = countOf(event["engineSkips"]);
        summary.rewrittenByShard = event["rewritten"].texts();
        summary.warnings = event["warnings"].texts();
        summary.failedGates = event["failedGates"].texts();
        summary.errors = event["errors"].texts();
        for (auto [name, field] : SnapshotCounts::kFields)
            summary.snapshots.*field = countOf(event["snapshots"][name]);
        isWhole = true;
    }

    FileResult file;
    /// The scopes around the last test, outermost first.
    std::vector<int> open;
    std::vector<Snapshot> snapshots;
    bool isStarted = false;
};

} // namespace

Result<StoredReport> readReport(std::string_view text, const std::string& name)
{
    Reader reader;
    size_t number = 0;
    for (std::string_view line : splitLines(text))
    {
        ++number;
        if (trim(line).empty())
            continue;
        Result<Json> event = parseJson(line);
        if (!event || !(*event)["kind"].string())
            return fail("{}:{}: this is no line of a JSON report, or the file is cut off here", name, number);
        if (reader.isWhole)
            return fail("{}:{}: a second report starts here; give each a file of its own", name, number);
        reader.read(*event);
    }

    if (!reader.isWhole)
        return fail("{} is cut off: it has no summary, so its run did not finish", name);
    if (reader.verdicts != reader.report.summary.tests)
        return fail("{} has lost lines: its tests do not add up to its summary", name);
    return std::move(reader.report);
}

} // namespace mohs
