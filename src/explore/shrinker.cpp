#include "explore/shrinker.h"

#include <cmath>
#include <numeric>

namespace mohs
{

namespace
{

using ChoiceList = std::vector<Choice>;

/// Less is simpler. Every step lowers it, so shrinking ends.
auto weightOf(const ChoiceList& choices)
{
    std::tuple<size_t, size_t, uint64_t, double> weight{0, choices.size(), 0, 0};
    for (const Choice& choice : choices)
    {
        std::get<0>(weight) += isFault(choice) ? 1 : 0;
        std::get<2>(weight) += choice.point.turn;
        std::get<3>(weight) += std::log1p(static_cast<double>(choice.value));
    }
    return weight;
}

/// As if those turns had never come up, so that the later ones of their subject move forward. Taking out a fault
/// takes out the retry that it caused, and taking out an element moves the next ones up.
ChoiceList without(ChoiceList choices, const Span& span)
{
    auto isFrom = [&](const Choice& choice, uint32_t turn)
    { return choice.point.subject == span.first.subject && choice.point.turn >= turn; };
    uint32_t end = span.first.turn + span.count;
    std::erase_if(
        choices, [&](const Choice& choice) { return isFrom(choice, span.first.turn) && !isFrom(choice, end); }
    );
    for (Choice& choice : choices)
        choice.point.turn -= isFrom(choice, end) ? span.count : 0;
    return choices;
}

class Shrinker
{
public:
    Shrinker(Outcome failing, const Retry& retry, const std::function<bool()>& shouldStop)
        : best(std::move(failing))
        , retry(retry)
        , shouldStop(shouldStop)
    {
    }

    Outcome run()
    {
        do
        {
            hasImproved = false;
            removeRuns([](const Choice& choice) { return isFault(choice); });
            removeSpans();
            removeRuns([](const Choice& choice) { return !isFault(choice); });
            lowerInputs();
        } while (hasImproved);
        return std::move(best);
    }

private:
    bool attempt(const ChoiceList& choices)
    {
        std::optional<Outcome> outcome = shouldStop() || choices == best.choices ? std::nullopt : retry(choices);
        if (!outcome || weightOf(outcome->choices) >= weightOf(best.choices))
            return false;
        best = std::move(*outcome);
        return hasImproved = true;
    }

    /// Tries without all the choices of a kind, then without each half of them, and so on down to each one.
    void removeRuns(bool (*isOfKind)(const Choice&))
    {
        auto count = [&] { return static_cast<size_t>(std::ranges::count_if(best.choices, isOfKind)); };
        for (size_t length = count(); length > 0; length = length == 1 ? 0 : (length + 1) / 2)
        {
            for (size_t start = 0; start < count() && !shouldStop();)
            {
                ChoiceList rest;
                size_t place = 0;
                for (const Choice& choice : best.choices)
                    if (!isOfKind(choice) || place++ - start >= length)
                        rest.push_back(choice);
                start += attempt(rest) ? 0 : length;
            }
        }
    }

    [[nodiscard]] std::vector<Span> spans() const
    {
        std::vector<Span> all = best.spans;
        for (const Choice& choice : best.choices)
            if (isFault(choice))
                all.push_back({choice.point});
        std::ranges::stable_sort(all, std::greater<>(), &Span::count);
        return all;
    }

    void removeSpans()
    {
        std::vector<Span> all = spans();
        for (size_t i = 0; i < all.size() && !shouldStop();)
        {
            if (attempt(without(best.choices, all[i])))
                all = spans();
            else
                ++i;
        }
    }

    void lowerInputs()
    {
        for (size_t i = 0; i < best.choices.size(); ++i)
        {
            ChoicePoint point = best.choices[i].point;
            auto isStillThere = [&]
            {
                return i < best.choices.size() && best.choices[i].point == point &&
                       best.choices[i].what == kInputChoice;
            };
            for (int64_t passing = 0; isStillThere() && best.choices[i].value - passing > 1;)
            {
                ChoiceList lower = best.choices;
                // The very least first, since a failure need not hold for all values above some bound.
                lower[i].value = passing == 0 ? 1 : std::midpoint(passing, lower[i].value);
                passing = attempt(lower) ? passing : lower[i].value;
            }
        }
    }

    Outcome best;
    const Retry& retry;
    const std::function<bool()>& shouldStop;
    bool hasImproved = false;
};

} // namespace

bool isFault(const Choice& choice)
{
    return std::ranges::find(kMishapNames, choice.what) != kMishapNames.end();
}

Outcome shrink(Outcome failing, const Retry& retry, const std::function<bool()>& shouldStop)
{
    return Shrinker(std::move(failing), retry, shouldStop).run();
}

} // namespace mohs
