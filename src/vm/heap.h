#pragma once

#include <lua.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace mohs
{

class Arena;
class Heap;

/// A C++ object that Luau's collector owns. It is freed once neither a script nor a live object can reach it, also
/// when it is part of a cycle through Luau values. A userdata reaches it by holding a pointer to it as its first field.
class HeapObject
{
public:
    HeapObject() = default;
    HeapObject(const HeapObject&) = delete;
    HeapObject& operator=(const HeapObject&) = delete;
    /// It must touch neither the VM nor another object, since those may be gone.
    virtual ~HeapObject() = default;

    /// Calls `heap.mark` for each object that this one points to. Its `Ref`s are marked for it.
    virtual void trace(Heap& heap) = 0;
    /// It is about to be freed. Its `Ref`s can still be read, but nothing may be allocated in the VM.
    virtual void onCollected(lua_State* /*L*/) {}

private:
    friend class Heap;

    HeapObject* nextObject = nullptr;
    size_t bytes = 0;
    uint32_t markedInCycle = 0;
    int firstRef = 0;
};

/// A Luau value that C++ keeps. It lasts until it is released or its owner is freed. Copies share the one reference.
class Ref
{
public:
    Ref() = default;
    /// With no owner, it lasts as long as the VM.
    Ref(lua_State* L, int index, HeapObject* owner);

    explicit operator bool() const { return id != LUA_NOREF; }
    /// Returns the value's type.
    int push(lua_State* L) const;
    /// Harmless when it is empty, as it is afterwards.
    void release(lua_State* L);

private:
    friend class Heap;

    int id = LUA_NOREF;
    bool isOwned = false;
};

/// Values that are kept for later, until they are released.
struct KeptValues
{
    Ref list;
    int count = 0;

    /// Those from `first` to the top, which stay on the stack.
    static KeptValues from(lua_State* L, int first, HeapObject* owner);
    void push(lua_State* L) const;
    void release(lua_State* L) const { Ref(list).release(L); }
};

/// The `HeapObject`s of one VM. Their bytes count towards its limit, and hurry its collector as its own do.
class Heap
{
public:
    Heap(lua_State* L, Arena& arena);
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    ~Heap();

    /// Once for each VM.
    static void install(lua_State* L);
    /// Says that each userdata of this tag starts with a pointer to a `HeapObject`, or a null one.
    static void traceUserdata(lua_State* L, int tag);

    /// Before the VM next allocates, the object must be reachable or pinned.
    template<typename T, typename... Arguments>
    T& make(Arguments&&... arguments)
    {
        auto* object = new T(std::forward<Arguments>(arguments)...);
        object->nextObject = std::exchange(firstObject, object);
        ++objectCount;
        charge(*object, sizeof(T));
        return *object;
    }

    /// The object has grown or shrunk by this much.
    void charge(HeapObject& object, ptrdiff_t bytes);

    /// Takes null too.
    void mark(HeapObject* object)
    {
        if (object && std::exchange(object->markedInCycle, cycle) != cycle)
            unvisited.push_back(object);
    }

    [[nodiscard]] size_t size() const { return objectCount; }
    /// The threads among the object's `Ref`s.
    [[nodiscard]] std::vector<lua_State*> threadsOf(lua_State* L, const HeapObject& object) const;

    /// A reference to a value, which `adopt` can give an owner in a VM that has been restored.
    static int idOf(const Ref& ref) { return ref.id; }
    Ref adopt(int id, HeapObject& owner);

    /// Keeps objects alive while C++ code that may run scripts holds the only pointers to them.
    class Pins
    {
    public:
        explicit Pins(Heap& heap, HeapObject* first = nullptr)
            : pinned(heap.pinned)
            , start(pinned.size())
        {
            add(first);
        }
        Pins(const Pins&) = delete;
        Pins& operator=(const Pins&) = delete;
        ~Pins() { pinned.resize(start); }

        void add(HeapObject* object) { pinned.push_back(object); }

    private:
        std::vector<HeapObject*>& pinned;
        size_t start;
    };

private:
    friend class Ref;

    /// Each owner's references are a list, linked by their ids.
    struct Link
    {
        HeapObject* owner = nullptr;
        int previous = 0;
        int next = 0;
    };

    static int onCollection(lua_State* L, lua_EmbedderMark markRef);
    void unlink(int id);
    void sweep();

    lua_State* mainThread;
    Arena& arena;
    HeapObject* firstObject = nullptr;
    size_t objectCount = 0;
    uint32_t cycle = 1;
    bool hasMarkedRoots = false;
    std::vector<HeapObject*> unvisited;
    std::vector<HeapObject*> pinned;
    std::vector<Link> links;
};

} // namespace mohs
