#pragma once

#include "results/file_result.h"

struct lua_State;

namespace mohs
{

/// Samples where the user's code spends its time in one file.
class Profiler
{
public:
    explicit Profiler(std::string path);

    /// Charges the time since the last sample to what `L` is running.
    void sample(lua_State* L);

    Profile profile;

private:
    std::string path;
    double sampledAt;
};

} // namespace mohs
