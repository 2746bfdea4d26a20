#pragma once

#include "roblox/type.h"

#include <span>
#include <string_view>

// Roblox's classes and enums. tools/reflect/ writes the tables when Mohs is built. They are constants, so a run
// that never looks at them pays nothing.
namespace mohs
{

struct Enum;

struct EnumItem
{
    std::string_view name;
    int value;
    const Enum* type;
};

/// A name that an item once had, and still answers to.
struct FormerName
{
    std::string_view name;
    int value;
};

struct Enum
{
    std::string_view name;
    /// By rising value.
    std::span<const EnumItem> items;
    /// Sorted by name.
    std::span<const FormerName> formerNames;

    /// Null when there is none.
    [[nodiscard]] const EnumItem* find(std::string_view itemName) const;
    [[nodiscard]] const EnumItem* find(int value) const;
};

/// A member that a script can name.
struct Member
{
    enum class Kind : uint8_t
    {
        Property,
        Method,
        Event,
        Callback,
    };

    std::string_view name;
    Kind kind;
    /// For an older spelling, such as `findFirstChild`, the name of the member that it stands for.
    std::string_view aliasOf;

    // Of a property.
    Type type = Type::Unknown;
    /// The enum's name, or the class that an Instance must be, where that is known.
    std::string_view typeName;
    bool isReadOnly = false;
    /// A place file holds it, so the engine does not work it out.
    bool isSaved = false;
    /// The newer property that a place file holds in its stead, as `ImageContent` for `Image`.
    std::string_view savedAs;
    /// What a place file calls it, if that is a name that no script can use, as `size` for `Size`.
    std::string_view savedName;
};

/// A property's first value.
struct Default
{
    std::string_view property;
    std::span<const double> numbers;
    std::string_view text;
};

struct ClassInfo
{
    std::string_view name;
    /// Null for `Object`.
    const ClassInfo* base;
    bool isService;
    bool isCreatable;
    /// Those that it adds to its base's, sorted by name.
    std::span<const Member> members;
    /// Sorted by property. Those that it lacks are its base's.
    std::span<const Default> defaults;

    // These look in its bases too. Null when there is none.
    [[nodiscard]] const Member* findMember(std::string_view memberName) const;
    [[nodiscard]] const Default* findDefault(std::string_view property) const;
};

/// Sorted by name.
std::span<const ClassInfo> allClasses();
std::span<const Enum> allEnums();

/// Null when Roblox has none of this name.
const ClassInfo* findClassInfo(std::string_view name);
const Enum* findEnum(std::string_view name);

} // namespace mohs
