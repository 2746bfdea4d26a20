#include "sim/game/characters.h"

#include "roblox/classes/humanoid.h"
#include "roblox/classes/parts.h"
#include "sim/game/game.h"
#include "sim/game/rig.h"
#include "sim/services/services.h"

namespace mohs
{

namespace
{

constexpr double kHealedEachSecond = 0.01;

/// Of a character that the server has spawned.
struct Life
{
    void trace(Heap& heap) const { heap.mark(healer); }

    /// The Health script that Roblox adds. Null when the game has its own.
    Instance* healer = nullptr;
    bool isHealing = false;
};

/// Of a player: the children of StarterGui that are given only once, and have been.
struct GivenGuis
{
    void trace(Heap& heap) const
    {
        for (Instance* source : sources)
            heap.mark(source);
    }

    std::unordered_set<Instance*> sources;
    bool hasSpawned = false;
};

/// The Humanoid's properties, and StarterPlayer's that give them their first values.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kStartingValues = {{
    {"WalkSpeed", "CharacterWalkSpeed"},
    {"JumpPower", "CharacterJumpPower"},
    {"JumpHeight", "CharacterJumpHeight"},
    {"UseJumpPower", "CharacterUseJumpPower"},
    {"MaxSlopeAngle", "CharacterMaxSlopeAngle"},
}};

Instance* cloneOfChild(Instance& parent, std::string_view name, std::string_view className)
{
    Instance* child = parent.findChild(name);
    return child && child->isA(className) ? child->clone() : nullptr;
}

/// It is pinned.
Instance& makeCharacter(lua_State* L, Heap::Pins& pins, Instance& player)
{
    World& world = player.world;
    Instance& starter = world.service("StarterPlayer");
    Instance* custom = cloneOfChild(starter, "StarterCharacter", "Model");
    Instance& character = custom ? *custom : makeRig(world);
    pins.add(&character);
    character.rename(L, player.name());
    character.with("Archivable", false);

    Instance* humanoid = childOfClass(character, "Humanoid");
    if (Instance* given = cloneOfChild(starter, "StarterHumanoid", "Humanoid"))
    {
        given->placeUnder(character);
        if (humanoid)
            humanoid->setParent(L, nullptr);
        given->rename(L, "Humanoid");
    }
    else if (humanoid && !custom)
    {
        for (auto [property, source] : kStartingValues)
            humanoid->store(L, property, starter.get(L, source));
        humanoid->store(L, "DisplayName", player.get(L, "DisplayName"));
    }

    if (Instance* scripts = childOfClass(starter, "StarterCharacterScripts"))
        cloneChildren(L, *scripts, character);
    character.state.get<Life>().healer =
        character.findChild("Health") ? nullptr : &addChild(character, "Script", "Health");
    if (!custom && !character.findChild("Animate"))
        addChild(character, "LocalScript", "Animate");
    for (Instance* each : character.subtree())
        if (each->isA("BasePart"))
            holdInPlace(*each, &character);
    return character;
}

/// Null when there is none that the player may use.
Instance* chooseSpawnLocation(lua_State* L, Server& server, Instance& player)
{
    auto isUsable = [&](Instance* location)
    {
        return isInWorkspace(*location) && location->stored<bool>("Enabled") &&
               (location->stored<bool>("Neutral") ||
                (!player.stored<bool>("Neutral") && location->get(L, "TeamColor") == player.get(L, "TeamColor")));
    };
    if (Instance* own = instanceIn(player.get(L, "RespawnLocation")); own && isUsable(own))
        return own;
    std::vector<Instance*> usable;
    std::ranges::copy_if(ServerGame::of(server)->spawnLocations.present(), std::back_inserter(usable), isUsable);
    if (usable.empty())
        return nullptr;
    ChoicePoint point = server.universe.choices.next(format("{} spawn {}", server.name, userIdOf(player)));
    return usable[static_cast<size_t>(server.universe.chaos.vary(point, "location", std::ssize(usable)))];
}

void protect(lua_State* L, Server& server, Instance& character, double seconds)
{
    Instance& field = server.tree.make("ForceField");
    server.schedule.after(
        toTicks(seconds), &server, [held = server.tree.hold(field)](lua_State* running) { held->destroy(running); }
    );
    field.setParent(L, &character);
}

