#include "roblox/relatives.h"

#include "roblox/world.h"

namespace mohs
{

Instance* holderOfClass(const Instance& instance, std::string_view className)
{
    Instance* above = instance.parent();
    while (above && !above->isA(className))
        above = above->parent();
    return above;
}

Instance* childOfClass(Instance& parent, std::string_view className)
{
    for (Instance& child : parent.children())
        if (child.isA(className))
            return &child;
    return nullptr;
}

std::vector<Instance*> pinnedChildren(Heap::Pins& pins, Instance& parent)
{
    std::vector<Instance*> children;
    for (Instance& child : parent.children())
        pins.add(children.emplace_back(&child));
    return children;
}

Instance& addChild(Instance& parent, std::string_view className, std::string_view name)
{
    Instance& child = parent.world.make(parent.world.classes[className], std::string(name));
    child.placeUnder(parent);
    return child;
}

} // namespace mohs
