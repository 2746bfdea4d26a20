#include "roblox/child_list.h"

#include "roblox/instance.h"

namespace mohs
{

namespace
{

constexpr size_t kLongestUnindexed = 16;

} // namespace

ChildList::Iterator& ChildList::Iterator::operator++()
{
    at = at->links.next;
    return *this;
}

void ChildList::add(Instance& child)
{
    child.links = {last, nullptr, last ? last->links.rank + 1 : 1};
    Instance*& before = last ? last->links.next : first;
    before = &child;
    last = &child;
    ++count;
    noteName(child);
}

void ChildList::remove(Instance& child)
{
    forgetName(child);
    Links links = std::exchange(child.links, {});
    Instance*& before = links.previous ? links.previous->links.next : first;
    Instance*& after = links.next ? links.next->links.previous : last;
    before = links.next;
    after = links.previous;
    --count;
}

Instance* ChildList::find(std::string_view name) const
{
    if (!byName && count > kLongestUnindexed)
    {
        byName = std::make_unique<StringMap<Namesakes>>();
        for (Instance& child : *this)
            noteName(child);
    }
    if (byName)
    {
        auto found = byName->find(name);
        return found == byName->end() ? nullptr : found->second.first;
    }
    for (Instance& child : *this)
        if (child.name() == name)
            return &child;
    return nullptr;
}

void ChildList::forgetName(const Instance& child)
{
    if (!byName)
        return;
    auto entry = byName->find(child.name());
    Namesakes& namesakes = entry->second;
    if (--namesakes.count == 0)
    {
        byName->erase(entry);
        return;
    }
    while (namesakes.first == &child || namesakes.first->name() != child.name())
        namesakes.first = namesakes.first->links.next;
}

void ChildList::noteName(Instance& child) const
{
    if (!byName)
        return;
    Namesakes& namesakes = (*byName)[child.name()];
    if (namesakes.count++ == 0 || child.links.rank < namesakes.first->links.rank)
        namesakes.first = &child;
}

} // namespace mohs
