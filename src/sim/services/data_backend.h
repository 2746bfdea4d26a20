#pragma once

#include "platform/text.h"
#include "vm/ticks.h"

#include <map>
#include <memory>
#include <set>

// The data stores as Roblox's backend holds them, for all servers alike.
namespace mohs
{

/// The three are JSON. An empty value marks a removal.
struct Contents
{
    std::string value;
    std::string userIds;
    std::string metadata;
};

struct Version : Contents
{
    /// Counts the key's writes.
    uint64_t revision = 0;
    int64_t writtenMs = 0;
    int64_t keyCreatedMs = 0;

    [[nodiscard]] std::string id() const;
    /// Nothing for text that is no id.
    static std::optional<uint64_t> revisionOf(std::string_view id);
};

/// Null for a key that was never written.
using VersionPointer = std::shared_ptr<const Version>;

inline std::string_view valueOf(const VersionPointer& version)
{
    return version ? std::string_view(version->value) : "";
}

/// The kilobytes that one key has moved in the last minute.
class Throughput
{
public:
    bool admit(Ticks now, size_t bytes, size_t limitKb);

private:
    std::vector<std::pair<Ticks, size_t>> uses;
    size_t oldest = 0;
    size_t totalKb = 0;
};

struct Entry
{
    /// Oldest first. A write replaces the last one of its UTC hour, but a removal keeps what it removes.
    std::vector<VersionPointer> versions;
    VersionPointer latest;
    Throughput reads;
    Throughput writes;
    size_t countedBytes = 0;

    /// How many bytes it has grown by since the last call.
    ptrdiff_t takeGrowth();
    /// Leaves no version of a key that has been removed for 30 days.
    void dropExpired(int64_t nowMs);
};

struct Store
{
    /// By `scope/key`, or in an ordered store by key.
    std::map<std::string, Entry, std::less<>> entries;
    /// An ordered store's values.
    std::set<std::pair<int64_t, std::string>> ranking;
    bool isOrdered = false;
    /// Zero until it is first written.
    int64_t createdMs = 0;
    int64_t updatedMs = 0;

    /// `entry` is that of `path`.
    VersionPointer write(Entry& entry, const std::string& path, Contents contents, int64_t nowMs);
};

struct DataBackend
{
    std::map<std::string, Store, std::less<>> standard;
    /// By name and scope.
    std::map<std::pair<std::string, std::string>, Store> ordered;

    Store& open(bool isOrdered, const std::string& name, const std::string& scope);
};

inline int64_t unixMsAt(Ticks time)
{
    return (kSimulatedEpoch + time) / kMillisecond;
}

} // namespace mohs
