#pragma once

#include "results/recorder.h"

#include <span>

// What the framework's runner reports as it goes, and what each report does to a file's result. A host has a function
// for each (`Host` in luau/types.luau): the native one calls `record` at once, and the others send the arguments on.
namespace mohs
{

/// The arguments of one event, from 1.
class EventFields
{
public:
    virtual ~EventFields() = default;

    /// Whether it is neither nil nor false.
    [[nodiscard]] virtual bool has(int position) const = 0;
    [[nodiscard]] virtual std::string_view text(int position) const = 0;
    [[nodiscard]] virtual double number(int position) const = 0;

    [[nodiscard]] std::optional<std::string> optionalText(int position) const;
    /// A line or a count.
    [[nodiscard]] int whole(int position) const;
};

struct RunnerEvent
{
    const char* name;
    void (*record)(Recorder& recorder, const EventFields& fields);
};

std::span<const RunnerEvent> runnerEvents();
/// Null when there is none of this name.
const RunnerEvent* findRunnerEvent(std::string_view name);

} // namespace mohs
