#include "cli/watch_keys.h"

namespace mohs
{

namespace
{

constexpr char kControlC = 3;
constexpr char kControlD = 4;
constexpr char kEscape = 27;
constexpr char kDelete = 127;

} // namespace

WatchKeys::Action WatchKeys::press(char key)
{
    if (key == kControlC || key == kControlD)
        return Action::Quit;
    if (isTyping)
        return edit(key);

    switch (key)
    {
    case 'a':
        return Action::RunAll;
    case 'f':
        return Action::RunFailed;
    case 'u':
        return Action::UpdateSnapshots;
    case 'q':
        return Action::Quit;
    case 't':
        isTyping = true;
        typed.clear();
        return Action::Redraw;
    default:
        return Action::None;
    }
}

WatchKeys::Action WatchKeys::edit(char key)
{
    bool isEnter = key == '\r' || key == '\n';
    isTyping = !isEnter && key != kEscape;
    if (key == kDelete || key == '\b')
    {
        while (!typed.empty() && (static_cast<unsigned char>(typed.back()) & 0xC0) == 0x80)
            typed.pop_back();
        if (!typed.empty())
            typed.pop_back();
    }
    else if (static_cast<unsigned char>(key) >= ' ')
        typed += key;
    return isEnter ? Action::Filter : Action::Redraw;
}

std::string WatchKeys::prompt() const
{
    if (isTyping)
        return "Filter by test name (empty for none): " + printable(typed);
    return "Watching. a all, f failed, t filter, u update snapshots, q quit";
}

std::string withoutEscapeSequences(std::string_view keys)
{
    std::string plain;
    for (size_t at = 0; at < keys.size(); ++at)
    {
        if (keys.substr(at, 2) != "\x1B[" && keys.substr(at, 2) != "\x1BO")
            plain += keys[at];
        else
            for (at += 2; at < keys.size() && keys[at] < '@';)
                ++at;
    }
    return plain;
}

} // namespace mohs
