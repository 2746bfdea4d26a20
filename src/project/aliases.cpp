#include "project/aliases.h"

#include "platform/json.h"
#include "platform/path.h"
#include "platform/system.h"

#include <Luau/LuauConfig.h>
#include <lua.h>
#include <lualib.h>

namespace mohs
{

namespace
{

using Table = StringMap<std::string>;

Result<Table> parseLuaurc(std::string text)
{
    Table table;
    if (trim(text).empty())
        return table;

    MOHS_TRY(Json json, parseRelaxedJson(std::move(text)));
    const Json& aliases = json["aliases"];
    if (!json.object() || (!aliases.isNull() && !aliases.object()))
        return fail(R"(expected {{ "aliases": {{ "name": "./path" }} }})");
    for (const auto& [name, target] : aliases.members())
    {
        if (!target.string())
            return fail("the alias \"{}\" must be a string", name);
        table[asciiLower(name)] = target.text();
    }
    return table;
}

void limitConfigScript(lua_State* L, int gc)
{
    if (gc >= 0)
        return;
    if (monotonicSeconds() > *static_cast<double*>(lua_callbacks(L)->userdata))
        luaL_error(L, "it ran for more than 2 seconds");
    if (lua_totalbytes(L, -1) > (size_t{64} << 20))
        luaL_error(L, "it used more than 64 MiB");
}

const Luau::ConfigTable* subtable(const Luau::ConfigTable* table, const char* name)
{
    const Luau::ConfigValue* value = table ? table->find(name) : nullptr;
    return value ? value->get_if<Luau::ConfigTable>() : nullptr;
}

Result<Table> runConfigScript(const std::string& source)
{
    double deadline = monotonicSeconds() + 2;
    Luau::InterruptCallbacks callbacks{
        [&](lua_State* L) { lua_callbacks(L)->userdata = &deadline; }, limitConfigScript
    };
    std::string problem;
    std::optional<Luau::ConfigTable> config = Luau::extractConfig(source, callbacks, &problem);
    if (!config)
        return fail("{}", problem);

    Table table;
    if (const Luau::ConfigTable* aliases = subtable(subtable(&*config, "luau"), "aliases"))
    {
        for (const auto& [name, target] : *aliases)
        {
            if (!target.get_if<std::string>())
                return fail("the alias \"{}\" must be a string", name.toString());
            table[asciiLower(name.toString())] = *target.get_if<std::string>();
        }
    }
    return table;
}

} // namespace

Aliases::Aliases(FileTree& tree, std::string root)
    : tree(tree)
    , root(std::move(root))
{
}

Result<Table> Aliases::read(const std::string& folder)
{
    // Folders above the root can be huge or closed to listing, so ask for the two names only.
    auto exists = [&](const std::string& file)
    { return path::isWithin(folder, root) ? tree.isFile(file) : inspectFile(file).kind == FileKind::File; };

    std::string luaurc = path::child(folder, ".luaurc");
    std::string script = path::child(folder, ".config.luau");
    bool hasLuaurc = exists(luaurc);
    bool hasScript = exists(script);
    if (hasLuaurc && hasScript)
        return fail("{} stands beside a .config.luau; keep only one of them", path::relative(luaurc, root));
    if (!hasLuaurc && !hasScript)
        return Table();

    // Listing the folder makes a watcher aware of it.
    std::ignore = tree.list(folder);
    const std::string& file = hasLuaurc ? luaurc : script;
    Result<Table> table =
        hasLuaurc ? readTextFile(file).and_then(parseLuaurc) : readTextFile(file).and_then(runConfigScript);
    if (!table)
        return fail("{}: {}", path::relative(file, root), table.error().message);
    return table;
}

Result<std::optional<Aliases::Definition>> Aliases::find(std::string_view folder, std::string_view name)
{
    std::string key = asciiLower(name);
    std::scoped_lock lock(mutex);
    for (;; folder = path::parent(folder))
    {
        auto known = tables.find(folder);
        if (known == tables.end())
            known = tables.emplace(folder, read(std::string(folder))).first;

        const Result<Table>& table = known->second;
        if (!table)
            return tl::unexpected(table.error());
        if (auto alias = table->find(key); alias != table->end())
            return Definition{alias->second, std::string(folder)};
        if (path::parent(folder) == folder)
            return std::nullopt;
    }
}

Result<DarkluaRequires> Aliases::readDarklua(std::string_view folder)
{
    Strings names;
    if (const FileTree::Listing& listing = tree.list(folder))
        for (const FolderEntry& entry : *listing)
            if (isDarkluaConfig(entry.name))
                names.push_back(entry.name);

    DarkluaRequires found;
    for (const std::string& name : darkluaConfigsAmong(names))
    {
        std::string file = path::child(folder, name);
        Result<Json> config = readTextFile(file).and_then(parseJson5);
        if (!config)
            return fail("{}: {}", path::relative(file, root), config.error().message);
        found.read(*config);
    }
    return found;
}

const Result<DarkluaRequires>& Aliases::darkluaIn(std::string_view folder)
{
    auto known = darklua.find(folder);
    if (known == darklua.end())
        known = darklua.emplace(folder, readDarklua(folder)).first;
    return known->second;
}

Result<std::optional<Aliases::Definition>> Aliases::findSource(std::string_view folder, std::string_view name)
{
    std::string key = asciiLower(name);
    std::scoped_lock lock(mutex);
    for (; path::isWithin(folder, root); folder = path::parent(folder))
    {
        const Result<DarkluaRequires>& found = darkluaIn(folder);
        if (!found)
            return tl::unexpected(found.error());
        if (auto source = found->sources.find(key); source != found->sources.end())
            return Definition{source->second, std::string(folder)};
        if (folder == root)
            break;
    }
    return std::nullopt;
}

bool Aliases::hasDarkluaPaths(std::string_view folder)
{
    std::scoped_lock lock(mutex);
    for (; path::isWithin(folder, root); folder = path::parent(folder))
    {
        if (const Result<DarkluaRequires>& found = darkluaIn(folder); found && found->hasPathMode)
            return true;
        if (folder == root)
            break;
    }
    return false;
}

void Aliases::forget()
{
    tables.clear();
    darklua.clear();
}

} // namespace mohs