void moveToSpawn(lua_State* L, Server& server, Instance& player, Instance& character)
{
    Instance* root = character.findChild("HumanoidRootPart");
    if (!root || !root->isA("BasePart"))
        return;
    Instance* location = chooseSpawnLocation(L, server, player);
    Heap::Pins pins(server.tree.heap, location);
    CFrame ground;
    if (location)
        ground = frameOf(L, *location, "CFrame") * CFrame{{0, location->stored<Vector3>("Size").y / 2, 0}};
    root->set(L, "CFrame", toDatum(ground * CFrame{{0, kRootHeight, 0}}));
    if (location && location->stored<double>("Duration") > 0)
        protect(L, server, character, location->stored<double>("Duration"));
}

void refillBackpack(lua_State* L, Instance& player)
{
    Instance* backpack = childOfClass(player, "Backpack");
    if (backpack && player.state.get<GivenGuis>().hasSpawned)
        std::exchange(backpack, nullptr)->destroy(L);
    if (!backpack)
        backpack = &player.world.make("Backpack");
    Heap::Pins pins(player.world.heap, backpack);
    backpack->setParent(L, &player);
    for (Instance* child : pinnedChildren(pins, *backpack))
        child->destroy(L);
    cloneChildren(L, player.world.service("StarterPack"), *backpack);
    if (Instance* gear = childOfClass(player, "StarterGear"))
        cloneChildren(L, *gear, *backpack);
}

void refillGui(lua_State* L, Instance& player)
{
    Instance* gui = childOfClass(player, "PlayerGui");
    if (!gui)
        return;
    Heap::Pins pins(player.world.heap, gui);
    auto& given = player.state.get<GivenGuis>();
    if (std::exchange(given.hasSpawned, true))
        for (Instance* child : pinnedChildren(pins, *gui))
            if (resetsOnSpawn(*child))
                child->destroy(L);
    for (Instance* source : pinnedChildren(pins, player.world.service("StarterGui")))
        if (Instance* clone = resetsOnSpawn(*source) || given.sources.insert(source).second ? source->clone() : nullptr)
            clone->setParent(L, gui);
}

/// In the order that the reference gives for `LoadCharacterAsync`.
void spawn(lua_State* L, Server& server, Instance& player)
{
    Heap::Pins pins(server.tree.heap, &player);
    server.universe.note(server, format("spawn {}", userIdOf(player)));
    removeCharacter(L, player);
    refillBackpack(L, player);
    Instance& character = makeCharacter(L, pins, player);
    player.set(L, "Character", &character);
    player.fire(L, "CharacterAppearanceLoaded", {&character});
    // A handler may have replaced it already.
    if (instanceIn(player.get(L, "Character")) != &character || character.isDestroyed())
        return;
    if (!character.parent())
        character.setParent(L, &server.tree.service("Workspace"));
    moveToSpawn(L, server, player, character);
    refillGui(L, player);
}

void healSoon(Server& server, Instance& humanoid, Instance& character)
{
    auto heal = [heldHumanoid = server.tree.hold(humanoid), held = server.tree.hold(character)](lua_State* L)
    {
        auto& life = held->state.get<Life>();
        life.isHealing = false;
        double health = heldHumanoid->stored<double>("Health");
        double gain = heldHumanoid->stored<double>("MaxHealth") * kHealedEachSecond;
        if (isInWorkspace(*life.healer) && !life.healer->stored<bool>("Disabled") && health > 0)
            heldHumanoid->set(L, "Health", roundedFor(Type::Float, health + gain));
    };
    if (!std::exchange(character.state.get<Life>().isHealing, true))
        server.schedule.after(kSecond, &server, heal);
}

void respawnSoon(lua_State* L, Server& server, Instance& character)
{
    Instance* player = playerOfCharacter(L, character);
    if (!player)
        return;
    server.universe.note(server, format("death of {}", userIdOf(*player)), L);
    auto respawn = [&server, player, held = server.tree.hold(character)](lua_State* running)
    {
        if (instanceIn(player->get(running, "Character")) == held.get())
            spawnByItself(running, server, *player);
    };
    Ticks delay = toTicks(server.tree.service("Players").stored<double>("RespawnTime"));
    server.schedule.after(delay, &server.clientOf(*player), respawn);
}

