#include "explore/search.h"

#include "explore/replay.h"
#include "explore/shrinker.h"
#include "explore/sweep.h"
#include "platform/hash.h"
#include "platform/luau_literal.h"
#include "platform/native.h"
#include "platform/stored_paths.h"
#include "platform/system.h"

namespace mohs
{

namespace
{

constexpr double kLongestShrinkSeconds = 30;

std::string shellWord(std::string_view text)
{
    auto isSpecial = [](char letter) { return contains("\"$`\\!%", std::string_view(&letter, 1)); };
    if (std::ranges::any_of(text, isSpecial))
        return format("'{}'", replaceAll(text, "'", "'\\''"));
    auto isBare = [](char letter)
    { return std::isalnum(static_cast<unsigned char>(letter)) || contains("./_-", std::string_view(&letter, 1)); };
    return std::ranges::all_of(text, isBare) && !text.empty() ? std::string(text) : format("\"{}\"", text);
}

/// Another build of Mohs may rightly give another history.
uint64_t hashOfMohs()
{
    static const uint64_t kHash =
        stableHash(executablePath().and_then([](const std::string& path) { return readFile(path); }).value_or(""));
    return kHash;
}

bool isSameFailure(const Outcome& first, const Outcome& second)
{
    auto keyOf = [](const Failure& failure)
    { return std::tie(failure.kind, failure.location.file, failure.location.line, failure.origin); };
    return !second.failures.empty() && !second.hasTimedOut && keyOf(first.failures[0]) == keyOf(second.failures[0]);
}

std::string describeChoices(const std::vector<Choice>& choices)
{
    auto faults = static_cast<size_t>(std::ranges::count_if(choices, isFault));
    return format("{} and {}", counted(faults, "fault"), counted(choices.size() - faults, "change") + " of timing");
}

class Search
{
public:
    Search(Explorer& explorer, Runtime& runtime, const std::string& fullName)
        : explorer(explorer)
        , project(explorer.modules.project)
        , recorder(runtime.recorder())
        , options(runtime.file().options)
        , subject{recorder.path(), fullName, options}
    {
        subject.options.selection = {};
        subject.options.trial = fullName;
    }

    void run(uint64_t ownSeeds)
    {
        const SearchSettings& settings = explorer.settings;
        recorder.searched({});
        if (!settings.onlySeed && !options.selection.searchesOnly && !replaysHold())
            return;

        auto [shard, shards] = options.selection.seedShard;
        SeedRange range{
            shard,
            shards,
            settings.seeds.value_or(ownSeeds),
            settings.seconds ? monotonicSeconds() + *settings.seconds : 0
        };
        if (settings.onlySeed)
            range = {*settings.onlySeed, 1, (*settings.onlySeed - 1) % shards + 1 == shard ? *settings.onlySeed : 0};

        Sweep sweep = sweepSeeds(explorer, subject, range);
        for (const std::string& warning : sweep.warnings)
            recorder.warn(warning);
        if (wasInterrupted())
            return;
        if (sweep.failingSeed)
            return reportSeed(*sweep.failingSeed, std::move(sweep.failure));

        recorder.searched(sweep.passed);
        for (const std::string& warning : sweep.unusedRules.value_or(Strings()))
            recorder.warn(warning);
        if (sweep.passed.seeds == 0)
            recorder.skip(sweep.skipped ? sweep.skipReason : "its seeds are in other shards", false);
    }

private:
    Outcome attempt(uint64_t seed, std::optional<std::vector<Choice>> choices)
    {
        return explorer.runner(0).run(subject, {seed, std::move(choices), true});
    }

    [[nodiscard]] std::string codeOf(const Outcome& outcome) const
    {
        const MachineSettings& settings = explorer.runner(0).machine.settings;
        std::string conditions = format(
            "{} {} {} {}",
            settings.rules.allowStrayErrors,
            settings.memoryMb,
            static_cast<int>(settings.globals),
            luauLiteral(subject.options.toJson())
        );
        return format("{:016x}", stableHash(conditions, outcome.codeHash ^ hashOfMohs()));
    }

    static std::string historyOf(const Outcome& outcome) { return format("{:016x}", outcome.digest); }

    [[nodiscard]] std::string command() const
    {
        return format("mohs {} -t {}", shellWord(options.source), shellWord(subject.fullName));
    }

    [[nodiscard]] std::string replayStem() const { return replayStemOf(options.source, slugOfTest(subject.fullName)); }

    bool replaysHold()
    {
        std::string stem = project.absolute(replayStem());
        std::string folder(path::parent(stem));
        if (inspectFile(folder).kind == FileKind::Missing)
            return true;
        Result<std::vector<FolderEntry>> entries = listFolder(folder);
        if (!entries)
            return refuse(format("cannot list {}: {}", project.relative(folder), entries.error().message));
        auto holds = [&](const FolderEntry& entry)
        {
            return !entry.name.starts_with(path::name(stem)) || !entry.name.ends_with(kReplayEnding) ||
                   replayHolds(path::child(folder, entry.name));
        };
        return std::ranges::all_of(*entries, holds);
    }

    bool refuse(const std::string& message)
    {
        recorder.refuse(message);
        recorder.fail({.message = message});
        return false;
    }

