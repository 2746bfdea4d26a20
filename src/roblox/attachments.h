#pragma once

#include "vm/heap.h"

#include <memory>
#include <vector>

namespace mohs
{

/// At most one value of each type, made on first use. It lets a class or a service keep its state to itself. A type
/// that points to `HeapObject`s must have a method `trace(Heap&)` that marks them.
class Attachments
{
public:
    template<typename T>
    T& get()
    {
        if (T* known = find<T>())
            return *known;
        entries.push_back({&kKey<T>, std::make_unique<Holder<T>>()});
        return *find<T>();
    }

    /// Null unless it has been made.
    template<typename T>
    [[nodiscard]] T* find() const
    {
        for (const Entry& entry : entries)
            if (entry.key == &kKey<T>)
                return &static_cast<Holder<T>&>(*entry.holder).value;
        return nullptr;
    }

    void trace(Heap& heap) const
    {
        for (const Entry& entry : entries)
            entry.holder->trace(heap);
    }

private:
    struct AnyHolder
    {
        virtual ~AnyHolder() = default;
        virtual void trace(Heap& heap) = 0;
    };

    template<typename T>
    struct Holder final : AnyHolder
    {
        void trace([[maybe_unused]] Heap& heap) override
        {
            if constexpr (requires { value.trace(heap); })
                value.trace(heap);
        }

        T value{};
    };

    struct Entry
    {
        const char* key;
        std::unique_ptr<AnyHolder> holder;
    };

    template<typename T>
    static constexpr char kKey = 0;

    std::vector<Entry> entries;
};

} // namespace mohs
