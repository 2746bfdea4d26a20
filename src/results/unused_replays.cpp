#include "results/unused_replays.h"

#include "platform/stored_paths.h"

#include <algorithm>
#include <set>

namespace mohs
{

Strings warnOfUnusedReplays(const FileResult& file, const Strings& replays)
{
    // After a failed load, nobody knows which tests there are.
    if (std::ranges::any_of(file.tests, &TestResult::isStage))
        return {};

    std::set<std::string, std::less<>> stems;
    for (const TestResult& test : file.tests)
        if (test.search || test.verdict() != Verdict::Passed)
            stems.insert(replayStemOf(file.source, slugOfTest(file.fullName(test, " "))));

    Strings warnings;
    for (std::string_view replay : replays)
    {
        size_t dotBeforeSeed = replay.rfind('.', replay.size() - kReplayEnding.size() - 1);
        if (!stems.contains(replay.substr(0, dotBeforeSeed + 1)))
            warnings.push_back(format(
                "the replay {} is not tried, since {} has no search of that name; give the test its old name, or "
                "delete the file",
                replay,
                file.source
            ));
    }
    return warnings;
}

} // namespace mohs