    bool replayHolds(const std::string& file)
    {
        std::string name = project.relative(file);
        Result<Replay> replay = readTextFile(file).and_then(Replay::parse);
        if (!replay)
            return refuse(format("cannot read the replay {}: {}", name, replay.error().message));

        Outcome outcome = attempt(replay->seed, replay->choices);
        if (wasInterrupted())
            return false;
        if (replay->code == codeOf(outcome) && replay->history != historyOf(outcome) && !outcome.hasTimedOut)
        {
            std::string message = format(
                "THE REPLAY {} HAS DIVERGED: the code is the same, and the history is not. Unless the file was edited, "
                "something in this test does not follow its seed, and no verdict on it can be trusted. Delete the file "
                "to go on.",
                name
            );
            outcome.failures.insert(outcome.failures.begin(), {.message = message});
        }
        if (outcome.failures.empty())
            return true;
        report(
            std::move(outcome),
            format("The replay {}, shrunk from --seed {}, still fails.", name, replay->seed),
            command(),
            ""
        );
        return false;
    }

    void reportSeed(uint64_t seed, Outcome found)
    {
        std::string repeat = format("{} --seed {}", command(), seed);
        if (found.hasTimedOut)
            return report(std::move(found), format("Seed {} does not finish.", seed), repeat, "");
        // That is no bug in the code, so there is nothing to keep as a regression test.
        if (found.failures[0].kind == Failure::Kind::Engine)
            return report(std::move(found), format("Seed {} needs the engine.", seed), repeat, "");

        Outcome recorded = attempt(seed, std::nullopt);
        if (!isSameFailure(found, recorded) || recorded.digest != found.digest)
            return report(
                std::move(found),
                format(
                    "Seed {} failed, and WENT OTHERWISE WHEN RUN AGAIN: something in this test does not follow its "
                    "seed.",
                    seed
                ),
                repeat,
                ""
            );

        explorer.onProgress(format("{}: shrinking seed {}", subject.fullName, seed));
        std::string before = describeChoices(recorded.choices);
        auto retry = [&](const std::vector<Choice>& choices)
        {
            Outcome outcome = attempt(seed, choices);
            return isSameFailure(found, outcome) ? std::optional(std::move(outcome)) : std::nullopt;
        };
        double deadline = monotonicSeconds() + kLongestShrinkSeconds;
        Outcome shrunk =
            shrink(std::move(recorded), retry, [&] { return wasInterrupted() || monotonicSeconds() > deadline; });
        std::string heading =
            shrunk.inputs
                ? format("Seed {} fails, and has been shrunk.", seed)
                : format("Seed {} fails. Shrunk from {} to {}.", seed, before, describeChoices(shrunk.choices));
        std::string saved = save(seed, shrunk);
        report(std::move(shrunk), heading, repeat, saved);
    }

    /// Returns a line that says where.
    std::string save(uint64_t seed, const Outcome& outcome)
    {
        const std::string& message = outcome.failures[0].message;
        Replay replay{
            subject.fullName,
            seed,
            message.substr(0, message.find('\n')),
            codeOf(outcome),
            historyOf(outcome),
            outcome.choices
        };
        std::string text = replay.serialize();

        FolderLock lock(project.root);
        // An earlier case from the same seed holds by now, and stays as a regression test.
        std::string name;
        for (int number = 1; name.empty(); ++number)
        {
            name = format("{}{}{}{}", replayStem(), seed, number > 1 ? format("-{}", number) : "", kReplayEnding);
            Result<Replay> other = readTextFile(project.absolute(name)).and_then(Replay::parse);
            if (inspectFile(project.absolute(name)).kind != FileKind::Missing &&
                !(other && other->choices == replay.choices))
                name.clear();
        }
        if (Result<> written = writeFileAtomically(project.absolute(name), text); !written)
        {
            recorder.warn(format("cannot save the replay {}: {}", name, written.error().message));
            return "";
        }
        return format("\nReplay:   {}", name);
    }

    void report(Outcome outcome, const std::string& heading, const std::string& repeat, const std::string& savedLine)
    {
        Failure& cause = outcome.failures[0];
        cause.details = heading + "\n";
        if (outcome.inputs)
            cause.details += format("\n{}\n", *outcome.inputs);
        std::string pageLine;
        if (!outcome.timeline.moments.empty())
        {
            cause.details += format("\n{}\n", timelineText(outcome.timeline));
            if (Result<std::string> page = project.statePath(
                    format("timelines/{}-{:04x}.html", slugOfTest(subject.fullName), stableHash(subject.path) >> 48)
                ))
            {
                outcome.timeline.command = repeat;
                outcome.timeline.page = *page;
                cause.timeline = std::make_shared<Timeline>(std::move(outcome.timeline));
                pageLine = format("\nTimeline: {}", project.relative(*page));
            }
        }
        cause.details += format("\nRepeat:   {}{}{}", repeat, savedLine, pageLine);
        recorder.print(outcome.output);
        for (Failure& failure : outcome.failures)
            recorder.fail(std::move(failure));
    }

    Explorer& explorer;
    Project& project;
    Recorder& recorder;
    const RunnerOptions& options;
    Subject subject;
};

} // namespace

void runSearch(Explorer& explorer, Runtime& runtime, const std::string& fullName, uint64_t seeds)
{
    Search(explorer, runtime, fullName).run(seeds);
}

} // namespace mohs
