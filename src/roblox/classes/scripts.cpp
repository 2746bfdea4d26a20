#include "roblox/classes/classes.h"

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
    Result<std::string> text = readModuleSource(node->file, node->content);
    if (!text)
        raise(L, format("cannot read the source of {}: {}", script.fullName(), text.error().message));
    return std::move(*text);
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
        .className = "BaseScript",
        .views = {{"Enabled", "Disabled", negated, [](const Value&, const Value& flag) { return negated(flag); }}},
    });
}

} // namespace mohs
