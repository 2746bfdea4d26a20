#pragma once

#include "roblox/instance.h"

// An instance's children and ancestors, for the code of classes.
namespace mohs
{

/// The nearest of this class that holds the instance, or null.
Instance* holderOfClass(const Instance& instance, std::string_view className);
Instance* childOfClass(Instance& parent, std::string_view className);
/// The children, pinned, for code that moves them.
std::vector<Instance*> pinnedChildren(Heap::Pins& pins, Instance& parent);
/// Makes one, without telling scripts.
Instance& addChild(Instance& parent, std::string_view className, std::string_view name);

} // namespace mohs
