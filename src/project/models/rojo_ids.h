#pragma once

#include "project/place_node.h"

#include <array>
#include <mutex>

namespace mohs
{

/// An attribute with this before a property's name holds the id of the instance that the property refers to.
constexpr std::string_view kRojoTargetPrefix = "Rojo_Target_";

/// Finds instances by the ids that a Rojo project gives them. Safe from any thread.
class RojoIds
{
public:
    /// Null when nothing under `game`, which must always be the same, has that id.
    const PlaceNode* find(const PlaceNode& game, std::string_view id);

private:
    struct Index
    {
        std::once_flag made;
        StringMap<const PlaceNode*> instances;
    };

    /// The first leaves Roblox's own files unread, since they are large and seldom have ids.
    std::array<Index, 2> indexes;
};

} // namespace mohs
