#include "vm/profiler.h"

#include "platform/system.h"

#include <lua.h>

#include <algorithm>
#include <utility>

namespace mohs
{

namespace
{

/// Of a deeper stack, the outermost frames are kept.
constexpr int kMaxFrames = 100;

} // namespace

Profiler::Profiler(std::string path)
    : path(std::move(path))
    , sampledAt(monotonicSeconds())
{
}

void Profiler::sample(lua_State* L)
{
    double seconds = monotonicSeconds() - sampledAt;
    Strings stack = {path};
    bool isUsers = false;
    lua_Debug frame;
    for (int level = lua_stackdepth(L) - 1;
         stack.size() <= kMaxFrames && level >= 0 && lua_getinfo(L, level, "sn", &frame);
         --level)
    {
        std::string_view name = frame.name ? frame.name : "(anonymous)";
        bool wasUsers = isUsers;
        bool isBuiltIn = std::string_view(frame.what) == "C";
        isUsers = isBuiltIn ? isUsers : !std::string_view(frame.short_src).starts_with("@mohs/");
        // Of the framework, only the function that the user's code called is shown.
        if (isUsers && !isBuiltIn)
            stack.push_back(format("{} {}:{}", name, frame.short_src, frame.linedefined));
        else if (wasUsers)
            stack.emplace_back(name);
    }
    profile[std::move(stack)] += seconds;
    sampledAt = monotonicSeconds();
}

} // namespace mohs
