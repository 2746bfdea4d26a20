#include "results/diff.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr size_t kContextLines = 3;
constexpr size_t kMaxShownLines = 100;
constexpr size_t kMaxIndentLevels = 40;

/// Row d holds, for each diagonal reachable with d edits, how many lines of `before` the furthest path has used.
class Myers
{
public:
    Myers(const Strings& before, const Strings& after)
        : before(before)
        , after(after)
    {
    }

    std::vector<DiffLine> run(size_t maxEdits)
    {
        Point best;
        for (ptrdiff_t edits = 0; edits <= static_cast<ptrdiff_t>(maxEdits); ++edits)
        {
            rows.emplace_back();
            for (ptrdiff_t diagonal = -edits; diagonal <= edits; diagonal += 2)
            {
                Point point = slide(entry(edits, diagonal));
                rows.back().push_back(point.x);
                if (point.x > std::ssize(before) || point.y() > std::ssize(after))
                    continue;
                if (point.x + point.y() >= best.x + best.y())
                    best = point;
                if (point.x == std::ssize(before) && point.y() == std::ssize(after))
                    return script(point);
            }
        }
        return script(best);
    }

private:
    struct Point
    {
        ptrdiff_t edits = 0;
        ptrdiff_t diagonal = 0;
        ptrdiff_t x = 0;
        bool byAdding = false;

        [[nodiscard]] ptrdiff_t y() const { return x - diagonal; }
    };

    static const std::string& at(const Strings& lines, ptrdiff_t index) { return lines[static_cast<size_t>(index)]; }

    [[nodiscard]] ptrdiff_t furthest(ptrdiff_t edits, ptrdiff_t diagonal) const
    {
        return rows[static_cast<size_t>(edits)][static_cast<size_t>((diagonal + edits) / 2)];
    }

    /// Where the path stands just after its last edit.
    [[nodiscard]] Point entry(ptrdiff_t edits, ptrdiff_t diagonal) const
    {
        if (edits == 0)
            return {};
        bool adds = diagonal == -edits ||
                    (diagonal != edits && furthest(edits - 1, diagonal - 1) < furthest(edits - 1, diagonal + 1));
        return {
            edits, diagonal, adds ? furthest(edits - 1, diagonal + 1) : furthest(edits - 1, diagonal - 1) + 1, adds
        };
    }

    [[nodiscard]] Point slide(Point point) const
    {
        while (point.x < std::ssize(before) && point.y() < std::ssize(after) &&
               at(before, point.x) == at(after, point.y()))
            ++point.x;
        return point;
    }

    [[nodiscard]] std::vector<DiffLine> script(const Point& end) const
    {
        std::vector<DiffLine> lines;
        ptrdiff_t diagonal = end.diagonal;
        for (ptrdiff_t edits = end.edits; edits >= 0; --edits)
        {
            Point start = entry(edits, diagonal);
            for (ptrdiff_t x = furthest(edits, diagonal); x > start.x; --x)
                lines.push_back({DiffLine::Same, at(before, x - 1)});
            if (edits > 0 && start.byAdding)
                lines.push_back({DiffLine::Added, at(after, start.y() - 1)});
            else if (edits > 0)
                lines.push_back({DiffLine::Removed, at(before, start.x - 1)});
            diagonal += start.byAdding ? 1 : -1;
        }
        std::ranges::reverse(lines);

        for (ptrdiff_t x = end.x, y = end.y(); x < std::ssize(before) || y < std::ssize(after); ++x, ++y)
        {
            bool same = x < std::ssize(before) && y < std::ssize(after) && at(before, x) == at(after, y);
            if (x < std::ssize(before))
                lines.push_back({same ? DiffLine::Same : DiffLine::Removed, at(before, x)});
            if (y < std::ssize(after) && !same)
                lines.push_back({DiffLine::Added, at(after, y)});
        }
        return lines;
    }

    const Strings& before;
    const Strings& after;
    std::vector<std::vector<ptrdiff_t>> rows;
};

std::vector<DiffLine> keepNearChanges(std::vector<DiffLine> lines)
{
    std::vector<bool> kept(lines.size());
    for (size_t i = 0; i < lines.size(); ++i)
        if (lines[i].kind != DiffLine::Same)
            for (size_t near = i - std::min(i, kContextLines); near <= i + kContextLines && near < lines.size(); ++near)
                kept[near] = true;

    std::vector<DiffLine> shown;
    for (size_t i = 0; i < lines.size();)
    {
        if (shown.size() >= kMaxShownLines)
        {
            shown.push_back({DiffLine::Gap, format("... {}", counted(lines.size() - i, "more line"))});
            break;
        }

        size_t end = i;
        while (end < lines.size() && !kept[end])
            ++end;
        if (end - i > 1)
            shown.push_back({DiffLine::Gap, format("... {}", counted(end - i, "equal line"))});
        else
            shown.push_back(std::move(lines[i]));
        i = std::max(end, i + 1);
    }
    return shown;
}

} // namespace

std::vector<DiffLine> diffLines(const Strings& before, const Strings& after, size_t maxEdits)
{
    return Myers(before, after).run(maxEdits);
}

Strings layOutValue(std::string_view value)
{
    Strings lines(1);
    size_t depth = 0;
    bool inString = false;
    auto breakLine = [&] { lines.emplace_back(std::min(depth, kMaxIndentLevels) * 2, ' '); };

    for (size_t at = 0; at < value.size(); ++at)
    {
        std::string_view pair = value.substr(at, 2);
        bool isStructure = !inString && (pair == "{ " || pair == ", " || pair == " }");
        if (isStructure && (depth > 0 || pair == "{ "))
        {
            // A comma after the last field too, so that appending a field changes one line.
            lines.back() += pair == "{ " ? '{' : ',';
            depth += pair == "{ " ? 1 : 0;
            depth -= pair == " }" ? 1 : 0;
            breakLine();
            lines.back() += pair == " }" ? "}" : "";
            ++at;
        }
        else if (inString && pair.starts_with('\\'))
        {
            lines.back() += pair == "\\\n" ? "\\n" : pair;
            if (pair == "\\\n")
                breakLine();
            ++at;
        }
        else
        {
            inString = inString != (value[at] == '"');
            lines.back() += value[at];
        }
    }
    return lines;
}

std::vector<DiffLine> diffValues(std::string_view expected, std::string_view received)
{
    return keepNearChanges(diffLines(layOutValue(expected), layOutValue(received)));
}

std::string diffText(const std::vector<DiffLine>& lines)
{
    std::string text;
    for (const DiffLine& line : lines)
    {
        text += text.empty() ? "" : "\n";
        text += " -+ "[line.kind];
        text.append(" ").append(line.text);
    }
    return text;
}

} // namespace mohs
