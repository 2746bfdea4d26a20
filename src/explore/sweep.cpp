#include "explore/sweep.h"

#include "platform/system.h"
#include "platform/thread.h"

#include <atomic>

namespace mohs
{

namespace
{

constexpr double kProgressSeconds = 0.1;
constexpr size_t kMaxWarnings = 20;

void absorb(Sweep& whole, Sweep part)
{
    whole.passed += part.passed;
    whole.skipped += part.skipped;
    if (part.skipReason)
        whole.skipReason = std::move(part.skipReason);
    if (whole.warnings.size() < kMaxWarnings)
        appendNew(whole.warnings, part.warnings);
    if (!whole.unusedRules)
        whole.unusedRules = std::move(part.unusedRules);
    else if (part.unusedRules)
        std::erase_if(
            *whole.unusedRules, [&](const std::string& rule) { return !std::ranges::count(*part.unusedRules, rule); }
        );
    if (part.failingSeed && part.failingSeed < whole.failingSeed.value_or(UINT64_MAX))
    {
        whole.failingSeed = part.failingSeed;
        whole.failure = std::move(part.failure);
    }
}

Sweep sweepOf(uint64_t seed, Outcome outcome)
{
    if (!outcome.failures.empty())
        return {.failingSeed = seed, .failure = std::move(outcome)};
    if (outcome.isSkipped)
        return {.skipped = 1, .skipReason = std::move(outcome.skipReason)};
    return {
        .passed = {1, RandomStream::mix(outcome.digest, seed)},
        .warnings = std::move(outcome.warnings),
        .unusedRules = std::move(outcome.unusedRules)
    };
}

} // namespace

Sweep sweepSeeds(Explorer& explorer, const Subject& subject, const SeedRange& range)
{
    uint64_t count = range.last < range.first ? 0 : ((range.last - range.first) / range.step) + 1;
    auto workers =
        static_cast<unsigned>(range.until > 0 ? explorer.workers : std::clamp<uint64_t>(count, 1, explorer.workers));
    std::vector<Sweep> parts(workers);
    // Seeds are taken in order and each is finished, so none below a failing one is missed.
    std::atomic<uint64_t> next = 0;
    std::atomic<bool> hasFailed = false;
    auto work = [&](unsigned worker)
    {
        Sweep part;
        double shownAt = monotonicSeconds();
        while (!hasFailed && !wasInterrupted())
        {
            double now = monotonicSeconds();
            if (next >= count && now >= range.until)
                break;
            uint64_t index = next++;
            if (index >= count && range.until == 0)
                break;
            if (worker == 0 && now - shownAt > kProgressSeconds)
            {
                shownAt = now;
                explorer.onProgress(
                    format("{}: seed {}{}", subject.fullName, index + 1, index < count ? format(" of {}", count) : "")
                );
            }
            uint64_t seed = range.first + (index * range.step);
            absorb(part, sweepOf(seed, explorer.runner(worker).run(subject, {seed})));
            if (part.failingSeed)
                hasFailed = true;
        }
        parts[worker] = std::move(part);
    };
    runInParallel(workers, work);

    Sweep whole;
    for (Sweep& part : parts)
        absorb(whole, std::move(part));
    return whole;
}

} // namespace mohs
