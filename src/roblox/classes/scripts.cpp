#include "roblox/classes/classes.h"

#include "roblox/members.h"
#include "roblox/world.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

Value getSource(lua_State* L, Instance& script)
{
    const Slot& source = script.type["Source"];
    const PlaceNode* node = script.node();
    if (script.hasChanged(source) || !node || node->file.empty())
        return script.stored<std::string>("Source");
    Result<std::string> text = readScriptSource(*node);
    if (!text)
        raise(L, format("cannot read the source of {}: {}", script.fullName(), text.error().message));
    return std::move(*text);
}

Instance& checkScript(lua_State* L)
{
    Instance::self(L, "ScriptEditorService");
    Instance& script = Instance::check(L, 2, "LuaSourceContainer");
    if (!script.world.isSimulated() || !script.type.find("Source"))
        needEngineForMethod(L);
    return script;
}

/// No script is open in an editor, so each shows its own source.
int getEditorSource(lua_State* L)
{
    pushValue(L, checkScript(L).get(L, "Source"));
    return 1;
}

int updateSource(lua_State* L)
{
    Instance& script = checkScript(L);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    lua_settop(L, 3);
    pushValue(L, script.get(L, "Source"));
    lua_call(L, 1, 1);
    if (!lua_isnil(L, 3))
        script.set(L, "Source", std::string(checkText(L, 3)));
    return 0;
}

Value negated(const Value& flag)
{
    return !std::get<bool>(flag);
}

} // namespace

void addScripts(Behaviours& all)
{
    for (std::string_view className : {"ModuleScript", "Script"})
        all.push_back({.className = className, .properties = {{"Source", getSource}}});
    all.push_back({
        .className = "ScriptEditorService",
        .methods = {{"GetEditorSource", getEditorSource}, {"UpdateSourceAsync", updateSource}},
    });
    all.push_back({
        .className = "BaseScript",
        .views = {{"Enabled", "Disabled", negated, [](const Value&, const Value& flag) { return negated(flag); }}},
    });
}

} // namespace mohs
