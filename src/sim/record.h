#pragma once

#include "vm/heap.h"
#include "vm/stack.h"

namespace mohs
{

/// Builds a handle that a test holds: a userdata with fixed fields, which keeps its universe alive. Fields whose names
/// start with two underscores are hidden from scripts.
class Record
{
public:
    struct Type
    {
        /// What `typeof` gives.
        const char* name;
        std::vector<luaL_Reg> methods;
        /// Pushes a field that is found only when asked for, or returns false.
        bool (*pushOther)(lua_State* L, void* self, const char* name) = nullptr;
    };

    /// Pushes it. `self` is what `selfOf` gives back.
    Record(lua_State* L, const Type& type, HeapObject& universe, void* self);

    /// Null unless the value at `index` is a record of this type.
    static void* selfAt(lua_State* L, int index, const Type& type);

    /// For the record that a method was called on.
    template<typename T>
    static T& selfOf(lua_State* L, const Type& type)
    {
        void* self = selfAt(L, 1, type);
        if (!self)
            raiseMissingColon(L);
        return *static_cast<T*>(self);
    }

    Record& set(const char* name, const Json& value);
    /// Takes the value from the top of the stack.
    Record& take(const char* name);

private:
    lua_State* L;
    int index;
};

} // namespace mohs
