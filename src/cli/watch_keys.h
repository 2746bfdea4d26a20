#pragma once

#include "platform/text.h"

namespace mohs
{

/// Turns what is typed in watch mode into commands, and edits the filter's line.
class WatchKeys
{
public:
    enum class Action : uint8_t
    {
        None,
        RunAll,
        RunFailed,
        /// `filter()` has a new value.
        Filter,
        UpdateSnapshots,
        Quit,
        /// The prompt has changed.
        Redraw,
    };

    Action press(char key);

    /// The line that waits for input.
    [[nodiscard]] std::string prompt() const;
    [[nodiscard]] const std::string& filter() const { return typed; }

private:
    Action edit(char key);

    bool isTyping = false;
    std::string typed;
};

/// Drops the escape sequences of arrows and function keys, whose letters would read as commands.
std::string withoutEscapeSequences(std::string_view keys);

} // namespace mohs
