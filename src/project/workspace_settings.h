#pragma once

#include "project/place_node.h"

namespace mohs
{

/// For a setting of Workspace's that a place has and scripts cannot read. A project gives an item's name or its number.
bool isSetTo(const PlaceNode& workspace, std::string_view setting, std::string_view item, int number);

inline bool defersSignals(const PlaceNode& workspace)
{
    return isSetTo(workspace, "SignalBehavior", "Deferred", 2);
}

} // namespace mohs
