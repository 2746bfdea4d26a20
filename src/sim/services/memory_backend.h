#pragma once

#include "platform/json.h"
#include "sim/allowance.h"
#include "sim/methods.h"

#include <map>
#include <set>
#include <utility>

// MemoryStoreService's structures, as all servers share them.
namespace mohs
{

/// An item's place in a sorted map: numeric sort keys, then strings, then none, and within each by key.
struct Rank
{
    enum Kind : uint8_t
    {
        Number,
        Text,
        None,
    } kind = None;
    double number = 0;
    std::string text;
    std::string key;

    static Rank of(const Json& sortKey, std::string key);
    [[nodiscard]] Json sortKey() const;
    auto operator<=>(const Rank& other) const = default;
};

struct Item
{
    /// JSON.
    std::string value;
    Rank rank;
    Ticks expiresAt = 0;
    /// Counts all writes of all structures. Zero for an item that is not there.
    uint64_t revision = 0;
    /// In a queue, what the last read gave, and until when that hides it.
    std::string readId;
    Ticks hiddenUntil = 0;

    [[nodiscard]] size_t bytes() const { return value.size() + rank.key.size() + rank.text.size(); }
};

/// A hash map or a queue is a sorted map whose sort keys we choose.
struct Structure
{
    StringMap<Item> items;
    std::set<Rank> order;
    /// In a queue: the keys that each read has hidden.
    StringMap<Strings> reads;
    Allowance requestUnits;
    size_t bytes = 0;
    /// A hash map is spread over many partitions, and has no limits of its own.
    bool isLimited = false;

    /// An empty one when it is not there.
    [[nodiscard]] const Item& find(std::string_view key) const;
};

class MemoryBackend
{
public:
    Structure& open(Service service, const std::string& name);

    void dropExpired(Ticks now);
    /// Fails when the bytes of all items would pass `quota`.
    Result<> put(Structure& structure, Item item, size_t quota);
    void erase(Structure& structure, const std::string& key);
    /// How many bytes all items have grown by since the last call.
    ptrdiff_t takeGrowth() { return static_cast<ptrdiff_t>(bytes - std::exchange(countedBytes, bytes)); }

    Allowance requestUnits;
    uint64_t lastRevision = 0;

private:
    std::map<std::pair<Service, std::string>, Structure> structures;
    /// By time and revision.
    std::map<std::pair<Ticks, uint64_t>, std::pair<Structure*, std::string>> expiries;
    size_t bytes = 0;
    size_t countedBytes = 0;
};

} // namespace mohs
