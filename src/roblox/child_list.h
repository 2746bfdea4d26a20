#pragma once

#include "platform/text.h"

#include <memory>

namespace mohs
{

class Instance;

/// An instance's children, in the order that they were added. Adding, removing and finding one take constant time.
class ChildList
{
public:
    /// What each instance holds, as one of its parent's children.
    struct Links
    {
        Instance* previous = nullptr;
        Instance* next = nullptr;
        /// Rises along the list. Zero while it is in none.
        uint64_t rank = 0;
    };

    class Iterator
    {
    public:
        explicit Iterator(Instance* at)
            : at(at)
        {
        }

        Instance& operator*() const { return *at; }
        Iterator& operator++();
        bool operator==(const Iterator& other) const = default;

    private:
        Instance* at;
    };

    [[nodiscard]] Iterator begin() const { return Iterator(first); }
    [[nodiscard]] static Iterator end() { return Iterator(nullptr); }
    [[nodiscard]] size_t size() const { return count; }

    void add(Instance& child);
    void remove(Instance& child);
    /// The first of this name, or null.
    [[nodiscard]] Instance* find(std::string_view name) const;

    // A child's name may change only between these two.
    void forgetName(const Instance& child);
    void noteName(Instance& child) const;

private:
    struct Namesakes
    {
        Instance* first = nullptr;
        size_t count = 0;
    };

    Instance* first = nullptr;
    Instance* last = nullptr;
    size_t count = 0;
    /// Made when a long list is first searched.
    mutable std::unique_ptr<StringMap<Namesakes>> byName;
};

} // namespace mohs
