#include "results/runner_events.h"

#include <algorithm>
#include <cmath>

namespace mohs
{

namespace
{

using Fields = const EventFields&;

void recordTiming(Recorder& recorder, Fields fields)
{
    std::optional<double> bytesPerCall = fields.has(3) ? std::optional(fields.number(3)) : std::nullopt;
    recorder.timing(fields.whole(1), fields.text(2), bytesPerCall);
}

constexpr std::array<RunnerEvent, 11> kEvents = {{
    {"enter", [](Recorder& recorder, Fields fields) { recorder.enterScope(fields.text(1)); }},
    {"leave", [](Recorder& recorder, Fields /*fields*/) { recorder.leaveScope(); }},
    {"start",
     [](Recorder& recorder, Fields fields) { recorder.start(fields.text(1), fields.whole(2), fields.has(3)); }},
    {"skip", [](Recorder& recorder, Fields fields) { recorder.skip(fields.optionalText(1), fields.has(2)); }},
    {"expectFailure", [](Recorder& recorder, Fields /*fields*/) { recorder.expectFailure(); }},
    {"inherit", [](Recorder& recorder, Fields /*fields*/) { recorder.inheritFailure(); }},
    {"snapshot",
     [](Recorder& recorder, Fields fields) { recorder.snapshot(fields.text(1), fields.text(2), fields.whole(3)); }},
    {"timing", recordTiming},
    {"focus", [](Recorder& recorder, Fields fields) { recorder.focus(fields.whole(1)); }},
    {"refuse", [](Recorder& recorder, Fields fields) { recorder.refuse(std::string(fields.text(1))); }},
    {"countCancelled",
     [](Recorder& recorder, Fields fields) { recorder.countCancelled(static_cast<size_t>(fields.whole(1))); }},
}};

} // namespace

std::optional<std::string> EventFields::optionalText(int position) const
{
    return has(position) ? std::optional(std::string(text(position))) : std::nullopt;
}

int EventFields::whole(int position) const
{
    return static_cast<int>(std::fmin(std::fmax(number(position), 0), 1e9));
}

std::span<const RunnerEvent> runnerEvents()
{
    return kEvents;
}

const RunnerEvent* findRunnerEvent(std::string_view name)
{
    const auto* found = std::ranges::find_if(kEvents, [name](const RunnerEvent& event) { return event.name == name; });
    return found == kEvents.end() ? nullptr : found;
}

} // namespace mohs
