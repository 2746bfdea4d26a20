#pragma once

#include "sim/class.h"

namespace mohs
{

/// Builds a userdata with fixed members, such as a DataStoreKeyInfo. It lies wholly in the VM, which collects it.
/// Fields whose names start with two underscores are hidden from scripts.
class Record
{
public:
    /// Pushes it. `self` is what `selfOf` gives back.
    Record(lua_State* L, const Class& type, void* self = nullptr);
    /// The one at `index`, which must be of this class.
    static Record at(lua_State* L, int index, const Class& type);
    /// The one that a method was called on, of any class.
    static Record called(lua_State* L);
    /// Null for any other value.
    static const Class* classAt(lua_State* L, int index);

    /// For the record that a method was called on.
    template<typename T>
    static T& selfOf(lua_State* L, const Class& type)
    {
        return *static_cast<T*>(at(L, 1, type).self());
    }

    Record& set(const char* name, const Json& value);
    /// Takes the value from the top of the stack.
    Record& take(const char* name);
    /// Returns its type.
    int push(const char* name) const;
    [[nodiscard]] std::string text(const char* name) const;
    [[nodiscard]] bool flag(const char* name) const;
    [[nodiscard]] const Class& type() const;
    [[nodiscard]] void* self() const;

private:
    Record(lua_State* L, int index);

    lua_State* L;
    int index;
};

} // namespace mohs
