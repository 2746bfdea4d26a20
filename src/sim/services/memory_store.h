#pragma once

#include "sim/call.h"
#include "sim/services/memory_backend.h"

// What the methods of hash maps, sorted maps and queues share.
namespace mohs
{

/// One server's view of a structure.
struct MemoryHandle
{
    Server* server = nullptr;
    Service service = Service::HashMap;
    std::string name;
    Structure* structure = nullptr;
    /// How long a queue's read hides its items.
    Ticks invisibility = 0;

    static MemoryHandle& self(lua_State* L);

    [[nodiscard]] MemoryBackend& backend() const { return server->universe.state.get<MemoryBackend>(); }
    [[nodiscard]] Ticks now() const { return server->universe.schedule.now(); }
    [[nodiscard]] Target targetOf(const Method& method, std::string key = "") const
    {
        return {service, method, name, std::move(key)};
    }

    /// The first thing that a request does at the service. It costs one unit of each quota.
    [[nodiscard]] Result<> admit() const;
    /// For a request that turns out to cost `units` in all.
    void charge(size_t units) const;
    /// The item lives for `life` from now.
    Result<> put(Call& call, lua_State* L, Item item, Ticks life) const;
    void erase(Call& call, lua_State* L, const std::string& key) const;
};

Result<std::string> encodeForMemory(lua_State* L, int index);
Result<Ticks> expirationAt(lua_State* L, int index);
/// From 1 to `most`.
Result<size_t> countAt(lua_State* L, int index, int most);
int getMemorySize(lua_State* L);

std::vector<MethodCode> hashMapMethods();
std::vector<MethodCode> sortedMapMethods();
std::vector<MethodCode> queueMethods();

} // namespace mohs
