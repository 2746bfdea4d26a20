#pragma once

#include <cmath>
#include <cstdint>

namespace mohs
{

/// PCG32, with the constants of Luau's `math.random`, so that its state can stand in for that one's.
struct RandomStream
{
    uint64_t state = 0;

    static RandomStream seeded(uint64_t seed)
    {
        RandomStream stream;
        stream.next32();
        stream.state += seed;
        stream.next32();
        return stream;
    }

    uint32_t next32()
    {
        uint64_t old = state;
        state = (old * 6364136223846793005ULL) + 105;
        auto mixed = static_cast<uint32_t>(((old >> 18) ^ old) >> 27);
        auto rotation = static_cast<uint32_t>(old >> 59);
        return (mixed >> rotation) | (mixed << (-rotation & 31));
    }

    uint64_t next64()
    {
        uint64_t low = next32();
        return low | (uint64_t{next32()} << 32);
    }

    /// From 0 up to but not including 1.
    double unit() { return std::ldexp(static_cast<double>(next64() >> 11), -53); }

    uint64_t below(uint64_t bound) { return bound <= UINT32_MAX ? (bound * next32()) >> 32 : next64() % bound; }
};

} // namespace mohs
