#pragma once

#include "roblox/value.h"

namespace mohs
{

/// Content that is an object, such as an EditableImage, needs the engine.
struct Content
{
    /// Empty for `Content.none`.
    std::string uri;
};

/// Such as `rbxassetid://123`.
std::string uriOfAsset(double id);

inline Datum toDatum(const Content& content)
{
    return {Type::Content, content.uri};
}

inline Content contentOf(const Datum& datum)
{
    return {datum.bytes};
}

} // namespace mohs
