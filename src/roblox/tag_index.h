#pragma once

#include "roblox/instance.h"

#include <list>

namespace mohs
{

/// Which instances of a game have each tag. It fires CollectionService's signals.
class TagIndex
{
public:
    /// The world's, made on first use.
    static TagIndex& of(World& world);

    /// In the order that they came to have it.
    [[nodiscard]] std::vector<Instance*> tagged(std::string_view tag) const;
    [[nodiscard]] Strings tags() const;
    /// The signal for instances that come to have the tag in the game, or that cease to.
    Signal& signal(std::string_view tag, bool isAdded);

    /// Brings the index in line with whether the instance has the tag and is in the game.
    void update(lua_State* L, Instance& instance, std::string_view tag);
    void updateAll(lua_State* L, Instance& instance);

    void trace(Heap& heap) const;

private:
    struct Entry
    {
        std::list<Instance*> members;
        std::unordered_map<const Instance*, std::list<Instance*>::iterator> places;
        /// By `isAdded`.
        std::array<Signal*, 2> signals{};

        void add(Instance& instance);
    };

    Entry& entryOf(std::string_view tag);

    Instance* service = nullptr;
    std::map<std::string, Entry, std::less<>> entries;
};

} // namespace mohs
