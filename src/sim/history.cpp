#include "sim/history.h"

#include "platform/hash.h"
#include "platform/json.h"

#include <map>

namespace mohs
{

namespace
{

constexpr size_t kValueColumns = 60;
constexpr size_t kMaxChanges = 4;

std::string show(const Json& value)
{
    if (value.isNull())
        return "nil";
    if (value.number())
        return format("{}", value.real());
    if (value.string())
        return shortened(format("\"{}\"", value.text()), kValueColumns);
    if (!value.array() && !value.object())
        return value.isTrue() ? "true" : "false";

    Strings parts;
    for (const Json& item : value.items())
        parts.push_back(show(item));
    for (const auto& [name, member] : value.members())
        parts.push_back(format("{} = {}", name, show(member)));
    return shortened(parts.empty() ? "{}" : format("{{ {} }}", join(parts, ", ")), kValueColumns);
}

void gatherChanges(const std::string& path, const Json& before, const Json& after, Strings& changes)
{
    // A table that is new, or was empty, is told member by member too, but not one that has gone.
    if (after.object() &&
        (before.object() || (before.isNull() && path.empty()) || (before.array() && before.items().empty())))
    {
        std::map<std::string_view, std::pair<const Json*, const Json*>> members;
        const Json none;
        for (const auto& [name, member] : before.members())
            members[name] = {&member, &none};
        for (const auto& [name, member] : after.members())
            members.try_emplace(name, &none, &none).first->second.second = &member;
        for (const auto& [name, pair] : members)
            gatherChanges(
                path.empty() ? std::string(name) : format("{}.{}", path, name), *pair.first, *pair.second, changes
            );
    }
    else if (before != after)
        changes.push_back(format("{}{}{} → {}", path, path.empty() ? "" : ": ", show(before), show(after)));
}

Json parsed(std::string_view json)
{
    return parseJson(json).value_or(Json());
}

} // namespace

Moment* History::add(Ticks time, std::string_view lane, std::string_view what, std::string_view value)
{
    digest = stableHash(value, stableHash(what, stableHash(lane, digest + static_cast<uint64_t>(time))));
    if (!keepsMoments)
        return nullptr;
    if (moments.size() == kMaxMoments)
    {
        moments.pop_front();
        ++droppedMoments;
    }
    return &moments.emplace_back(
        Moment{.seconds = toSeconds(time), .lane = std::string(lane), .what = std::string(what)}
    );
}

std::string describeValue(std::string_view json)
{
    return show(parsed(json));
}

std::string describeChange(std::string_view before, std::string_view after)
{
    Strings changes;
    gatherChanges("", parsed(before), parsed(after), changes);
    if (size_t count = changes.size(); count > kMaxChanges)
    {
        changes.resize(kMaxChanges);
        changes.push_back(format("and {} more", count - kMaxChanges));
    }
    return changes.empty() ? "no change" : join(changes, ", ");
}

} // namespace mohs
