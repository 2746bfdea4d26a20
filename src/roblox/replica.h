#pragma once

#include "roblox/world.h"

#include <deque>

namespace mohs
{

/// A client's world. It has copies of its server's instances, made as its scripts come to them, which follow their
/// originals' changes, at once unless it lags. It sees nothing of the server's own containers.
class Replica final : public World
{
public:
    Replica(Realm& realm, World& source);

    Instance& game() override;
    Instance& service(const Class& type) override;
    using World::service;
    Instance* instanceOf(const PlaceNode& node) override;
    Instance* view(Instance& instance) override;
    /// Whether it is one of the server's that the client has a copy of, or may have.
    [[nodiscard]] bool sees(const Instance& original) const;

    // Before and after one of the server's instances gets a new parent.
    void prepareForMove(Instance& original, Instance* newParent);
    void followMove(lua_State* L, Instance& original);
    void follow(lua_State* L, Instance& copy, Change change);

    /// From now on each change waits for `receive`, in the packet whose number `openPacket` gives. It sees the
    /// PlayerGui of `player` alone.
    void startLagging(const Instance& player, std::function<uint64_t()> openPacket);
    [[nodiscard]] bool lags() const { return openPacket != nullptr; }
    /// Applies the changes of this packet, and of all before it.
    void receive(lua_State* L, uint64_t packet);
    /// Moves the properties and attributes at the end of this packet to the open one.
    void postponeValues(uint64_t packet);
    /// Gives it a copy of an instance that is about to come into sight. `isBare` leaves the children for then.
    void introduce(Instance& original, bool isBare);

    /// Until `finishLoading`, the services that a place fills are empty, but for ReplicatedFirst.
    void holdBackServices();
    void finishLoading(lua_State* L);

    void trace() override;

    /// The copy that a change of the server's is being applied to.
    const Instance* receiver = nullptr;
    /// The original whose changes this client has made itself, and so is not sent.
    const Instance* echo = nullptr;

private:
    struct Sent
    {
        uint64_t packet;
        Instance* copy;
        Change change;
    };

    void apply(lua_State* L, Instance& copy, const Change& change);
    [[nodiscard]] bool hidesChildren(const Instance& original) const;

    std::vector<Instance*> makeChildren(Instance& parent) override;
    Instance* makeChild(Instance& parent, std::string_view name) override;

    /// Null when none has been made.
    [[nodiscard]] Instance* copyOf(const Instance& original) const;
    /// With no parent.
    Instance& makeCopy(Instance& original);
    /// For a parent that has not loaded its children. Null when the client has put the copy elsewhere.
    Instance* copyUnder(Instance& parent, Instance& original);
    /// Where the copies of the original's children belong. Null when the client sees none.
    Instance* holderFor(Instance* original);
    void move(lua_State* L, Instance& original, Instance* holder);
    /// Gives the copies of a tree that comes back into sight what was added to it meanwhile.
    void catchUp(lua_State* L, Instance& top);

    World& source;
    const Instance* ownPlayer = nullptr;
    std::function<uint64_t()> openPacket;
    std::deque<Sent> inTransit;
};

} // namespace mohs
