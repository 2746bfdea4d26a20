#include "results/timeline.h"

#include "platform/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace mohs
{

namespace
{

constexpr size_t kShownMoments = 24;
constexpr size_t kMaxCellColumns = 56;

using Row = std::array<std::string, 6>;

/// A moment, and those after it that only repeat it.
struct Streak
{
    const Moment* first;
    const Moment* last;
    size_t count = 1;
};

/// A loop that polls or retries would otherwise push the write that matters out of sight.
std::vector<Streak> foldRepeats(const std::vector<Moment>& moments)
{
    std::vector<Streak> streaks;
    // Nothing has changed since the streak at this index began.
    ptrdiff_t steadyFrom = 0;
    for (const Moment& moment : moments)
    {
        auto isRepeated = [&](const Streak& streak)
        {
            const Moment& earlier = *streak.first;
            return earlier.lane == moment.lane && earlier.what == moment.what && earlier.location == moment.location &&
                   earlier.detail == moment.detail;
        };
        bool isChange = moment.isWrite || !moment.fault.empty() || moment.detail.empty();
        auto same = isChange ? streaks.end() : std::find_if(streaks.begin() + steadyFrom, streaks.end(), isRepeated);
        if (same == streaks.end())
            streaks.push_back({&moment, &moment});
        else
            *same = {same->first, &moment, same->count + 1};
        if (isChange)
            steadyFrom = std::ssize(streaks);
    }
    return streaks;
}

/// Where a location is too wide, its files lose all but their nearest folder.
std::string briefLocation(const std::string& location)
{
    if (displayWidth(location) <= kMaxCellColumns)
        return location;
    Strings words;
    for (std::string_view word : split(location, ' '))
    {
        std::vector<std::string_view> parts = split(word, '/');
        words.push_back(
            parts.size() > 2 ? format("…/{}/{}", parts[parts.size() - 2], parts.back()) : std::string(word)
        );
    }
    return join(words, " ");
}

Row rowOf(const Streak& streak)
{
    const Moment& moment = *streak.first;
    std::string repeats = streak.count > 1 ? format("{} times until {:.3f}: ", streak.count, streak.last->seconds) : "";
    return {
        format("{:.3f}", moment.seconds),
        moment.lane,
        moment.what,
        briefLocation(moment.location),
        moment.fault,
        repeats + moment.detail
    };
}

std::string tableOf(std::vector<Row> rows)
{
    std::array<size_t, 6> widths{};
    for (Row& row : rows)
    {
        for (size_t column = 0; column < row.size(); ++column)
        {
            std::string text = oneLine(row[column]);
            row[column] = column + 1 < row.size() ? shortened(text, kMaxCellColumns) : text;
            widths[column] = std::max(widths[column], displayWidth(row[column]));
        }
    }
    Strings lines;
    for (const Row& row : rows)
    {
        std::string line(widths[0] - displayWidth(row[0]), ' ');
        for (size_t column = 0; column < row.size(); ++column)
            line.append(row[column]).append(2 + (column ? widths[column] - displayWidth(row[column]) : 0), ' ');
        lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return join(lines, "\n");
}

} // namespace

std::string timelineText(const Timeline& timeline)
{
    std::vector<Streak> streaks = foldRepeats(timeline.moments);
    std::vector<Row> rows = {{"time", "server", "call", "line", "fault", "result"}};
    size_t skipped = timeline.droppedMoments;
    for (size_t i = 0; i < streaks.size(); ++i)
    {
        // The end of the story, and each fault with what follows it at once.
        bool isNearFault = !streaks[i].first->fault.empty() || (i > 0 && !streaks[i - 1].first->fault.empty());
        if (i + kShownMoments < streaks.size() && !(isNearFault && rows.size() < kShownMoments))
        {
            skipped += streaks[i].count;
            continue;
        }
        if (skipped > 0)
            rows.push_back({"", "", format("({} more)", std::exchange(skipped, 0))});
        rows.push_back(rowOf(streaks[i]));
    }
    return tableOf(std::move(rows));
}

} // namespace mohs
