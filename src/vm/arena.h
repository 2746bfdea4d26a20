#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace mohs
{

/// The memory of one VM. Small blocks come from one region at a fixed address, so a VM that is ready to run can be
/// saved as plain bytes and put back for each file: far cheaper than building and tearing one down.
class Arena
{
public:
    Arena();
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    /// A lua_Alloc whose first argument is the arena.
    static void* reallocate(void* arena, void* block, size_t oldSize, size_t newSize);

    /// Remembers the present contents. Returns false if some live outside the region, and so cannot be restored.
    bool save();
    /// Returns to the saved contents. Every block allocated since is gone.
    void restore();

    /// Allocations that would pass this many bytes in use are refused, and set `wasExceeded`.
    size_t limit = static_cast<size_t>(-1);
    bool wasExceeded = false;

private:
    static constexpr size_t kRegionBytes = size_t{32} << 20;
    static constexpr size_t kLargestSmallBlock = size_t{64} << 10;
    static constexpr size_t kGranule = 1024;

    /// The header of a block from malloc, linked so that `restore` can free it.
    struct alignas(16) Outside
    {
        Outside* previous;
        Outside* next;
    };

    struct State
    {
        size_t taken = 0;
        size_t inUse = 0;
        /// By size in granules. A free block's first word points to the next.
        std::array<void*, (kLargestSmallBlock / kGranule) + 1> freeBlocks{};
    };

    static size_t granules(size_t size) { return (size + kGranule - 1) / kGranule; }
    [[nodiscard]] bool isInRegion(const void* block) const;
    void* resize(void* block, size_t oldSize, size_t newSize);
    void* takeFromRegion(size_t size);
    void* resizeOutside(void* block, size_t size);
    void release(void* block, size_t size);
    void releaseAllOutside();

    char* region;
    State state;
    Outside outside{&outside, &outside};
    State savedState;
    std::vector<char> savedBytes;
};

} // namespace mohs
