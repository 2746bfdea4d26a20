#pragma once

#include <string>
#include <vector>

namespace mohs
{

/// One thing that happened in a simulated universe.
struct Moment
{
    double seconds = 0;
    /// The server's name.
    std::string lane;
    /// Such as `UpdateAsync Players/42`.
    std::string what;
    /// The user's `file:line`, if it has one.
    std::string location;
    std::string fault;
    /// What was read, how the stored value changed, or the error.
    std::string detail;
    bool isWrite = false;
    /// Its server stops here.
    bool isLast = false;
};

/// The history that led to a failure, and the page that is to show it.
struct Timeline
{
    std::vector<Moment> moments;
    /// Earlier ones that there was no room for.
    size_t droppedMoments = 0;
    std::string command;
    /// Absolute.
    std::string page;
};

/// A table of the last moments and the faults, for a terminal.
std::string timelineText(const Timeline& timeline);

} // namespace mohs
