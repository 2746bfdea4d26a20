#pragma once

#include "vm/runtime.h"

// Userdata that stand for a `HeapObject`, and hold nothing but a pointer to it.
namespace mohs
{

/// Pops the metatable of this tag's userdata.
inline void finishHeapType(lua_State* L, int tag)
{
    lua_setreadonly(L, -1, true);
    lua_setuserdatametatable(L, tag);
    Heap::traceUserdata(L, tag);
}

/// Null for any other value.
inline HeapObject* heapObjectAt(lua_State* L, int index, int tag)
{
    auto* box = static_cast<HeapObject**>(lua_touserdatatagged(L, index, tag));
    return box ? *box : nullptr;
}

/// Pushes the object's one userdata, which `userdata` keeps.
inline void pushHeapObject(lua_State* L, HeapObject& object, Ref& userdata, int tag)
{
    if (userdata)
    {
        userdata.push(L);
        return;
    }
    Heap::Pins pins(Runtime::of(L).heap, &object);
    *static_cast<HeapObject**>(lua_newuserdatataggedwithmetatable(L, sizeof(HeapObject*), tag)) = &object;
    userdata = Ref(L, -1, &object);
}

} // namespace mohs
