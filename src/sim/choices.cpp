#include "sim/choices.h"

#include "platform/hash.h"

namespace mohs
{

Choices::Choices(uint64_t seed)
    : seed(seed)
    , random{RandomStream::mix(seed, stableHash("choices"))}
{
}

Choices::Choices(uint64_t seed, const std::vector<Choice>& choices)
    : seed(seed)
    , given(std::in_place)
{
    for (const Choice& choice : choices)
        given->emplace(choice.point, choice);
}

ChoicePoint Choices::next(std::string subject)
{
    uint32_t turn = ++turns[subject];
    return {std::move(subject), turn};
}

int64_t Choices::lookUp(const ChoicePoint& point, std::string_view what) const
{
    for (auto [entry, end] = given->equal_range(point); entry != end; ++entry)
        if (entry->second.what == what)
            return entry->second.value;
    return 0;
}

} // namespace mohs
