#include "sim/game/game.h"

#include "project/models/model_file.h"
#include "project/place.h"
#include "project/workspace_settings.h"
#include "roblox/enums.h"
#include "sim/game/characters.h"

namespace mohs
{

namespace
{

void addChatFolders(World& world)
{
    Instance& service = world.service("TextChatService");
    auto add = [](Instance& parent, std::string_view className, std::string_view name) -> Instance&
    {
        if (Instance* known = parent.findChild(name))
            return *known;
        parent.children();
        return addChild(parent, className, name);
    };
    if (service.stored<bool>("CreateDefaultCommands"))
        add(service, "Folder", "TextChatCommands");
    if (service.stored<bool>("CreateDefaultTextChannels"))
        for (std::string_view name : {"RBXGeneral", "RBXSystem"})
            add(add(service, "Folder", "TextChannels"), "TextChannel", name);
}

} // namespace

ServerGame::ServerGame(Server& server)
    : Game(server)
    , server(server)
{
}

void ServerGame::boot(lua_State* L, Server& server)
{
    World& tree = server.tree;
    tree.observer = std::make_unique<ServerGame>(server);
    ServerGame& game = *of(server);

    // The project's nodes, so that no Instance is made of a map that no script looks at.
    for (std::vector<const PlaceNode*> waiting = {&tree.place().game()}; !waiting.empty();)
    {
        const PlaceNode& node = waiting.back()->opened();
        waiting.pop_back();
        if (node.content == NodeContent::Model)
            raise(L, node.model->open(node).error().message);
        if (node.className == "Script" || node.className == "SpawnLocation" || node.className == "LocalScript")
            game.enrol(*tree.instanceOf(node));
        waiting.insert(waiting.end(), node.children.rbegin(), node.children.rend());
    }
    addChatFolders(tree);
    const PlaceNode& workspace = tree.service("Workspace").node()->opened();
    server.defersSignals |= mohs::defersSignals(workspace);
    game.destroysCharacters = isSetTo(
        workspace,
        "PlayerCharacterDestroyBehavior",
        "Enabled",
        enumItem("PlayerCharacterDestroyBehavior", "Enabled").value
    );
    for (Instance* script : game.scripts.present())
        game.review(*script);
    game.startDueScripts(L);
}

void ServerGame::enrol(Instance& instance)
{
    if (instance.isA("BaseScript"))
        scripts.add(instance);
    else if (instance.isA("SpawnLocation"))
        spawnLocations.add(instance);
}

bool ServerGame::runsHere(Instance& script, std::string_view context)
{
    if (context != "Legacy" || script.isA("LocalScript"))
        return context == "Server";
    std::string_view service = script.service()->type.name();
    if (service == "Players")
        return holderOfClass(script, "Backpack") || holderOfClass(script, "PlayerGui");
    return service == "Workspace" || service == "ServerScriptService";
}

void ServerGame::welcome(Instance& player)
{
    if (server.isDead || !server.isVisiting(player))
        return;
    Client& client = server.clientOf(player);
    Ticks untilLoaded = static_cast<ClientGame*>(Game::of(client.tree))->loadedAt - server.schedule.now();
    auto spawn = [this, &player](lua_State* L)
    {
        if (!instanceIn(player.get(L, "Character")))
            spawnByItself(L, server, player);
    };
    server.schedule.after(client.nextDelay(true, false, untilLoaded), &client, spawn);
}

void ServerGame::onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved)
{
    for (Instance* each : moved)
        if (each->service())
            enrol(*each);
    Game::onMoved(L, oldParent, moved);
    if (oldParent)
        onLeftCharacter(L, *moved[0], *oldParent);
}

void ServerGame::onChanged(lua_State* L, Instance& instance, const Slot& property)
{
    Game::onChanged(L, instance, property);
    if ((property.name() == "Health" || property.name() == "MaxHealth") && instance.isA("Humanoid"))
        onHealthChanged(L, server, instance);
}

void ServerGame::trace(Heap& heap) const
{
    Game::trace(heap);
    scripts.trace(heap);
    spawnLocations.trace(heap);
}

} // namespace mohs
