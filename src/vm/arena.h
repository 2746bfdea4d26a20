#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace mohs
{

/// The memory of one VM. Small blocks come from one region at a fixed address, so a VM that is ready to run can be
/// saved as plain bytes and put back for each file: far cheaper than building and tearing one down.
class Arena
{
    static constexpr size_t kLargestSmallBlock = size_t{64} << 10;
    static constexpr size_t kGranule = 1024;

    struct State
    {
        size_t taken = 0;
        size_t inUse = 0;
        /// The least that was in use since the last call of `onPressure`.
        size_t lowWater = 0;
        /// By size in granules. A free block's first word points to the next.
        std::array<void*, (kLargestSmallBlock / kGranule) + 1> freeBlocks{};
    };

public:
    /// The contents at one moment.
    struct Image
    {
        State state;
        /// The parts of the region that had been written, as offset and length, and their bytes end to end.
        std::vector<std::pair<size_t, size_t>> ranges;
        std::vector<char> bytes;
    };

    /// Luau orders a table of objects by the low 32 bits of their addresses. `isDeterministic` makes those the same in
    /// every run, with a region that is aligned to 4 GiB and large enough for all small blocks.
    explicit Arena(bool isDeterministic);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    /// A lua_Alloc whose first argument is the arena.
    static void* reallocate(void* arena, void* block, size_t oldSize, size_t newSize);

    [[nodiscard]] bool hasRegion() const { return region != nullptr; }

    /// Nothing if the contents cannot be restored, as when some lie outside the region.
    std::optional<Image> copy();
    /// Every block allocated since the copy is gone. The next copy is far smaller if `willCopy` announces it.
    void restore(const Image& image, bool willCopy);

    /// Counts bytes that C++ keeps for the VM, until the next `restore`. They are never refused, but can set
    /// `wasExceeded`.
    void charge(ptrdiff_t bytes);

    /// While `isLimited`, allocations that would put more bytes than this in use are refused, and set `wasExceeded`.
    size_t limit = static_cast<size_t>(-1);
    bool isLimited = false;
    bool wasExceeded = false;
    /// Called each time half of the room that was left under the limit has been taken.
    std::function<void()> onPressure;

private:
    static constexpr size_t kRegionBytes = size_t{32} << 20;
    static constexpr size_t kDeterministicRegionBytes = size_t{1} << 30;
    static constexpr size_t kCommitBytes = size_t{2} << 20;

    /// The header of a block from malloc, linked so that `restore` can free it.
    struct alignas(16) Outside
    {
        Outside* previous;
        Outside* next;
    };

    static size_t granules(size_t size) { return (size + kGranule - 1) / kGranule; }
    [[nodiscard]] bool isInRegion(const void* block) const;
    bool admit(size_t growth);
    void* resize(void* block, size_t oldSize, size_t newSize);
    void* takeFromRegion(size_t size);
    void* resizeOutside(void* block, size_t size);
    void release(void* block, size_t size);
    void releaseAllOutside();

    size_t regionBytes;
    size_t committedBytes = 0;
    char* region;
    State state;
    Outside outside{&outside, &outside};
    /// Memory that holds nothing is marked so, for the next copy to leave out.
    bool marksUnused = false;
};

} // namespace mohs
