#include "results/timeline.h"

#include "platform/text.h"

#include <array>
#include <utility>

namespace mohs
{

namespace
{

constexpr size_t kShownMoments = 24;
constexpr size_t kMaxCellColumns = 56;

} // namespace

std::string timelineText(const Timeline& timeline)
{
    using Row = std::array<std::string, 6>;
    std::vector<Row> rows = {{"time", "server", "call", "line", "fault", "result"}};
    size_t skipped = timeline.droppedMoments;
    for (size_t i = 0; i < timeline.moments.size(); ++i)
    {
        // The end of the story, and each fault with what follows it at once.
        const Moment& moment = timeline.moments[i];
        bool isNearFault = !moment.fault.empty() || (i > 0 && !timeline.moments[i - 1].fault.empty());
        if (i + kShownMoments < timeline.moments.size() && !(isNearFault && rows.size() < kShownMoments))
        {
            ++skipped;
            continue;
        }
        if (skipped > 0)
            rows.push_back({"", "", format("({} more)", std::exchange(skipped, 0))});
        rows.push_back(
            {format("{:.3f}", moment.seconds), moment.lane, moment.what, moment.location, moment.fault, moment.detail}
        );
    }

    std::array<size_t, 6> widths{};
    for (Row& row : rows)
    {
        for (size_t column = 0; column < row.size(); ++column)
        {
            row[column] = replaceAll(printable(row[column]), "\n", "\\n");
            widths[column] = std::max(widths[column], std::min(displayWidth(row[column]), kMaxCellColumns));
        }
    }
    Strings lines;
    for (const Row& row : rows)
    {
        std::string line(widths[0] - displayWidth(row[0]), ' ');
        for (size_t column = 0; column < row.size(); ++column)
            line.append(row[column])
                .append(2 + (column ? widths[column] - std::min(displayWidth(row[column]), widths[column]) : 0), ' ');
        lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return join(lines, "\n");
}

} // namespace mohs
