#include "sim/host.h"

#include "sim/universe.h"

namespace mohs
{

Object& Host::make(std::string_view className, std::string_view objectName)
{
    return objects.emplace_back(*this, className, objectName);
}

Object& Host::game()
{
    if (!dataModel)
    {
        dataModel = &make("DataModel", "Game");
        describeGame(*dataModel);
    }
    return *dataModel;
}

Object& Host::service(std::string_view className)
{
    if (auto known = services.find(className); known != services.end())
        return *known->second;
    Object& made = make(className, className);
    game().adopt(made);
    return *(services[std::string(className)] = &made);
}

int Host::pushService(lua_State* L)
{
    std::string_view className = checkText(L, 2);
    if (const Class* type = findClass(className); type && !type->isService)
        raise(L, format("'{}' is not a valid Service name", className));
    service(className).push(L);
    return 1;
}

std::vector<const Instance*> Host::childrenToCopy(Object& parent)
{
    // A service learns only now what the project puts in it, so a test that uses no modules needs no tree.
    if (&parent == dataModel || (parent.parent == dataModel && !parent.origin))
    {
        const Instance& top = universe.simulator.place().game();
        auto declared = std::ranges::find(top.children, parent.className, &Instance::className);
        if (&parent == dataModel)
            return top.children;
        if (declared != top.children.end() && &service(parent.className) == &parent)
            bareCopyOf(**declared);
    }
    return parent.origin ? parent.origin->children : std::vector<const Instance*>();
}

Object& Host::bareCopyOf(const Instance& source)
{
    Object*& copy = copies[&source];
    if (copy)
        return *copy;

    bool isService = source.parent && source.parent->className == "DataModel" && source.name == source.className;
    if (source.className == "DataModel")
        copy = &game();
    else
        copy = isService ? &Host::service(source.className) : &make(source.className, source.name);
    copy->copy(source);
    return *copy;
}

Object* Host::copyOf(const Instance& source)
{
    if (auto known = copies.find(&source); known != copies.end() && (known->second->parent || !source.parent))
        return known->second;
    Object* parent = source.parent ? copyOf(*source.parent) : nullptr;
    if (!sees(source) || (source.parent && !parent))
        return nullptr;
    if (parent)
        parent->loadChildren();
    return &bareCopyOf(source);
}

} // namespace mohs
