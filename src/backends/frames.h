#pragma once

#include "platform/result.h"

#include <functional>

namespace mohs
{

/// Picks the harness's events out of all that a host prints. `luau/hosts/wire.luau` writes them.
class FrameReader
{
public:
    /// The kind, and then its fields. One that was nil or false is absent.
    using Event = std::vector<std::optional<std::string>>;

    explicit FrameReader(std::string token);

    std::function<void(const Event&)> onEvent;
    /// Whatever else was printed.
    std::function<void(std::string_view)> onText;

    /// Takes the output in pieces of any size.
    void feed(std::string_view bytes);
    /// Passes on a last line that has no end.
    void finish();

    /// Set once a frame is missing or damaged. No event is passed on after that.
    std::optional<std::string> problem;

private:
    void readLine(std::string_view line);
    void readEvents(std::string_view text) const;

    std::string token;
    std::string partialLine;
    std::string partialEvents;
    int64_t frames = 0;
    bool afterFrame = false;
};

} // namespace mohs
