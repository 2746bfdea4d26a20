#include "project/models/byte_reader.h"

#include <array>

namespace mohs
{

namespace
{

using Axis = std::array<int, 3>;

/// In the order of `Enum.NormalId`.
constexpr std::array<Axis, 6> kDirections = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

} // namespace

void ByteReader::appendRotation(std::vector<double>& numbers)
{
    size_t id = u8();
    if (id == 0)
    {
        appendFloats(numbers, 9);
        return;
    }

    // Any other id stands for quarter turns, by the directions of the right and the up vector.
    size_t first = (id - 1) / 6;
    size_t second = (id - 1) % 6;
    if (first >= kDirections.size() || first % 3 == second % 3)
    {
        fail();
        return;
    }
    const Axis& right = kDirections[first];
    const Axis& up = kDirections[second];
    for (size_t row = 0; row < 3; ++row)
    {
        size_t next = (row + 1) % 3;
        size_t last = (row + 2) % 3;
        for (int entry : {right[row], up[row], (right[next] * up[last]) - (right[last] * up[next])})
            numbers.push_back(entry);
    }
}

} // namespace mohs
