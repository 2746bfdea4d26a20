#pragma once

#include "platform/text.h"
#include "vm/random_stream.h"

#include <algorithm>
#include <map>

namespace mohs
{

/// The `turn`th time, from 1, that something such as "A UpdateAsync Players/42" came up. A choice is tied to this, and
/// not to its place among all choices, so it keeps its meaning while others are taken away.
struct ChoicePoint
{
    std::string subject;
    uint32_t turn = 0;

    auto operator<=>(const ChoicePoint& other) const = default;
};

/// One departure from the plain course of things, which has no faults, fixed delays and a fixed order.
struct Choice
{
    ChoicePoint point;
    /// Such as "landed" or "delay 2".
    std::string what;
    /// Never zero, which is the plain log.
    int64_t value = 0;

    auto operator<=>(const Choice& other) const = default;
};

/// All that chance decides in one run: drawn from a seed, or given, as when a failure is shrunk or replayed.
class Choices
{
public:
    explicit Choices(uint64_t seed);
    Choices(uint64_t seed, const std::vector<Choice>& given);

    ChoicePoint next(std::string subject);

    /// `draw` takes `random`, and returns zero for the plain log. A given value is kept within 0 and `most`.
    template<typename Draw>
    int64_t decide(const ChoicePoint& point, std::string_view what, int64_t most, const Draw& draw)
    {
        int64_t value = given ? lookUp(point, what) : static_cast<int64_t>(draw(random));
        value = std::clamp<int64_t>(value, 0, most);
        if (value != 0 && keepsRecord)
            made.push_back({point, std::string(what), value});
        return value;
    }

    const uint64_t seed;
    bool keepsRecord = false;
    /// In the order that they came up.
    std::vector<Choice> made;

private:
    [[nodiscard]] int64_t lookUp(const ChoicePoint& point, std::string_view what) const;

    RandomStream random;
    StringMap<uint32_t> turns;
    std::optional<std::multimap<ChoicePoint, Choice>> given;
};

} // namespace mohs
