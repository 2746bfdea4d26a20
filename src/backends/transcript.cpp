#include "backends/transcript.h"

#include "platform/system.h"
#include "results/runner_events.h"
#include "vm/coverage_counter.h"

#include <cmath>
#include <cstdlib>

namespace mohs
{

namespace
{

/// How long a step may overrun before its host is killed. The harness itself ends one that yields.
constexpr double kGraceSeconds = 1;
/// For the harness's own work between steps.
constexpr double kIdleSeconds = 30;
constexpr size_t kMaxStrayBytes = 4000;
constexpr const char* kLostFailure = "it failed, and its message was lost with the start of the task's log";
constexpr const char* kLostDetails =
    "a snapshot or another part of its result was lost with the start of the task's log";

/// The fields of an event that came in a frame.
class FrameFields final : public EventFields
{
public:
    explicit FrameFields(const FrameReader::Event& event)
        : event(event)
    {
    }

    [[nodiscard]] bool has(int position) const override
    {
        return position < std::ssize(event) && event[static_cast<size_t>(position)];
    }

    [[nodiscard]] std::string_view text(int position) const override
    {
        return has(position) ? std::string_view(*event[static_cast<size_t>(position)]) : "";
    }

    [[nodiscard]] double number(int position) const override
    {
        return std::fmin(std::fmax(std::strtod(std::string(text(position)).c_str(), nullptr), 0), 1e15);
    }

private:
    const FrameReader::Event& event;
};

Strings namesOfEvents()
{
    Strings names;
    for (const RunnerEvent& event : runnerEvents())
        names.emplace_back(event.name);
    return names;
}

Bundle bundleBatch(const Job& job, const Batch& batch, bool omitsPlaceModules, Batch& bundled)
{
    bool sharesAll = job.suite.isolation == Isolation::Run;
    bool hasGlobalFocus = job.settings.allowFocused && sharesAll && !job.settings.listOnly;
    Bundler bundler(
        job.modules,
        {job.suite.backend,
         !job.suite.place.rojo.empty(),
         omitsPlaceModules,
         sharesAll,
         hasGlobalFocus,
         job.settings.codegen,
         namesOfEvents()}
    );
    for (size_t position : batch)
    {
        const PlannedFile& file = job.suite.files[position];
        if (Result<> added = bundler.add(job.runnerOptions(file)); added)
            bundled.push_back(position);
        else
        {
            Recorder recorder(file.path, {});
            recorder.start("(load)", 0, true);
            recorder.fail({.message = added.error().message});
            job.deliver(position, recorder.take());
        }
    }
    return bundler.finish();
}

/// The lines and functions are those that the embedded VM would count, so that every backend agrees.
FileCoverage coverageOf(const Bundle::Part& part, const Compiled& compiled, const std::map<size_t, int64_t>& hits)
{
    FileCoverage file = CoverageCounter::withoutHits(compiled);
    std::multimap<int, int64_t> calls;
    for (size_t i = 0; i < part.counters.size(); ++i)
    {
        auto counted = hits.find(part.firstCounter + i);
        int64_t count = counted == hits.end() ? 0 : counted->second;
        auto line = static_cast<size_t>(part.counters[i].line);
        if (line < file.lines.size() && file.lines[line] != FileCoverage::kNoCode)
            file.lines[line] = std::max(file.lines[line], count);
        if (part.counters[i].functionLine)
            calls.emplace(part.counters[i].functionLine, count);
    }
    for (FunctionCoverage& function : file.functions)
        if (auto call = calls.lower_bound(function.line); call != calls.end() && call->first == function.line)
            function.hits = calls.extract(call).mapped();
    return file;
}

/// Records the cases that `luau/hosts/recap.luau` tells by a letter each. A number before a letter repeats it.
void recordBriefCases(Recorder& recorder, std::string_view row)
{
    constexpr std::string_view kDigits = "0123456789";
    constexpr int64_t kMostCases = 10000000;
    for (size_t at = row.find_first_not_of(kDigits); at != std::string_view::npos; at = row.find_first_not_of(kDigits))
    {
        char letter = row[at];
        bool isStage = letter == 's' || letter == 'S';
        for (int64_t left = std::min(parseInteger(row.substr(0, at)).value_or(1), kMostCases); left > 0; --left)
        {
            recorder.start(isStage ? "(hook)" : format("{}{}", kUnnamedTest, recorder.currentCase() + 1), 0, isStage);
            if (letter == 'k')
                recorder.skip(std::nullopt, false);
            else if (letter != 'p' && letter != 's')
                recorder.fail({.message = letter == 'U' ? kLostDetails : kLostFailure});
            recorder.finish(0);
        }
        row.remove_prefix(at + 1);
    }
}

} // namespace

std::vector<Batch> makeBatches(const PlannedSuite& suite, size_t size)
{
    if (suite.isolation != Isolation::Modules)
        size = suite.isolation == Isolation::File ? 1 : suite.files.size();
    std::vector<Batch> batches;
    for (size_t position = 0; position < suite.files.size(); ++position)
        (position % size == 0 ? batches.emplace_back() : batches.back()).push_back(position);
    return batches;
}

Transcript::Transcript(const Job& job, const Batch& batch, bool omitsPlaceModules)
    : job(job)
    , bundle(bundleBatch(job, batch, omitsPlaceModules, files))
    , reader(bundle.token)
{
    reader.onEvent = [this](const FrameReader::Event& event) { onEvent(event); };
    reader.onText = [this](std::string_view text) { print(text); };
    for (const Bundle::Part& part : bundle.parts)
        if (part.asksForNative && job.settings.bench && !job.settings.codegen)
            job.note(
                format("{} says --!native, but on this backend only --codegen makes machine code.", part.module->name)
            );
}

Batch Transcript::remaining() const
{
    return {files.begin() + static_cast<ptrdiff_t>(finished), files.end()};
}

bool Transcript::isOverdue() const
{
    return started && !done && monotonicSeconds() > deadline;
}

void Transcript::print(std::string_view text)
{
    if (recorder)
        recorder->print(text);
    else if (strayText.append(text).size() > 2 * kMaxStrayBytes)
        strayText.erase(0, strayText.size() - kMaxStrayBytes);
}

void Transcript::onEvent(const FrameReader::Event& event)
{
    std::string kind = event[0].value_or("");
    if (kind != "print" && !kind.starts_with("fail") && kind != "snapshot" && kind != "delegated")
        deadline = monotonicSeconds() + kIdleSeconds;

    if (kind == "hello")
    {
        started = true;
        chunk = event.size() > 1 ? event[1].value_or("") : "";
    }
    else if (kind == "done")
        done = !recorder;
    else if (kind == "file" && !recorder && finished < files.size())
        recorder.emplace(job.suite.files[files[finished]].path, Recorder::Rules{job.settings.allowStrayErrors, false});
    else if (recorder)
        onFileEvent(kind, event);
}

void Transcript::onFileEvent(const std::string& kind, const FrameReader::Event& event)
{
    FrameFields fields(event);
    auto field = [&](int position) { return fields.optionalText(position); };
    auto text = [&](int position) { return field(position).value_or(""); };
    auto mapped = [&](int position) { return bundle.mapLines(text(position), chunk); };
    auto real = [&](int position) { return fields.number(position); };
    auto count = [&](int position) { return static_cast<size_t>(real(position)); };

    if (const RunnerEvent* known = findRunnerEvent(kind))
        known->record(*recorder, fields);
    else if (kind == "await")
    {
        deadline = monotonicSeconds() + (real(1) / 1000) + kGraceSeconds;
        budgetMs = real(2);
        origin = text(3);
    }
    else if (kind == "finish")
        recorder->finish(real(1) / 1000);
    else if (kind == "fail" || kind == "failCaught")
    {
        Failure failure{
            .kind = failureKindNamed(text(2)),
            .message = mapped(3),
            .expected = field(4),
            .received = field(5),
            .differsAt = text(6),
            .origin = text(7),
            .trace = mapped(8),
            .isUnfinishedExpect = field(9).has_value(),
        };
        if (kind == "failCaught")
            recorder->failCaught(count(1), std::move(failure));
        else if (field(1))
            recorder->failOnThread(count(1), std::move(failure));
        else
            recorder->fail(std::move(failure));
    }
    else if (kind == "timeout")
        failTimeout(mapped(1), "");
    else if (kind == "print")
        recorder->print(mapped(1));
    else if (kind == "brief")
        recordBriefCases(*recorder, text(1));
    else if (kind == "lost")
        recorder->fail({.message = kLostDetails});
    else if (kind == "hits")
        hits[count(1)] += static_cast<int64_t>(real(2));
    else if (
        kind == "delegated" && job.deliverUnmeasured && count(1) - 1 < bundle.parts.size() &&
        bundle.parts[count(1) - 1].module->isMeasured
    )
        job.deliverUnmeasured(bundle.parts[count(1) - 1].module->name);
    else if (kind == "end")
        endFile(count(1));
}

void Transcript::failTimeout(std::string trace, std::string_view more)
{
    recorder->fail({.message = timeoutMessage(budgetMs).append(more), .origin = origin, .trace = std::move(trace)});
}

void Transcript::endFile(size_t cancelledThreads)
{
    recorder->countCancelled(cancelledThreads);
    FileResult result = recorder->take();
    recorder.reset();
    job.deliver(files[finished++], std::move(result));
}

void Transcript::deliverCoverage()
{
    for (const Bundle::Part& part : bundle.parts)
    {
        auto first = hits.lower_bound(part.firstCounter);
        if (first == hits.end() || first->first >= part.firstCounter + part.counters.size())
            continue;
        if (auto compiled = job.modules.compile(*part.module); *compiled)
            job.deliverCoverage(part.module->name, coverageOf(part, **compiled, hits));
    }
}

Result<> Transcript::close(std::string_view how, bool timedOut)
{
    reader.finish();
    if (job.deliverCoverage)
        deliverCoverage();
    if (done || job.isStopping())
        return {};

    std::string_view backend = nameOf(job.suite.backend);
    if (reader.problem)
        return fail("the {} backend {}, and {}", backend, how, *reader.problem);
    if (!recorder)
    {
        std::string_view stage = started ? "between two files" : "before its first test";
        return fail(
            "the {} backend {} {}{}{}",
            backend,
            how,
            stage,
            trim(strayText).empty() ? "" : ":\n",
            bundle.mapLines(trim(strayText), chunk)
        );
    }

    constexpr std::string_view kLost = "; the rest of this file did not run";
    if (timedOut)
        failTimeout("", kLost);
    else
        recorder->fail(
            {.message = format("the {} backend {} during this test{}", backend, how, kLost), .origin = origin}
        );
    endFile(0);
    return {};
}

} // namespace mohs
