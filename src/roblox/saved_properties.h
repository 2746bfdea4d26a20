#pragma once

#include "project/models/model.h"
#include "roblox/class.h"

#include <atomic>

namespace mohs
{

/// What is stored for a value that only the engine knows, such as one that a file gives in an unknown form.
inline Value unknownValue()
{
    return Datum{Type::Unknown};
}

Value valueOfSavedAttribute(const SavedValue& saved);

/// The property that a file means by this name, which may be one that no script can use, as `size`. Null if none.
const Slot* findSavedProperty(const Class& type, std::string_view name);

/// The properties that a model file gives the instances of one class, as scripts know them. A value is made when it is
/// first asked for, and then serves every world of every worker.
class SavedProperties
{
public:
    /// For a node that has a `table`.
    static const SavedProperties& of(const PlaceNode& node, const Catalogue& classes);

    SavedProperties(const SavedTable& table, const Class& type);

    /// Null when the file gives none, and for a reference. It lasts as long as the file.
    [[nodiscard]] const Value* find(const Member& property, size_t row) const;

    /// The properties that hold an instance, which each world has its own of.
    std::vector<std::pair<const Member*, const SavedColumn*>> references;
    // Null when the file has none.
    const SavedColumn* attributes = nullptr;
    const SavedColumn* tags = nullptr;
    const Member* archivable = nullptr;

    /// Turns a value that the file has for another property into one for this.
    using Convert = SavedValue (*)(SavedValue saved);

private:
    struct Source
    {
        const SavedColumn* column;
        /// The property itself, or a view of it.
        const Slot* slot;
        Convert convert = nullptr;
    };

    /// Frees the values that it holds.
    struct Rows : std::vector<std::atomic<const Value*>>
    {
        using vector::vector;
        ~Rows();
    };

    struct Property
    {
        const Slot* slot = nullptr;
        /// The best first.
        std::vector<Source> sources;
        std::once_flag rowsMade;
        std::unique_ptr<Rows> rows;
    };

    void add(const Slot& property, Source source);
    void addMigrations(const SavedTable& table, const Class& type);
    [[nodiscard]] static std::optional<Value> make(const Property& property, size_t row);

    size_t rowCount;
    std::unordered_map<const Member*, std::unique_ptr<Property>> properties;
};

} // namespace mohs
