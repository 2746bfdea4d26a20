#include "sim/services/memory_backend.h"

namespace mohs
{

namespace
{

constexpr size_t kMaxItems = 1000000;
constexpr size_t kMaxStructureBytes = size_t{100} << 20;

} // namespace

Rank Rank::of(const Json& sortKey, std::string key)
{
    Kind kind = sortKey.string() ? Text : None;
    return {sortKey.number() ? Number : kind, sortKey.real(), sortKey.text(), std::move(key)};
}

Json Rank::sortKey() const
{
    if (kind == None)
        return {};
    return kind == Number ? Json(number) : Json(text);
}

const Item& Structure::find(std::string_view key) const
{
    static const Item kAbsent;
    auto found = items.find(key);
    return found == items.end() ? kAbsent : found->second;
}

Structure& MemoryBackend::open(Service service, const std::string& name)
{
    Structure& structure = structures[{service, name}];
    structure.isLimited = service != Service::HashMap;
    return structure;
}

void MemoryBackend::dropExpired(Ticks now)
{
    while (!expiries.empty() && expiries.begin()->first.first <= now)
    {
        auto [structure, key] = expiries.begin()->second;
        erase(*structure, key);
    }
}

Result<> MemoryBackend::put(Structure& structure, Item item, size_t quota)
{
    std::string key = item.rank.key;
    const Item& old = structure.find(key);
    if (bytes + item.bytes() - old.bytes() > quota && item.bytes() > old.bytes())
        return fail("{}", errorFor("TotalMemoryOverLimit"));
    if (structure.isLimited && structure.bytes + item.bytes() - old.bytes() > kMaxStructureBytes)
        return fail("{}", errorFor("DataStructureMemoryOverLimit"));
    if (structure.isLimited && structure.items.size() == kMaxItems && old.revision == 0)
        return fail("{}", errorFor("DataStructureItemsOverLimit"));

    erase(structure, key);
    item.revision = ++lastRevision;
    bytes += item.bytes();
    structure.bytes += item.bytes();
    expiries[{item.expiresAt, item.revision}] = {&structure, key};
    structure.order.insert(item.rank);
    structure.items[key] = std::move(item);
    return {};
}

void MemoryBackend::erase(Structure& structure, const std::string& key)
{
    auto found = structure.items.find(key);
    if (found == structure.items.end())
        return;
    const Item& item = found->second;
    bytes -= item.bytes();
    structure.bytes -= item.bytes();
    expiries.erase({item.expiresAt, item.revision});
    structure.order.erase(item.rank);
    structure.items.erase(found);
}

} // namespace mohs
