#pragma once

#include "sim/services/data_backend.h"
#include "sim/services/data_budgets.h"

// What the methods of data stores share.
namespace mohs
{

/// What `GetDataStore` gives: one server's view of a store, with a cache of its own.
struct StoreHandle
{
    struct Cached
    {
        VersionPointer version;
        Ticks until = 0;
    };

    Server* server = nullptr;
    Store* store = nullptr;
    std::string name;
    /// Empty with `AllScopes`, where each key names its own.
    std::string scope;
    StringMap<Cached> cache;

    /// The one that a method was called on.
    static StoreHandle& self(lua_State* L, std::string_view className);

    /// Reads and checks the key at `index`.
    Result<std::string> keyAt(lua_State* L, int index) const;
    /// Where the backend keeps the key.
    [[nodiscard]] std::string pathOf(std::string_view key) const;
    [[nodiscard]] Target targetOf(const Method& method, std::string key = "") const;
};

/// Counts the read towards its key's throughput, and adds it to the history.
Result<> serveRead(Call& call, Entry& entry, const VersionPointer& version);

/// Pushes a version's value and, unless it is of an ordered store, its DataStoreKeyInfo. Returns how many that is.
int pushVersion(lua_State* L, World& world, const VersionPointer& version, bool isOrdered);

/// The metadata of DataStoreSetOptions or DataStoreIncrementOptions, as JSON.
std::string metadataOf(Instance& options);

/// Nothing unless it is a number that an ordered store can hold.
std::optional<int64_t> orderedValueAt(lua_State* L, int index);

/// The value at `index` as a store would keep it, or why it would not.
Result<std::string> encodeForStore(lua_State* L, int index, const Universe& universe, bool isOrdered);

// The methods of `data_keys.cpp`, which act on one key, and of `data_queries.cpp`.
std::vector<MethodCode> dataKeyMethods();
std::vector<MethodCode> standardQueryMethods();
std::vector<MethodCode> orderedQueryMethods();
int listDataStores(lua_State* L);

/// `universe:peek` and `universe:put`, whose arguments are from index 2 on.
int peekStored(lua_State* L, Universe& universe);
int putStored(lua_State* L, Universe& universe);

} // namespace mohs
