#include "support.h"

#include "vm/arena.h"

#include <cstring>

namespace mohs
{

namespace
{

struct Block
{
    char* start = nullptr;
    std::string contents;

    void resize(Arena& arena, size_t size, char fill)
    {
        start = static_cast<char*>(Arena::reallocate(&arena, start, contents.size(), size));
        size_t kept = std::min(size, contents.size());
        contents.resize(size, fill);
        std::fill(start + kept, start + size, fill);
    }

    [[nodiscard]] bool isIntact() const { return std::string_view(start, contents.size()) == contents; }
};

void churn(Arena& arena, std::vector<Block>& blocks, size_t largest)
{
    for (int step = 0; step < 30; ++step)
    {
        size_t size =
            *rc::gen::weightedOneOf<size_t>({{1, rc::gen::just<size_t>(0)}, {4, rc::gen::inRange<size_t>(0, largest)}});
        blocks[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, blocks.size()))].resize(
            arena, size, static_cast<char>(step)
        );
    }
    RC_ASSERT(std::ranges::all_of(blocks, &Block::isIntact));
}

TEST(Arena, RestoresWhatWasSavedWhateverCameAfter)
{
    checkProperty(
        []
        {
            Arena arena(false);
            arena.restore({}, true);
            std::vector<Block> saved(8);
            churn(arena, saved, 60000);
            std::optional<Arena::Image> image = arena.copy();
            for (bool toSaveAgain : {false, true, false})
            {
                std::vector<Block> later = saved;
                churn(arena, later, 300000);
                RC_ASSERT(image.has_value());
                arena.restore(image.value_or(Arena::Image()), toSaveAgain);
                RC_ASSERT(std::ranges::all_of(saved, &Block::isIntact));
                if (toSaveAgain)
                    image = arena.copy();
            }
        }
    );
}

TEST(Arena, RefusesGrowthPastItsLimit)
{
    Arena arena(false);
    arena.limit = 1000;
    arena.isLimited = true;
    void* block = Arena::reallocate(&arena, nullptr, 0, 1000);
    EXPECT_FALSE(arena.wasExceeded);
    EXPECT_EQ(Arena::reallocate(&arena, block, 1000, 1001), nullptr);
    EXPECT_TRUE(arena.wasExceeded);
}

} // namespace

} // namespace mohs
