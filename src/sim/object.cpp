#include "sim/object.h"

#include "sim/universe.h"
#include "vm/roblox/roblox.h"

#include <cmath>

namespace mohs
{

namespace
{

/// Walking a tree takes native stack.
constexpr size_t kMaxTreeDepth = 1000;

size_t depthOf(const Instance* instance)
{
    size_t depth = 0;
    for (; instance; instance = instance->parent)
        ++depth;
    return depth;
}

size_t heightOf(const Instance& instance)
{
    size_t below = 0;
    for (const Instance* child : instance.children)
        below = std::max(below, heightOf(*child));
    return below + 1;
}

bool has(const std::vector<std::string_view>& names, std::string_view name)
{
    return std::ranges::find(names, name) != names.end();
}

} // namespace

Object::Object(Host& host, std::string_view className, std::string_view name)
    : host(host)
    , type(findClass(className))
{
    this->className = className;
    this->name = name;
    if (type)
        properties = type->settable;
}

Object* Object::at(lua_State* L, int index)
{
    return static_cast<Object*>(from(toInstance(L, index)));
}

Object& Object::self(lua_State* L, std::string_view className)
{
    Object* object = at(L, 1);
    if (!object || !object->isA(className))
        raiseMissingColon(L);
    return *object;
}

bool Object::isA(std::string_view other) const
{
    return other == className || (type ? *type : instanceClass()).isA(other);
}

void Object::push(lua_State* L) const
{
    pushInstance(L, this);
}

bool Object::pushMember(lua_State* L, std::string_view member)
{
    for (const Class* each : {type, &instanceClass()})
    {
        if (!each)
            continue;
        host.universe.simulator.pushMethods(L, *each);
        lua_pushvalue(L, 2);
        if (lua_rawget(L, -2) != LUA_TNIL || (each->pushProperty && each->pushProperty(L, *this, member)))
            return true;
        if (has(each->signals, member))
            return signal(member).push(L), true;
        if (has(each->callbacks, member))
            raise(L, format("{} is a callback member of {}; you can only set the callback value", member, className));
        lua_pop(L, 2);
    }
    if (const Json& value = properties[member]; !value.isNull() && !value.object() && !value.array())
        return pushJson(L, value), true;

    if (member != "Name" && member != "Parent")
        loadChildren();
    return false;
}

bool Object::assign(lua_State* L, std::string_view member)
{
    if (member == "Name")
        rename(L, checkText(L, 3));
    else if (member == "Parent")
    {
        Object* newParent = at(L, 3);
        if (!lua_isnil(L, 3) && (!newParent || &newParent->host != &host))
            raise(L, format("the Parent of {} must be nil or an instance of {}", name, host.name));
        if (isDestroyed || (newParent && newParent->isWithin(*this)))
            raise(L, format("the Parent of {} is locked, or would be within it", name));
        setParent(L, newParent);
    }
    else if (type && has(type->callbacks, member))
    {
        luaL_argexpected(L, lua_isfunction(L, 3) || lua_isnil(L, 3), 3, "function");
        int& ref = callbacks.try_emplace(std::string(member), LUA_NOREF).first->second;
        lua_unref(L, std::exchange(ref, lua_isnil(L, 3) ? LUA_NOREF : lua_ref(L, 3)));
        if (onCallbackSet)
            onCallbackSet(L);
    }
    else if (type && std::ranges::count(type->settable, member, &Json::Object::value_type::first))
    {
        Json value = checkPlainValue(L, 3);
        if (className == "IntValue" || className == "NumberValue")
            value = className == "IntValue" ? std::round(luaL_checknumber(L, 3)) : luaL_checknumber(L, 3);
        else if (className == "StringValue")
            value = std::string(checkText(L, 3));
        else if (value.value.index() != properties[member].value.index())
            raise(L, format("{}.{} cannot be a {}", className, member, luaL_typename(L, 3)));
        setProperty(L, member, value);
    }
    else
        return false;
    return true;
}

bool Object::pushCallback(lua_State* L, std::string_view callbackName) const
{
    auto found = callbacks.find(callbackName);
    return found != callbacks.end() && found->second != LUA_NOREF && lua_getref(L, found->second);
}

void Object::copy(const Instance& source)
{
    origin = &source;
    content = source.content == Content::Opaque ? Content::Opaque : Content::None;
    missingPath = source.missingPath;
    attributes = source.attributes;
    for (const auto& [property, value] : source.properties.members())
        properties.set(property, value);
    if (source.content == Content::Text)
        properties.set("Value", readTextValue(source));
    if (original())
        original()->copies.push_back(this);
}

void Object::loadChildren()
{
    if (std::exchange(hasChildren, true))
        return;
    for (const Instance* source : host.childrenToCopy(*this))
        if (Object& child = host.bareCopyOf(*source); !child.parent)
            adopt(child);
}

void Object::adopt(Object& child)
{
    RojoBuilder::adopt(*this, child);
}

void Object::leaveParent()
{
    if (Object* old = parentObject())
    {
        auto sameName = std::ranges::equal_range(old->children, name, {}, &Instance::name);
        old->children.erase(std::ranges::find(sameName, this));
    }
    parent = nullptr;
}

void Object::setParent(lua_State* L, Object* newParent)
{
    Object* old = parentObject();
    // A client that has rearranged its copies may be unable to follow its server.
    if (old == newParent || (newParent && newParent->isWithin(*this)))
        return;
    if (newParent && depthOf(newParent) + heightOf(*this) > kMaxTreeDepth)
        raise(L, format("instances cannot nest more than {} deep", kMaxTreeDepth));
    if (newParent)
        newParent->loadChildren();
    leaveParent();
    if (newParent)
        newParent->adopt(*this);

    lua_rawcheckstack(L, 4);
    if (old)
    {
        push(L);
        old->fire(L, "ChildRemoved", 1);
    }
    announceAncestry(L, *this, newParent);
    announceChange(L, "Parent");
    if (newParent)
    {
        push(L);
        newParent->fire(L, "ChildAdded", 1);
        newParent->wakeWaiters(L, *this);
    }

    // A handler may have moved it again, so clients take its place as it now is.
    if (parent)
        std::erase_if(parentObject()->copies, [](const Object* copy) { return copy->host.isDead; });
    for (size_t i = 0; parent && i < parentObject()->copies.size(); ++i)
        if (Object& holder = *parentObject()->copies[i];
            holder.hasChildren && !holder.host.isDead && holder.host.sees(*this))
            holder.host.bareCopyOf(*this).setParent(L, &holder);
    for (Object* copy : std::vector(copies))
        if (!copy->host.isDead && copy->parent && copy->parentObject()->origin != parent)
            copy->setParent(L, nullptr);
}

void Object::announceAncestry(lua_State* L, const Object& moved, const Object* newParent)
{
    moved.push(L);
    pushInstance(L, newParent);
    fire(L, "AncestryChanged", 2);
    for (const Instance* child : std::vector(children))
        static_cast<Object*>(from(child))->announceAncestry(L, moved, newParent);
}

void Object::wakeWaiters(lua_State* L, const Object& child)
{
    for (const auto& waiter : std::exchange(waiters, {}))
    {
        if (waiter->wakeup.thread && waiter->childName != child.name)
            waiters.push_back(waiter);
        else if (waiter->wakeup.thread)
        {
            child.push(L);
            waiter->wakeup.arguments = KeptValues::from(L, lua_gettop(L));
            lua_pop(L, 1);
            host.wakeExactlyAfter(std::exchange(waiter->wakeup, {}), 0, false);
        }
    }
}

void Object::waitForChild(lua_State* L, std::string_view childName, std::optional<double> seconds)
{
    auto waiter = std::make_shared<Waiter>(Waiter{std::string(childName), Scheduler::holdRunning(L)});
    waiters.push_back(waiter);
    auto giveUp = [this, waiter](lua_State* /*L*/)
    {
        if (waiter->wakeup.thread)
            host.wakeExactlyAfter(std::exchange(waiter->wakeup, {}), 0, false);
    };
    host.universe.touch();
    if (seconds)
        host.universe.clock.after(toTicks(*seconds), &host, giveUp);
}

void Object::withCopies(const std::function<void(Object&)>& action)
{
    action(*this);
    std::erase_if(copies, [](const Object* copy) { return copy->host.isDead; });
    for (Object* copy : std::vector(copies))
        action(*copy);
}

void Object::rename(lua_State* L, std::string_view newName)
{
    withCopies(
        [&](Object& each)
        {
            Object* holder = each.parentObject();
            each.leaveParent();
            each.name = newName;
            if (holder)
                holder->adopt(each);
            each.announceChange(L, "Name");
            if (holder)
                holder->wakeWaiters(L, each);
        }
    );
}

void Object::setProperty(lua_State* L, std::string_view property, const Json& value)
{
    if (properties[property] == value)
        return;
    withCopies(
        [&](Object& each)
        {
            each.properties.set(property, value);
            each.announceChange(L, property);
        }
    );
}

void Object::announceChange(lua_State* L, std::string_view property)
{
    if (signals.empty())
        return;
    if (!isA("ValueBase") || property == "Value")
    {
        isA("ValueBase") ? pushJson(L, properties["Value"]) : pushText(L, property);
        fire(L, "Changed", 1);
    }
    fire(L, format("property {}", property), 0);
}

void Object::setAttribute(lua_State* L, std::string_view attribute, const Json& value)
{
    if (attributes[attribute] == value)
        return;
    withCopies(
        [&](Object& each)
        {
            each.attributes.set(attribute, value);
            pushText(L, attribute);
            each.fire(L, "AttributeChanged", 1);
            each.fire(L, format("attribute {}", attribute), 0);
        }
    );
}

void Object::destroy(lua_State* L)
{
    if (std::exchange(isDestroyed, true))
        return;
    fire(L, "Destroying", 0);
    setParent(L, nullptr);
    for (const Instance* child : std::vector(children))
        static_cast<Object*>(from(child))->destroy(L);
    for (auto& [signalName, each] : signals)
        each.disconnectAll(L);
}

Signal& Object::signal(std::string_view signalName)
{
    auto found = signals.find(signalName);
    Signal& made = found != signals.end() ? found->second : signals[std::string(signalName)];
    made.realm = &host;
    return made;
}

bool Object::hasListeners(std::string_view signalName) const
{
    auto found = signals.find(signalName);
    return found != signals.end() && found->second.hasListeners();
}

void Object::fire(lua_State* L, std::string_view signalName, int argumentCount)
{
    if (auto found = signals.find(signalName); found != signals.end())
        found->second.fire(L, argumentCount);
    else
        lua_pop(L, argumentCount);
}

} // namespace mohs