int loadCharacter(lua_State* L)
{
    Server& server = Server::ofSelf(L, "Player");
    Instance& player = selfInGame(L);
    if (!server.isVisiting(player))
        raise(L, Client::kPlayerHasLeft);
    spawn(L, server, player);
    if (lua_isyieldable(L))
        server.wakeExactlyAfter(Wakeup::holdRunning(L, server.owner), 0, false);
    return lua_yield(L, 0);
}

/// Who works out a part's physics changes nothing here, so this only checks that it may be said.
int setNetworkOwner(lua_State* L)
{
    Server::ofSelf(L, "BasePart");
    Instance& part = Instance::self(L);
    if (!isInWorkspace(part) || part.stored<bool>("Anchored"))
        raise(L, format("cannot set the network owner of {}, which is anchored or not in Workspace", part.fullName()));
    return 0;
}

int hasAppearanceLoaded(lua_State* L)
{
    Instance& player = selfInGame(L, "Player");
    const Instance* character = instanceIn(player.get(L, "Character"));
    return give(L, character && character->parent());
}

int distanceFromCharacter(lua_State* L)
{
    Instance* character = instanceIn(Instance::self(L, "Player").get(L, "Character"));
    auto point = check<Vector3>(L, 2);
    Instance* head = character ? character->findChild("Head") : nullptr;
    if (!head || !head->isA("BasePart"))
        return give(L, 0.0);
    return give(L, double{magnitudeOf(frameOf(L, *head, "Position").position - point)});
}

} // namespace

bool resetsOnSpawn(Instance& child)
{
    return !child.isA("LayerCollector") || child.stored<bool>("ResetOnSpawn");
}

Instance* playerOfCharacter(lua_State* L, Instance& model)
{
    for (Instance* player : playersOf(SimulatedRealm::of(model)))
        if (instanceIn(player->get(L, "Character")) == &model)
            return player;
    return nullptr;
}

void spawnByItself(lua_State* L, Server& server, Instance& player)
{
    if (server.tree.service("Players").stored<bool>("CharacterAutoLoads"))
        spawn(L, server, player);
}

void onHealthChanged(lua_State* L, Server& server, Instance& humanoid)
{
    Instance* character = humanoid.parent();
    if (!character)
        return;
    double health = humanoid.stored<double>("Health");
    const Life* life = character->state.find<Life>();
    server.universe.use();
    if (hasDied(humanoid))
        respawnSoon(L, server, *character);
    else if (life && life->healer && health < humanoid.stored<double>("MaxHealth"))
        healSoon(server, humanoid, *character);
}

void onLeftCharacter(lua_State* L, Instance& child, Instance& oldParent)
{
    if (Instance* character = oldParent.parent(); character && child.name() == "Neck" && child.isA("Motor6D"))
    {
        Instance* humanoid = character->state.find<Life>() ? childOfClass(*character, "Humanoid") : nullptr;
        if (humanoid && isInWorkspace(*humanoid) && humanoid->stored<bool>("RequiresNeck"))
            humanoid->set(L, "Health", 0.0);
    }
    bool isVital = child.name() == "Head" || child.name() == "HumanoidRootPart" || child.name() == "UpperTorso";
    if (!isVital || !oldParent.state.find<Life>() || !isInWorkspace(oldParent) || oldParent.findChild(child.name()))
        return;
    if (Instance* humanoid = childOfClass(oldParent, "Humanoid"))
        humanoid->set(L, "Health", 0.0);
}

void addCharacters(Behaviours& all)
{
    all.push_back({
        .className = "Player",
        .methods =
            {{"LoadCharacter", loadCharacter},
             {"LoadCharacterAsync", loadCharacter},
             {"HasAppearanceLoaded", hasAppearanceLoaded},
             {"DistanceFromCharacter", distanceFromCharacter}},
        .firstValues = {{"RespawnLocation", Value()}},
    });
    all.push_back({
        .className = "BasePart",
        .methods = {{"SetNetworkOwner", setNetworkOwner}, {"SetNetworkOwnershipAuto", setNetworkOwner}},
    });
    all.push_back({.className = "Players", .firstValues = {{"RespawnTime", 5.0}, {"CharacterAutoLoads", true}}});
}

} // namespace mohs
