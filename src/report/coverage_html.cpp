#include "report/coverage_reports.h"

#include "report/html_page.h"
#include "report/markup.h"

#include <utility>

namespace mohs
{

namespace
{

/// A file's section shows while the address points at it or into it. The browser lays out no other, so a page of
/// thousands of files still opens at once.
constexpr std::string_view kStyle = R"(
section { display: none; }
section:target, section:has(:target) { display: block; }
body:has(:target) #files { display: none; }
section { scroll-margin-top: 10rem; }
.bar { display: inline-block; width: 7rem; height: .5rem; border-radius: .25rem; margin-right: .6rem;
  background: linear-gradient(90deg, var(--good) var(--part), var(--bad) 0); }
.code { font: 13px/1.45 ui-monospace, monospace; counter-reset: line; tab-size: 4; overflow-x: auto;
  border: 1px solid var(--rule); border-radius: 6px; }
.code div { white-space: pre; width: max-content; min-width: 100%; scroll-margin-top: 6rem; }
.code div::before { counter-increment: line; content: counter(line); }
.code div::before, .code i { display: inline-block; width: 5ch; text-align: right; color: var(--dim); user-select: none; }
.code i { width: 9ch; margin-right: 2ch; font-style: normal; }
.hit { background: var(--good-tint); }
.miss { background: var(--bad-tint); }
.miss i { color: var(--bad); font-weight: bold; }
)";

std::string tallyCells(const Tally& lines, const Tally& functions)
{
    return format(
        "<td><span class=bar style=\"--part:{0}\"></span><td>{0}<td class=dim>{1}/{2}<td>{3}<td class=dim>{4}/{5}\n",
        lines.percentText(),
        lines.covered,
        lines.total,
        functions.percentText(),
        functions.covered,
        functions.total
    );
}

void appendSource(std::string& html, size_t id, const FileCoverage& file, const std::vector<std::string_view>& lines)
{
    html += "<div class=code>";
    for (size_t number = 1; number <= lines.size(); ++number)
    {
        int64_t hits = number < file.lines.size() ? file.lines[number] : FileCoverage::kNoCode;
        if (hits == FileCoverage::kNoCode)
            html += "<div><i></i>";
        else
            html += hits > 0 ? format("<div class=hit><i>{}×</i>", hits)
                             : format("<div class=miss id=f{}-{}><i>0×</i>", id, number);
        appendEscaped(html, lines[number - 1], MarkupPlace::Text);
        html += "</div>";
    }
    html += lines.empty() ? "<div>The source is empty, or could not be read.</div></div>" : "</div>";
}

void appendSection(std::string& html, size_t id, const std::string& path, const FileCoverage& file, Sources& sources)
{
    html += format("<section id=f{}><h2><a href=\"#\">All files</a> › {}</h2>", id, htmlText(path));
    html +=
        format("<p>{} of lines, {} of functions.", file.lineTally().percentText(), file.functionTally().percentText());
    std::string_view separator = " Missed: ";
    for (auto [first, last] : file.missedRanges())
        html += format(
            "{}<a href=\"#f{}-{}\">{}</a>",
            std::exchange(separator, ", "),
            id,
            first,
            first == last ? std::to_string(first) : format("{}–{}", first, last)
        );
    html += "</p>";
    appendSource(html, id, file, sources.lines(path));
    html += "</section>\n";
}

} // namespace

std::string coverageHtml(const Coverage& coverage, Sources& sources)
{
    std::string html = beginHtmlPage("Coverage", kStyle);
    html += "<div id=files><table><tr><th>File<th colspan=3>Lines<th colspan=2>Functions\n<tr><td><b>All files</b>";
    html += tallyCells(coverage.lineTally(), coverage.functionTally());
    size_t id = 0;
    for (const auto& [path, file] : coverage.files)
        html += format(
            "<tr><td><a href=\"#f{}\">{}</a>{}",
            id++,
            htmlText(path),
            tallyCells(file.lineTally(), file.functionTally())
        );
    html += "</table>";
    if (!coverage.unloaded.empty())
        html += format("<p class=dim>Never loaded, and not counted: {}</p>", htmlText(join(coverage.unloaded, ", ")));
    html += "</div>\n";

    id = 0;
    for (const auto& [path, file] : coverage.files)
        appendSection(html, id++, path, file, sources);
    return html + "</html>\n";
}

} // namespace mohs
