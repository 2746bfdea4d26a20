// libFuzzer's entry for the parsers that we wrote. `FUZZ_TARGET` names the one to run, as a folder of `corpus/` does.

#include "backends/transcript.h"
#include "explore/replay.h"
#include "platform/system.h"
#include "project/dotenv.h"
#include "project/models/model.h"
#include "results/report_reader.h"
#include "results/snapshot_file.h"

#include <cstdlib>

namespace mohs
{

namespace
{

void require(bool holds)
{
    if (!holds)
        std::abort();
}

void snapshot(std::string_view input)
{
    if (Result<Snapshots> parsed = parseSnapshots(input))
        require(parseSnapshots(serializeSnapshots(*parsed)).value_or(Snapshots{{"", ""}}) == *parsed);
}

void replay(std::string_view input)
{
    if (Result<Replay> parsed = Replay::parse(input))
        require(Replay::parse(parsed->serialize()).value_or(Replay{.seed = 0}) == *parsed);
}

/// A pattern, and on the next line a path.
void glob(std::string_view input)
{
    std::vector<std::string_view> lines = split(input, '\n');
    if (Result<Glob> parsed =
            Glob::parse(lines[0], lines.size() % 2 ? Glob::Stars::CrossSlashes : Glob::Stars::StopAtSlash))
        require(
            parsed->matches(lines.back()) || lines[0] != lines.back() ||
            lines[0].find_first_of("*?[]{}\\/.") != std::string_view::npos
        );
}

void dotenv(std::string_view input)
{
    std::ignore =
        parseDotEnv(input, [](const std::string& name) { return name == "A" ? std::optional(name) : std::nullopt; });
}

void report(std::string_view input)
{
    std::ignore = readReport(input, "report");
}

/// How the output is cut into pieces must make no difference.
void frames(std::string_view input)
{
    auto read = [&](size_t step)
    {
        std::vector<FrameReader::Event> events;
        FrameReader reader("TOKEN");
        reader.onEvent = [&](const FrameReader::Event& event) { events.push_back(event); };
        reader.onText = [](std::string_view /*text*/) {};
        for (size_t at = 0; at < input.size(); at += step)
            reader.feed(input.substr(at, step));
        reader.finish();
        return std::pair(events, reader.problem);
    };
    require(read(3) == read(input.size()));
}

/// Each line is the content of a sound frame.
void events(std::string_view input)
{
    static Project project(path::resolve(*workingFolder(), "examples/wallet"));
    static ModuleCache modules(project, {});
    PlannedSuite suite{
        .backend = BackendKind::Lune,
        .isolation = Isolation::Modules,
        .files = {{"wallet.spec.luau"}, {"wallet.spec.luau"}}
    };
    RunSettings settings;
    size_t delivered = 0;
    Job job{
        modules,
        suite,
        settings,
        [&](size_t position, const FileResult& /*file*/) { require(position == delivered++); },
        [] { return false; }
    };

    Transcript transcript(job, {0, 1});
    size_t number = 0;
    for (std::string_view line : split(input, '\n'))
        transcript.feed(format("{}{}\t{}.\n", transcript.token(), ++number, line));
    std::ignore = transcript.close("ended", false);
    require(delivered + transcript.remaining().size() == 2);
}

/// Values are decoded only when they are asked for, so this asks for all.
void model(std::string_view input)
{
    Result<std::unique_ptr<Model>> parsed = parseModel(std::string(input));
    if (!parsed)
        return;
    for (const PlaceNode& instance : (*parsed)->instances)
    {
        require(!instance.parent || instance.parent->find(instance.name));
        for (const auto& [name, column] : instance.table->columns)
        {
            SavedValue value = column->at(instance.row);
            require(value.type != SavedType::Number || value.numbers.size() == 1);
            require(!value.target || value.target->table);
            std::ignore = isUtf8(value.text);
        }
    }
}

} // namespace

} // namespace mohs

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) // NOLINT(readability-identifier-naming)
{
    using namespace mohs;
    static const auto kTarget =
        StringMap<void (*)(std::string_view)>{
            {"snapshot", snapshot},
            {"replay", replay},
            {"glob", glob},
            {"dotenv", dotenv},
            {"report", report},
            {"frames", frames},
            {"events", events},
            {"model", model},
        }
            .at(getEnvironment("FUZZ_TARGET").value_or(""));
    kTarget({bytes, size});
    return 0;
}
