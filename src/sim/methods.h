#pragma once

#include <array>
#include <cstdint>
#include <string>

// The calls that leave a server, as fault rules name them, and the errors that they can end in.
namespace mohs
{

enum class Service : uint8_t
{
    DataStore,
    OrderedDataStore,
    HashMap,
    SortedMap,
    Queue,
    Messaging,
    Teleport,
    Marketplace,
};

constexpr std::array<std::string_view, 8> kServiceNames = {
    "dataStore", "orderedDataStore", "hashMap", "sortedMap", "queue", "messaging", "teleport", "marketplace"
};

constexpr bool isDataStore(Service service)
{
    return service <= Service::OrderedDataStore;
}

constexpr bool isMemoryStore(Service service)
{
    return service >= Service::HashMap && service <= Service::Queue;
}

struct Method
{
    /// Roblox's name, and the short one.
    std::string_view api;
    std::string_view name;
    /// The initials of the services that have it, with K for the marketplace.
    std::string_view services;
    bool writes = false;
    /// A data store's code for a full queue.
    std::string_view throttleCode;

    [[nodiscard]] constexpr bool isOf(Service service) const
    {
        return services.find(std::string_view("DOHSQMTK")[static_cast<size_t>(service)]) != std::string_view::npos;
    }
};

inline constexpr std::array<Method, 22> kMethods = {{
    {"GetAsync", "get", "DOHS", false, "301"},
    {"SetAsync", "set", "DOHS", true, "302"},
    {"IncrementAsync", "increment", "DO", true, "303"},
    {"UpdateAsync", "update", "DOHS", true, "304"},
    {"GetSortedAsync", "getSorted", "O", false, "305"},
    {"RemoveAsync", "remove", "DOHSQ", true, "306"},
    {"BatchGetAsync", "batchGet", "O", false, "301"},
    {"GetVersionAsync", "getVersion", "D", false, "GetVersionAsyncThrottle"},
    {"GetVersionAtTimeAsync", "getVersionAtTime", "D", false, "GetVersionAtTimeAsyncThrottle"},
    {"ListVersionsAsync", "listVersions", "D", false, "ListVersionsAsyncThrottle"},
    {"ListKeysAsync", "listKeys", "D", false, "ListKeysAsyncThrottle"},
    {"ListDataStoresAsync", "listDataStores", "D", false, "ListDataStoresAsyncThrottle"},
    {"ListItemsAsync", "list", "H"},
    {"GetRangeAsync", "getRange", "S"},
    {"GetSizeAsync", "getSize", "SQ"},
    {"AddAsync", "add", "Q", true},
    {"ReadAsync", "read", "Q", true},
    {"PublishAsync", "publish", "M", true},
    {"SubscribeAsync", "subscribe", "M"},
    {"TeleportAsync", "teleport", "T"},
    {"ReserveServerAsync", "reserveServer", "T"},
    {"PurchaseGranted", "grant", "K", true},
}};

/// A name that is not there fails to compile.
consteval const Method& method(std::string_view name)
{
    const Method* found = kMethods.data();
    while (found->name != name)
        ++found;
    return *found;
}

/// "501: ...". Any code will do, and those that Roblox documents get its words.
std::string errorFor(std::string_view code);
std::string throttleErrorFor(Service service, const Method& method);

} // namespace mohs
