#pragma once

#include <algorithm>
#include <array>
#include <string_view>

// The names that Roblox gives every instance.
namespace mohs
{

/// The project's tree has none of these, and a child of such a name does not stand in for one.
constexpr std::array kEngineOnlyMembers = {
    "Archivable",
    "AddTag",
    "ClearAllChildren",
    "Clone",
    "GetActor",
    "GetAttributeChangedSignal",
    "GetDebugId",
    "GetPropertyChangedSignal",
    "GetTags",
    "HasTag",
    "QueryDescendants",
    "Remove",
    "RemoveTag",
    "SetAttribute",
    "AncestryChanged",
    "AttributeChanged",
    "Changed",
    "ChildAdded",
    "ChildRemoved",
    "DescendantAdded",
    "DescendantRemoving",
    "Destroying",
};

/// Where we lack one of these, the script has made no mistake, and needs the engine.
inline bool isMemberOfEveryInstance(std::string_view name)
{
    constexpr std::array kOthers = {
        "Parent",
        "FindFirstAncestor",
        "FindFirstAncestorOfClass",
        "FindFirstAncestorWhichIsA",
        "FindFirstChild",
        "FindFirstChildOfClass",
        "FindFirstChildWhichIsA",
        "FindFirstDescendant",
        "GetAttribute",
        "GetAttributes",
        "GetChildren",
        "GetDescendants",
        "GetFullName",
        "IsAncestorOf",
        "IsDescendantOf",
        "WaitForChild",
        "Capabilities",
        "Sandboxed",
        "GetStyled",
        "GetStyledPropertyChangedSignal",
        "StyledPropertiesChanged",
        "IsPropertyModified",
        "ResetPropertyToDefault",
        "archivable",
        "changed",
        "childAdded",
        "children",
        "className",
        "clone",
        "destroy",
        "findFirstChild",
        "getChildren",
        "isA",
        "isDescendantOf",
        "remove",
    };
    return std::ranges::count(kEngineOnlyMembers, name) + std::ranges::count(kOthers, name) > 0;
}

} // namespace mohs
