#include "vm/heap.h"

#include "platform/check.h"
#include "vm/arena.h"
#include "vm/luau_internals.h"
#include "vm/runtime.h"

namespace mohs
{

Ref::Ref(lua_State* L, int index, HeapObject* owner)
{
    if (owner && !lua_isnil(L, index))
        *this = Runtime::of(L).heap.adopt(lua_weakref(L, index), *owner);
    else
        id = lua_ref(L, index);
}

int Ref::push(lua_State* L) const
{
    if (!isOwned)
        return lua_getref(L, id);
    int type = lua_getweakref(L, id);
    MOHS_ASSERT(type != LUA_TNIL, "a value was collected while its owner was in use");
    return type;
}

void Ref::release(lua_State* L)
{
    if (isOwned)
        Runtime::of(L).heap.unlink(id);
    else
        lua_unref(L, id);
    *this = {};
}

KeptValues KeptValues::from(lua_State* L, int first, HeapObject* owner)
{
    KeptValues kept{.count = lua_gettop(L) - first + 1};
    if (kept.count == 0)
        return kept;

    lua_rawcheckstack(L, 2);
    lua_createtable(L, kept.count, 0);
    for (int i = 0; i < kept.count; ++i)
    {
        lua_pushvalue(L, first + i);
        lua_rawseti(L, -2, i + 1);
    }
    kept.list = Ref(L, -1, owner);
    lua_pop(L, 1);
    return kept;
}

void KeptValues::push(lua_State* L) const
{
    if (count == 0)
        return;
    lua_rawcheckstack(L, count + 1);
    list.push(L);
    int table = lua_gettop(L);
    for (int i = 1; i <= count; ++i)
        lua_rawgeti(L, table, i);
    lua_remove(L, table);
}

Heap::Heap(lua_State* L, Arena& arena)
    : mainThread(L)
    , arena(arena)
{
}

Heap::~Heap()
{
    while (firstObject)
        delete std::exchange(firstObject, firstObject->nextObject);
}

void Heap::install(lua_State* L)
{
    lua_setembeddergc(L, onCollection);
    // A thread holds the realm that it runs in.
    internals::onThreadMarked(
        [](lua_State* thread)
        {
            if (ThreadData::of(thread).realmId != 0)
                Runtime::of(thread).heap.mark(Realm::ofThread(thread).owner);
        }
    );
}

void Heap::traceUserdata(lua_State* L, int tag)
{
    lua_setuserdatamark(
        L, tag, [](lua_State* state, void* bytes) { Runtime::of(state).heap.mark(*static_cast<HeapObject**>(bytes)); }
    );
}

void Heap::charge(HeapObject& object, ptrdiff_t bytes)
{
    object.bytes += static_cast<size_t>(bytes);
    internals::countAsAllocated(mainThread, bytes);
    arena.charge(bytes);
}

Ref Heap::adopt(int id, HeapObject& owner)
{
    auto at = static_cast<size_t>(id);
    if (at >= links.size())
        links.resize(at + 1);
    links[at] = {&owner, 0, owner.firstRef};
    links[static_cast<size_t>(owner.firstRef)].previous = id;
    owner.firstRef = id;

    Ref ref;
    ref.id = id;
    ref.isOwned = true;
    return ref;
}

void Heap::unlink(int id)
{
    Link link = std::exchange(links[static_cast<size_t>(id)], {});
    MOHS_ASSERT(link.owner, "a reference was released twice");
    int& pointingHere =
        link.owner->firstRef == id ? link.owner->firstRef : links[static_cast<size_t>(link.previous)].next;
    pointingHere = link.next;
    links[static_cast<size_t>(link.next)].previous = link.previous;
    lua_weakunref(mainThread, id);
}

std::vector<lua_State*> Heap::threadsOf(lua_State* L, const HeapObject& object) const
{
    std::vector<lua_State*> threads;
    for (int id = object.firstRef; id != 0; id = links[static_cast<size_t>(id)].next)
        if (lua_State* thread = internals::threadOfWeakRef(L, id))
            threads.push_back(thread);
    return threads;
}

/// Luau calls this with no `markRef` as a cycle starts, and then at the end of its marking until it returns zero.
/// All tracing is done there, in one go, so that changing a pointer needs no barrier.
int Heap::onCollection(lua_State* L, lua_EmbedderMark markRef)
{
    Runtime& runtime = Runtime::of(L);
    Heap& self = runtime.heap;
    if (!markRef)
    {
        ++self.cycle;
        self.unvisited.clear();
        self.hasMarkedRoots = false;
        return 0;
    }

    if (!std::exchange(self.hasMarkedRoots, true))
    {
        runtime.markRoots();
        for (HeapObject* object : self.pinned)
            self.mark(object);
    }
    if (self.unvisited.empty())
    {
        self.sweep();
        return 0;
    }

    while (!self.unvisited.empty())
    {
        HeapObject& object = *self.unvisited.back();
        self.unvisited.pop_back();
        object.trace(self);
        for (int id = object.firstRef; id != 0; id = self.links[static_cast<size_t>(id)].next)
            markRef(L, id);
    }
    return 1;
}

void Heap::sweep()
{
    HeapObject* garbage = nullptr;
    for (HeapObject** at = &firstObject; *at;)
    {
        HeapObject* object = *at;
        if (object->markedInCycle == cycle)
        {
            at = &object->nextObject;
            continue;
        }
        object->onCollected(mainThread);
        *at = std::exchange(object->nextObject, garbage);
        garbage = object;
    }

    while (garbage)
    {
        while (garbage->firstRef != 0)
            unlink(garbage->firstRef);
        charge(*garbage, -static_cast<ptrdiff_t>(garbage->bytes));
        --objectCount;
        delete std::exchange(garbage, garbage->nextObject);
    }
}

} // namespace mohs
