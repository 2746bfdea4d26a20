#pragma once

#include "roblox/class.h"

namespace mohs
{

/// Something that has happened to one of a server's instances, on its way to a client's copy.
struct Change
{
    enum class Kind : uint8_t
    {
        Property,
        Attribute,
        Tag,
        Name,
        Parent,
        Event,
    };

    Kind kind;
    /// The new value, or an event's arguments.
    std::vector<Value> values;
    /// Of the attribute, the tag or the event.
    std::string name;
    const Slot* property = nullptr;
};

} // namespace mohs
