#include "roblox/reflection.h"

#include <algorithm>

namespace mohs
{

namespace
{

template<class Row, class Key>
const Row* findSorted(std::span<const Row> rows, Key key, Key Row::* field)
{
    auto found = std::ranges::lower_bound(rows, key, {}, field);
    return found != rows.end() && (*found).*field == key ? &*found : nullptr;
}

} // namespace

const EnumItem* Enum::find(std::string_view itemName) const
{
    if (auto item = std::ranges::find(items, itemName, &EnumItem::name); item != items.end())
        return &*item;
    const FormerName* former = findSorted(formerNames, itemName, &FormerName::name);
    return former ? find(former->value) : nullptr;
}

const EnumItem* Enum::find(int value) const
{
    return findSorted(items, value, &EnumItem::value);
}

const Member* ClassInfo::findMember(std::string_view memberName) const
{
    const Member* own = findSorted(members, memberName, &Member::name);
    return own || !base ? own : base->findMember(memberName);
}

const Default* ClassInfo::findDefault(std::string_view property) const
{
    const Default* own = findSorted(defaults, property, &Default::property);
    return own || !base ? own : base->findDefault(property);
}

const ClassInfo* findClassInfo(std::string_view name)
{
    return findSorted(allClasses(), name, &ClassInfo::name);
}

const Enum* findEnum(std::string_view name)
{
    return findSorted(allEnums(), name, &Enum::name);
}

} // namespace mohs
