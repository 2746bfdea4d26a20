#pragma once

#include "roblox/value.h"

namespace mohs
{

struct Font
{
    std::string family;
    /// Of `Enum.FontWeight`.
    const EnumItem* weight = nullptr;
    /// Of `Enum.FontStyle`.
    const EnumItem* style = nullptr;

    /// For an item of `Enum.Font`. Nothing for `Unknown`, and for one whose family is not documented.
    static std::optional<Font> fromEnum(const EnumItem& item);

    /// The item of `Enum.Font` that stands for this font, which may be `Unknown`.
    [[nodiscard]] const EnumItem& toEnum() const;

    bool operator==(const Font& other) const = default;
};

Datum toDatum(const Font& font);
Font fontOf(const Datum& datum);

} // namespace mohs
