#pragma once

#include "project/models/model.h"

namespace mohs
{

/// The property under which a file holds all of an instance's attributes.
constexpr std::string_view kAttributesProperty = "AttributesSerialize";

struct SavedAttributes
{
    std::vector<std::pair<std::string_view, SavedValue>> values;
    /// The last has an unknown type, and so an unknown length, which hides those after it.
    bool hasOthers = false;
};

/// Nothing when the bytes are damaged. The result points into them.
std::optional<SavedAttributes> readAttributes(std::string_view bytes);

} // namespace mohs
