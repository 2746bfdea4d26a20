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

    /// A number that looks random, and depends on these two alone.
    static uint64_t mix(uint64_t first, uint64_t second)
    {
        uint64_t bits = first + ((second + 1) * 0x9E3779B97F4A7C15);
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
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
