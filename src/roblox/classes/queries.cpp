#include "roblox/classes/classes.h"

#include "roblox/missing_member.h"
#include "roblox/needs_engine.h"
#include "roblox/selector.h"
#include "vm/stack.h"

// `Instance:QueryDescendants`. Each part of a selector is one pass over the tree, however they are combined.
namespace mohs
{

namespace
{

using namespace selector;
using Kind = Filter::Kind;

/// Whether each instance of the subtree, by its place there, is in the set.
using Set = std::vector<bool>;

std::optional<double> numberOf(const Literal& literal)
{
    char* end = nullptr;
    double number = std::strtod(literal.text.c_str(), &end);
    bool isNumber =
        !literal.isQuoted && *end == '\0' && literal.text.find_first_not_of("0123456789.-eE") == std::string::npos;
    return isNumber ? std::optional(number) : std::nullopt;
}

bool equals(const Value& value, const Literal& literal, Type type)
{
    if (const auto* text = std::get_if<std::string>(&value))
        return *text == literal.text;
    if (const auto* flag = std::get_if<bool>(&value))
        return !literal.isQuoted && literal.text == (*flag ? "true" : "false");
    const auto* held = std::get_if<double>(&value);
    std::optional<double> wanted = held ? numberOf(literal) : std::nullopt;
    return wanted && *held == (type == Type::Float ? roundedFor(type, *wanted) : *wanted);
}

class Query
{
public:
    Query(lua_State* L, Instance& root)
        : L(L)
        , instances(root.subtree())
        , parents(instances.size())
    {
        for (size_t at = 1; at < instances.size(); ++at)
        {
            if (instances[at]->hasUnknownClass())
                needEngine(L, format("QueryDescendants, within {}", instances[at]->name()));
            size_t parent = at - 1;
            while (instances[parent] != instances[at]->parent())
                parent = parents[parent];
            parents[at] = parent;
        }
    }

    std::vector<Instance*> run(const List& list)
    {
        Set matched = matchesOf(list, Set(instances.size(), true));
        std::vector<Instance*> found;
        for (size_t at = 0; at < instances.size(); ++at)
            if (matched[at])
                found.push_back(instances[at]);
        return found;
    }

private:
    [[nodiscard]] Set below(const Set& from, const Step& step) const
    {
        Set reached(from.size());
        for (size_t at = 1; at < from.size(); ++at)
            reached[at] = from[parents[at]] || (!step.isToChildren && reached[parents[at]]);
        return reached;
    }

    [[nodiscard]] Set above(const Set& from, const Step& step) const
    {
        Set reached(from.size());
        for (size_t at = from.size() - 1; at > 0; --at)
            if (from[at] || (!step.isToChildren && reached[at]))
                reached[parents[at]] = true;
        return reached;
    }

    static void intersect(Set& set, const Set& other)
    {
        for (size_t at = 0; at < set.size(); ++at)
            set[at] = set[at] && other[at];
    }

    static void unite(Set& set, const Set& other)
    {
        for (size_t at = 0; at < set.size(); ++at)
            set[at] = set[at] || other[at];
    }

    /// Those of `candidates` that a chain leads to from the root.
    Set matchesOf(const List& list, const Set& candidates)
    {
        Set matched(instances.size());
        for (const Chain& chain : list)
        {
            Set reached(instances.size());
            reached[0] = true;
            for (const Step& step : chain)
            {
                reached = below(reached, step);
                if (&step == &chain.back())
                    intersect(reached, candidates);
                narrow(reached, step);
            }
            unite(matched, reached);
        }
        return matched;
    }

    /// Those of `candidates` from which a chain leads anywhere.
    Set holdersOf(const List& list, const Set& candidates)
    {
        Set holders(instances.size());
        for (const Chain& chain : list)
        {
            std::vector<Set> reached = {candidates};
            for (const Step& step : chain)
            {
                reached.push_back(below(reached.back(), step));
                narrow(reached.back(), step);
            }
            for (size_t count = chain.size(); count > 0; --count)
                intersect(reached[count - 1], above(reached[count], chain[count - 1]));
            unite(holders, reached[0]);
        }
        return holders;
    }

    /// A filter sees only what has passed those before it, since reading a property may need the engine.
    void narrow(Set& set, const Step& step)
    {
        for (const Filter& filter : step.filters)
        {
            if (filter.kind == Kind::Has)
                set = holdersOf(filter.inner, set);
            else if (filter.kind == Kind::Not)
            {
                Set others = matchesOf(filter.inner, set);
                others.flip();
                intersect(set, others);
            }
            else
                for (size_t at = 0; at < set.size(); ++at)
                    set[at] = set[at] && passes(*instances[at], filter);
        }
    }

    bool passes(Instance& instance, const Filter& filter)
    {
        switch (filter.kind)
        {
        case Kind::Class:
            return instance.isA(filter.name);
        case Kind::Tag:
            return instance.hasTag(filter.name);
        case Kind::Name:
            return instance.name() == filter.name;
        case Kind::Attribute:
            return hasAttribute(instance, filter);
        default:
            return filter.value && hasProperty(instance, filter.name, *filter.value);
        }
    }

    static bool hasAttribute(Instance& instance, const Filter& filter)
    {
        const auto& attributes = instance.labels().attributes;
        auto found = attributes.find(filter.name);
        return found != attributes.end() && (!filter.value || equals(found->second, *filter.value, Type::Double));
    }

    bool hasProperty(Instance& instance, std::string_view name, const Literal& literal)
    {
        const Slot* property = instance.type.find(name);
        if (!property || property->member->kind != Member::Kind::Property)
            return false;
        Type type = property->member->type;
        if (type < Type::Bool || type > Type::String)
            needEngine(
                L, format("QueryDescendants by {}, which is no boolean, number or string", nameOfMember(instance, name))
            );
        return equals(instance.get(L, *property), literal, type);
    }

    lua_State* L;
    /// The root, and then each instance after its parent.
    std::vector<Instance*> instances;
    std::vector<size_t> parents;
};

int queryDescendants(lua_State* L)
{
    Instance& root = Instance::self(L);
    std::string_view text = checkText(L, 2);
    Result<List> list = parse(text);
    if (!list)
        raise(L, format("\"{}\" is not a valid selector: {}", shortened(text, 200), list.error().message));
    return give(L, Query(L, root).run(*list));
}

} // namespace

void addQueries(Behaviours& all)
{
    all.push_back({.className = "Instance", .methods = {{"QueryDescendants", queryDescendants}}});
}

} // namespace mohs
