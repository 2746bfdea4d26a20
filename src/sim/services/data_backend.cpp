#include "sim/services/data_backend.h"

#include <utility>

namespace mohs
{

namespace
{

constexpr int64_t kHourMs = 3600000;
constexpr int64_t kVersionLifeMs = kHourMs * 24 * 30;

} // namespace

std::string Version::id() const
{
    return format("{:016X}.{:010}.{:016X}.01", keyCreatedMs, revision, writtenMs);
}

std::optional<uint64_t> Version::revisionOf(std::string_view id)
{
    std::vector<std::string_view> parts = split(id, '.');
    std::optional<int64_t> revision = parts.size() == 4 ? parseInteger(parts[1]) : std::nullopt;
    return revision > 0 ? std::optional(static_cast<uint64_t>(*revision)) : std::nullopt;
}

bool Throughput::admit(Ticks now, size_t bytes, size_t limitKb)
{
    for (; oldest < uses.size() && uses[oldest].first + kMinute <= now; ++oldest)
        totalKb -= uses[oldest].second;
    if (oldest > uses.size() / 2)
        uses.erase(uses.begin(), uses.begin() + static_cast<ptrdiff_t>(std::exchange(oldest, 0)));

    size_t kilobytes = std::max<size_t>((bytes + 1023) / 1024, 1);
    if (totalKb + kilobytes > limitKb)
        return false;
    totalKb += kilobytes;
    uses.emplace_back(now, kilobytes);
    return true;
}

ptrdiff_t Entry::takeGrowth()
{
    size_t bytes = sizeof(Entry);
    for (const VersionPointer& version : versions)
        bytes += sizeof(Version) + version->value.size() + version->metadata.size();
    return static_cast<ptrdiff_t>(bytes - std::exchange(countedBytes, bytes));
}

void Entry::dropExpired(int64_t nowMs)
{
    if (!versions.empty() && versions.back()->value.empty() && versions.back()->writtenMs + kVersionLifeMs < nowMs)
        versions.clear();
    size_t count = 0;
    while (count + 1 < versions.size() && versions[count + 1]->writtenMs + kVersionLifeMs < nowMs)
        ++count;
    versions.erase(versions.begin(), versions.begin() + static_cast<ptrdiff_t>(count));
}

VersionPointer Store::write(Entry& entry, const std::string& path, Contents contents, int64_t nowMs)
{
    VersionPointer old = entry.latest;
    bool exists = !valueOf(old).empty();
    entry.latest = std::make_shared<Version>(
        Version{std::move(contents), old ? old->revision + 1 : 1, nowMs, exists ? old->keyCreatedMs : nowMs}
    );
    createdMs = createdMs ? createdMs : nowMs;
    updatedMs = nowMs;

    if (isOrdered)
    {
        if (exists)
            ranking.erase({parseInteger(old->value).value_or(0), path});
        if (!entry.latest->value.empty())
            ranking.emplace(parseInteger(entry.latest->value).value_or(0), path);
        return entry.latest;
    }
    entry.dropExpired(nowMs);
    bool isSameHour = !entry.versions.empty() && entry.versions.back()->writtenMs / kHourMs == nowMs / kHourMs;
    bool isRemoval = entry.latest->value.empty();
    if (isSameHour && !(isRemoval && exists))
        entry.versions.pop_back();
    entry.versions.push_back(entry.latest);
    return entry.latest;
}

Store& DataBackend::open(bool isOrdered, const std::string& name, const std::string& scope)
{
    Store& store = isOrdered ? ordered[{name, scope}] : standard[name];
    store.isOrdered = isOrdered;
    return store;
}

} // namespace mohs
