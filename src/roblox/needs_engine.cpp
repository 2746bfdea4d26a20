#include "roblox/needs_engine.h"

#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// Whether the running call is under a `pcall` that a module other than the spec made while it loads.
bool isFeatureDetection(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    bool isCaught = false;
    lua_Debug frame;
    for (int level = 1; lua_getinfo(L, level, "sn", &frame); ++level)
    {
        std::string_view name = frame.name && frame.what[0] == 'C' ? frame.name : "";
        if (runtime.loader.chunkNames.fileOfSource(frame.source) == runtime.recorder().path())
            return false;
        if (isCaught && Loader::isModuleBody(L, level))
            return true;
        isCaught |= name == "pcall" || name == "xpcall";
    }
    return false;
}

} // namespace

void needEngine(lua_State* L, std::string_view api, bool isSimulated)
{
    Recorder& recorder = Runtime::of(L).recorder();
    std::string message = format("needs engine: {}{}", api, isSimulated ? "; --simulate has it" : "");
    Failure failure{.kind = Failure::Kind::Engine, .message = message, .trace = traceOf(L)};
    if (isFeatureDetection(L))
        recorder.noteDetection(std::move(failure), api);
    else
        recorder.needEngine(ThreadData::of(L).caseIndex, std::move(failure));
    raise(L, message);
}

} // namespace mohs
