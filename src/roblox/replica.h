#pragma once

#include "roblox/world.h"

namespace mohs
{

/// A client's world. It has copies of its server's instances, made as its scripts come to them, which follow their
/// originals' changes at once. It sees nothing of the server's own containers.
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
    void prepareForMove(Instance* oldParent, Instance* newParent);
    void followMove(lua_State* L, Instance& original);

private:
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
};

} // namespace mohs
