#include "sim/faults.h"

#include "sim/table_reader.h"
#include "vm/runtime.h"

#include <cmath>

namespace mohs
{

namespace
{

using Kind = Fault::Kind;

/// The field is a number such as 502, or a name such as "KeyThrottled".
std::optional<std::string> readCode(lua_State* L, const TableReader& table, std::string_view name)
{
    int type = table.push(name);
    if (type != LUA_TNIL && type != LUA_TNUMBER && (type != LUA_TSTRING || lua_objlen(L, -1) == 0))
        table.refuse(name, "an error's number or name");
    lua_pop(L, 1);
    return type == LUA_TNUMBER ? std::to_string(*table.whole(name, 100, 599)) : table.text(name);
}

Fault readFault(lua_State* L, const TableReader& rule, HeapObject* universe)
{
    constexpr std::string_view kShapes =
        R"("throttle", "drop", { code = 502 }, { landed = 501 }, { latency = seconds } or { foreignWrite = function })";
    int type = rule.push("fault");
    if (std::string word = optionalText(L, -1).value_or(""); word == "throttle" || word == "drop")
        return {word == "drop" ? Kind::Drop : Kind::Throttle};
    if (type != LUA_TTABLE)
        rule.refuse("fault", kShapes);

    TableReader table(L, -1, "the fault", {"code", "landed", "latency", "foreignWrite", "rerun"});
    std::vector<Fault> faults;
    for (auto [name, kind] : {std::pair("code", Kind::Error), std::pair("landed", Kind::Landed)})
        if (std::optional<std::string> code = readCode(L, table, name))
            faults.push_back({kind, *code});
    if (std::optional<double> seconds = table.number("latency", 0, INFINITY))
        faults.push_back({.kind = Kind::Latency, .latency = toTicks(*seconds)});

    std::optional<bool> reruns = table.flag("rerun");
    if (table.push("foreignWrite") == LUA_TFUNCTION)
        faults.push_back(
            {.kind = Kind::ForeignWrite, .rewrite = Ref(L, -1, universe), .forcesRerun = reruns.value_or(false)}
        );
    else if (!lua_isnil(L, -1) || reruns)
        table.refuse("foreignWrite", "a function from the old value to the new");
    if (faults.size() != 1)
        raise(L, format("a fault must be exactly one of {}", kShapes));
    return faults[0];
}

/// Luau finds a mistake in a pattern only when a match gets that far.
bool isWellFormed(std::string_view pattern)
{
    int open = 0;
    for (size_t at = 0; at < pattern.size() && open >= 0; ++at)
    {
        if (pattern[at] == '%')
            at += pattern.substr(at).starts_with("%b") ? 3 : 1;
        else if (pattern[at] == '[')
        {
            at += pattern.substr(at).starts_with("[^") ? 2 : 1;
            do
                at += at < pattern.size() && pattern[at] == '%' ? 2 : 1;
            while (at < pattern.size() && pattern[at] != ']');
        }
        else
            open += (pattern[at] == '(' ? 1 : 0) - (pattern[at] == ')' ? 1 : 0);
        if (at >= pattern.size())
            return false;
    }
    return open == 0;
}

std::string anchored(std::string_view pattern)
{
    bool hasEnd = pattern.ends_with('$') && !pattern.ends_with("%$");
    return format("{}{}{}", pattern.starts_with('^') ? "" : "^", pattern, hasEnd ? "" : "$");
}

bool matchesPattern(lua_State* L, std::string_view text, std::string_view pattern)
{
    lua_rawcheckstack(L, 5);
    Runtime::of(L).environments.pushSimulatedGlobals(L);
    lua_rawgetfield(L, -1, "string");
    lua_rawgetfield(L, -1, "find");
    pushText(L, text);
    pushText(L, pattern);
    lua_call(L, 2, 1);
    bool matches = !lua_isnil(L, -1);
    lua_pop(L, 3);
    return matches;
}

const Method* readMethod(lua_State* L, const TableReader& table)
{
    std::optional<std::string> name = table.text("method");
    if (!name)
        return nullptr;
    if (const auto* found = std::ranges::find(kMethods, *name, &Method::api); found != kMethods.end())
        return found;
    Strings names;
    for (const Method& each : kMethods)
        names.emplace_back(each.name);
    return &kMethods[checkOneOf(L, "the rule has an unknown method", *name, names)];
}

} // namespace

std::string Fault::describe() const
{
    switch (kind)
    {
    case Kind::None:
        return "";
    case Kind::Throttle:
        return "throttle";
    case Kind::Landed:
        return "landed " + code;
    case Kind::Latency:
        return format("latency {} s", toSeconds(latency));
    case Kind::Drop:
        return "drop";
    case Kind::ForeignWrite:
        return "foreign write";
    default:
        return "error " + code;
    }
}

bool Faults::Rule::fits(Service otherService, const Method& otherMethod) const
{
    if ((service && service != otherService) || (method && method != &otherMethod) || !otherMethod.isOf(otherService))
        return false;
    // No script makes that call, so it is hit only when asked for.
    if (otherService == Service::Marketplace && !service && !method)
        return false;
    if (fault.kind == Kind::Drop)
        return otherMethod.name == "publish";
    if (fault.kind == Kind::Landed)
        return otherMethod.writes && (method || otherMethod.name != "read");
    if (fault.kind != Kind::ForeignWrite)
        return true;
    bool hasKey = otherService < Service::Queue && otherMethod.services.starts_with("DO");
    return otherMethod.name == "update" || (method && hasKey && !fault.forcesRerun);
}

void Faults::add(lua_State* L, int index, HeapObject* universe)
{
    TableReader table(L, index, "the rule", {"service", "store", "method", "key", "times", "fault"});
    Rule rule{
        .method = readMethod(L, table),
        .store = table.text("store"),
        .keyPattern = table.text("key"),
        .usesLeft = table.whole("times", 1, INFINITY).value_or(INT64_MAX),
        .fault = readFault(L, table, universe),
        .location = userLineOf(L),
    };
    if (std::optional<std::string> service = table.text("service"))
        rule.service = static_cast<Service>(checkOneOf(
            L, "the rule has an unknown service", *service, Strings(kServiceNames.begin(), kServiceNames.end())
        ));
    if (rule.keyPattern && !isWellFormed(*rule.keyPattern))
        raise(L, format("the rule's key \"{}\" is no valid Luau pattern", *rule.keyPattern));
    if (rule.keyPattern)
        rule.keyPattern = anchored(*rule.keyPattern);

    bool canMatch = false;
    for (size_t service = 0; service < kServiceNames.size(); ++service)
        for (const Method& each : kMethods)
            canMatch |= rule.fits(static_cast<Service>(service), each);
    if (!canMatch)
        raise(
            L,
            format(
                "the rule can never fire: no call has that service and method and can suffer \"{}\"",
                rule.fault.describe()
            )
        );
    rules.push_back(std::move(rule));
}

void Faults::clear()
{
    for (Rule& rule : rules)
        rule.usesLeft = 0;
    std::erase_if(rules, [](const Rule& rule) { return !rule.needsWarning; });
}

Fault Faults::take(lua_State* L, const Target& target)
{
    for (auto rule = rules.begin(); rule != rules.end(); ++rule)
    {
        if (rule->usesLeft == 0 || !rule->fits(target.service, target.method) ||
            (rule->store && rule->store != target.store) ||
            (rule->keyPattern && !matchesPattern(L, target.key, *rule->keyPattern)))
            continue;
        Fault fault = rule->fault;
        rule->needsWarning = false;
        if (--rule->usesLeft == 0)
            rules.erase(rule);
        return fault;
    }
    return {};
}

Strings Faults::takeUnused()
{
    Strings warnings;
    for (Rule& rule : rules)
        if (std::exchange(rule.needsWarning, false))
            warnings.push_back(format(
                "{}: the fault rule \"{}\" never fired, since no call matched it", rule.location, rule.fault.describe()
            ));
    return warnings;
}

} // namespace mohs
