#include "vm/arena.h"

#include "platform/native.h"
#include "platform/system.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

// Under ASan, all of the region that no block holds is poisoned.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

// NOLINTBEGIN(cppcoreguidelines-no-malloc): this is an allocator
namespace mohs
{

namespace
{

/// Luau takes memory a page at a time and leaves most of each page untouched. Such memory is filled with this word,
/// which no run of real data this long consists of, so that `copy` can tell and `restore` has far less to write.
constexpr uint64_t kUntouched = 0xA7C3E1905B6D28F4;
constexpr size_t kSaveUnit = 256;

void markUntouched(void* block, size_t size)
{
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    std::fill_n(static_cast<uint64_t*>(block), size / sizeof(kUntouched), kUntouched);
}

bool isUntouched(const char* unit)
{
    return std::memcmp(unit, &kUntouched, sizeof(kUntouched)) == 0 &&
           std::memcmp(unit, unit + sizeof(kUntouched), kSaveUnit - sizeof(kUntouched)) == 0;
}

} // namespace

Arena::Arena(bool isDeterministic)
    : regionBytes(isDeterministic ? kDeterministicRegionBytes : kRegionBytes)
    , region(static_cast<char*>(isDeterministic ? reserveAlignedMemory(regionBytes) : reserveMemory(regionBytes)))
{
}

Arena::~Arena()
{
    releaseAllOutside();
    ASAN_UNPOISON_MEMORY_REGION(region, committedBytes);
    if (region)
        releaseMemory(region, regionBytes);
}

void* Arena::reallocate(void* arena, void* block, size_t oldSize, size_t newSize)
{
    auto& self = *static_cast<Arena*>(arena);
    if (newSize > oldSize && self.isLimited && !self.admit(newSize - oldSize))
    {
        self.wasExceeded = true;
        return nullptr;
    }

    void* result = nullptr;
    if (newSize > 0)
        result = self.resize(block, oldSize, newSize);
    else if (block)
        self.release(block, oldSize);

    if (result || newSize == 0)
        self.state.inUse += newSize - oldSize;
    else
        self.wasExceeded = true;
    return result;
}

bool Arena::admit(size_t growth)
{
    size_t wanted = state.inUse + growth;
    if (wanted > limit)
        return false;

    state.lowWater = std::min(state.lowWater, state.inUse);
    if (wanted - state.lowWater > std::max((limit - state.lowWater) / 2, limit / 64) && onPressure)
    {
        state.lowWater = wanted;
        onPressure();
    }
    return true;
}

bool Arena::isInRegion(const void* block) const
{
    return region && reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(region) < regionBytes;
}

void* Arena::resize(void* block, size_t oldSize, size_t newSize)
{
    if (block && !isInRegion(block))
        return resizeOutside(block, newSize);
    if (block && granules(oldSize) == granules(newSize))
    {
        ASAN_POISON_MEMORY_REGION(block, oldSize);
        ASAN_UNPOISON_MEMORY_REGION(block, newSize);
        return block;
    }

    void* moved = takeFromRegion(newSize);
    moved = moved ? moved : resizeOutside(nullptr, newSize);
    if (moved && block)
    {
        std::memcpy(moved, block, std::min(oldSize, newSize));
        release(block, oldSize);
    }
    return moved;
}

void* Arena::takeFromRegion(size_t size)
{
    if (size > kLargestSmallBlock || !region)
        return nullptr;
    if (void*& first = state.freeBlocks[granules(size)]; first)
    {
        ASAN_UNPOISON_MEMORY_REGION(first, std::max(size, sizeof(void*)));
        return std::exchange(first, *static_cast<void**>(first));
    }

    size_t rounded = granules(size) * kGranule;
    if (state.taken + rounded > committedBytes)
    {
        // A heap that is just past its start may well stop there, and a large one will not.
        bool isSureToFill = committedBytes == 0 || committedBytes >= 4 * kCommitBytes;
        if (committedBytes == regionBytes || !commitMemory(region + committedBytes, kCommitBytes, isSureToFill))
            return nullptr;
        ASAN_POISON_MEMORY_REGION(region + committedBytes, kCommitBytes);
        committedBytes += kCommitBytes;
    }
    char* block = region + state.taken;
    state.taken += rounded;
    if (marksUnused)
        markUntouched(block, rounded);
    ASAN_POISON_MEMORY_REGION(block, rounded);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void* Arena::resizeOutside(void* block, size_t size)
{
    Outside* old = block ? static_cast<Outside*>(block) - 1 : nullptr;
    auto* header = static_cast<Outside*>(std::realloc(old, sizeof(Outside) + size));
    if (!header)
        return nullptr;
    if (!block)
        *header = {&outside, outside.next};
    header->previous->next = header;
    header->next->previous = header;
    return header + 1;
}

void Arena::release(void* block, size_t size)
{
    if (isInRegion(block))
    {
        if (marksUnused)
            markUntouched(block, granules(size) * kGranule);
        ASAN_UNPOISON_MEMORY_REGION(block, sizeof(void*));
        *static_cast<void**>(block) = std::exchange(state.freeBlocks[granules(size)], block);
        ASAN_POISON_MEMORY_REGION(block, granules(size) * kGranule);
        return;
    }
    Outside* header = static_cast<Outside*>(block) - 1;
    header->previous->next = header->next;
    header->next->previous = header->previous;
    std::free(header);
}

void Arena::releaseAllOutside()
{
    for (Outside* header = outside.next; header != &outside;)
        std::free(std::exchange(header, header->next));
    outside = {&outside, &outside};
}

std::optional<Arena::Image> Arena::copy()
{
    marksUnused = false;
    if (outside.next != &outside)
        return std::nullopt;

    ASAN_UNPOISON_MEMORY_REGION(region, state.taken);
    Image image{state};
    size_t size = 0;
    for (size_t offset = 0; offset < state.taken; offset += kSaveUnit)
    {
        if (isUntouched(region + offset))
            continue;
        if (image.ranges.empty() || image.ranges.back().first + image.ranges.back().second != offset)
            image.ranges.emplace_back(offset, 0);
        image.ranges.back().second += kSaveUnit;
        size += kSaveUnit;
    }
    image.bytes.reserve(size);
    for (auto [offset, length] : image.ranges)
        image.bytes.insert(image.bytes.end(), region + offset, region + offset + length);
    return image;
}

void Arena::charge(ptrdiff_t bytes)
{
    if (bytes > 0 && isLimited && !admit(static_cast<size_t>(bytes)))
        wasExceeded = true;
    state.inUse += static_cast<size_t>(bytes);
}

void Arena::restore(const Image& image, bool willCopy)
{
    ASAN_POISON_MEMORY_REGION(region, state.taken);
    ASAN_UNPOISON_MEMORY_REGION(region, image.state.taken);
    marksUnused = willCopy;
    if (willCopy)
        markUntouched(region, image.state.taken);
    releaseAllOutside();
    state = image.state;
    wasExceeded = false;
    const char* bytes = image.bytes.data();
    for (auto [offset, length] : image.ranges)
        std::memcpy(region + offset, std::exchange(bytes, bytes + length), length);
}

} // namespace mohs
// NOLINTEND(cppcoreguidelines-no-malloc)
