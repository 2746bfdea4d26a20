#pragma once

#include "roblox/relatives.h"
#include "sim/server.h"

#include <unordered_set>

// A server whose project's scripts run, and its clients. They do here what the engine would.
namespace mohs
{

/// What a game's server and its clients both do.
class Game : public WorldObserver
{
public:
    explicit Game(SimulatedRealm& realm);

    /// Null unless this world is a game's.
    static Game* of(World& world) { return static_cast<Game*>(world.observer.get()); }

    void onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved) override;
    void onDestroyed(Instance& instance) override;
    void onChanged(lua_State* L, Instance& instance, const Slot& property) override;
    void onEndlessWait(
        lua_State* L, Instance& parent, std::string_view name, std::shared_ptr<const Wakeup> wakeup
    ) override;
    void trace(Heap& heap) const override;

    /// Stops the script, or has it start at the next pause, as the rules now say.
    void review(Instance& script);
    void startDueScripts(lua_State* L);

protected:
    /// For an enabled script in the game. `context` is an item of `Enum.RunContext`.
    virtual bool runsHere(Instance& script, std::string_view context) = 0;

    SimulatedRealm& realm;

private:
    bool shouldRun(Instance& script);
    void stop(Instance& script);

    std::vector<Instance*> dueScripts;
};

/// Some of a game's instances, in the order that they first came into it.
class Roster
{
public:
    void add(Instance& instance);
    /// Those that are in the game now.
    const std::vector<Instance*>& present();
    void trace(Heap& heap) const;

private:
    std::vector<Instance*> inOrder;
    std::unordered_set<Instance*> known;
    size_t sizeAtLastSweep = 0;
};

class ServerGame final : public Game
{
public:
    explicit ServerGame(Server& server);

    /// Makes the server a game's, and runs its scripts until they first wait.
    static void boot(lua_State* L, Server& server);
    /// Null unless the server is a game's.
    static ServerGame* of(Server& server) { return static_cast<ServerGame*>(Game::of(server.tree)); }

    /// After `PlayerAdded`: the player's device loads the game, and then their character spawns.
    void welcome(Instance& player);

    void onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved) override;
    void onChanged(lua_State* L, Instance& instance, const Slot& property) override;
    void trace(Heap& heap) const override;

    Roster scripts;
    Roster spawnLocations;
    /// Otherwise an old one only loses its parent.
    bool destroysCharacters = false;

private:
    bool runsHere(Instance& script, std::string_view context) override;
    void enrol(Instance& instance);

    Server& server;
};

class ClientGame final : public Game
{
public:
    /// The client begins to load.
    explicit ClientGame(Client& client);

    void onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved) override;
    void onChanged(lua_State* L, Instance& instance, const Slot& property) override;

    /// Sends a reliable remote. Roblox lets one overtake the properties and attributes that were set before it.
    void sendRemote(const std::function<void()>& send);

    Ticks loadedAt = 0;

private:
    bool runsHere(Instance& script, std::string_view context) override;
    uint64_t openPacket();
    void startFirstScripts();
    void finishLoading(lua_State* L);
    void reviewServersScripts(bool isFirst);
    void onNewCharacter(lua_State* L, Instance& character);
    /// Null when there is none, or the client cannot see it.
    Instance* character();
    /// For what a player's device decides. The server does not send the change back.
    void tellServer(Instance& copy, Instance* other, std::function<void(lua_State*, Instance& original)> change);

    Client& client;
    bool hasFirstScripts = false;
    bool hasLoaded = false;
    bool hasSpawned = false;
    uint64_t packet = 0;
    /// When the open packet was begun. It takes what else is sent in that moment.
    std::optional<Ticks> packetSentAt;
};

/// The instance that a method was called on. Outside a game, the method needs the engine.
Instance& selfInGame(lua_State* L, std::string_view className = "Object");
/// Gives `holder` a clone of each child of `source`.
void cloneChildren(lua_State* L, Instance& source, Instance& holder);

/// A warning for each script that still waits for a child, long after it began to. It is safe during a collection.
Strings takeStuckScripts(lua_State* L, Universe& universe);

} // namespace mohs
