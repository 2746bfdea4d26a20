#include "report/bench_reports.h"

#include "report/html_page.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr std::string_view kStyle = R"(
h2 { margin-top: 2rem; }
svg { width: 100%; font-size: 12px; fill: var(--dim); margin-top: .8rem; }
svg line { stroke: var(--rule); }
svg .median { stroke: var(--ink); stroke-width: 2; }
circle { fill: var(--link); opacity: .4; }
.outlier { fill: var(--bad); }
.interval { fill: var(--link); opacity: .25; }
.slower td:last-child { color: var(--bad); }
.faster td:last-child { color: var(--good); }
)";

constexpr double kPlotLeft = 200;
constexpr double kPlotWidth = 860;
constexpr size_t kRowHeight = 36;
constexpr size_t kMostDots = 200;

/// Every benchmark's samples on one axis from zero. A sample far out is drawn at the edge.
std::string plot(const BenchmarkGroup& group)
{
    double largest = 1;
    for (const Benchmark* benchmark : group.members)
        largest = std::max(largest, std::min(benchmark->shape.max, benchmark->shape.highFence) * 1.1);
    auto across = [&](double nanoseconds) { return kPlotLeft + (kPlotWidth * std::min(nanoseconds / largest, 1.0)); };
    size_t height = group.members.size() * kRowHeight;

    std::string svg = format(R"(<svg viewBox="0 0 1100 {}" role="img" aria-label="Samples">)", height + 20);
    for (double share : {0.0, 0.25, 0.5, 0.75, 1.0})
        svg += format(
            R"(<line x1="{0:.1f}" x2="{0:.1f}" y2="{1}"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
            across(largest * share),
            height,
            height + 15,
            share == 0 ? "0" : durationText(largest * share)
        );
    for (size_t row = 0; row < group.members.size(); ++row)
    {
        const Benchmark& benchmark = *group.members[row];
        const Distribution& shape = benchmark.shape;
        const std::vector<double>& samples = benchmark.timing.samplesNs;
        svg += format(
            R"svg(<g transform="translate(0 {})"><text y="22">{}</text>)svg"
            R"(<rect class="interval" x="{:.1f}" width="{:.1f}" y="3" height="30"/>)",
            row * kRowHeight,
            htmlText(fitWidth(benchmark.name, 28)),
            across(shape.median.low),
            across(shape.median.high) - across(shape.median.low)
        );
        for (size_t i = 0; i < samples.size(); i += 1 + (samples.size() / kMostDots))
            svg += format(
                R"(<circle cx="{:.1f}" cy="{}" r="2.5"{}/>)",
                across(samples[i]),
                7 + (i * 22 / samples.size()),
                samples[i] < shape.lowFence || samples[i] > shape.highFence ? R"( class="outlier")" : ""
            );
        svg += format(
            R"(<line class="median" x1="{0:.1f}" x2="{0:.1f}" y1="3" y2="33"/></g>)", across(shape.median.value)
        );
    }
    return svg + "</svg>\n";
}

std::string tableRow(const Strings& cells, std::string_view tag, const std::optional<Estimate>& change)
{
    std::string row = "<tr>";
    if (change && change->isConfident && (change->low > 1 || change->high < 1))
        row = format(R"(<tr class="{}">)", change->low > 1 ? "slower" : "faster");
    for (const std::string& cell : cells)
        row += format("<{0}>{1}</{0}>", tag, htmlText(cell));
    return row + "</tr>\n";
}

} // namespace

std::string benchmarkPage(const Summary& summary)
{
    std::string page = beginHtmlPage("Benchmarks", kStyle);
    page +=
        "<p class=\"dim\">Time per call. Each dot is a sample, the first at the top, and outliers are red. The line "
        "is the median, and the band its 95% interval.</p>\n";
    if (summary.exitCode() != 0)
        page += "<p><b>This run failed.</b> Its report says why.</p>\n";
    for (const BenchmarkGroup& group : groupBenchmarks(summary.benchmarks))
    {
        page += format("<h2>{}</h2>\n<table>\n", htmlText(group.members[0]->groupTitle()));
        page += tableRow(benchmarkHeadings(summary), "th", std::nullopt);
        for (const Benchmark* benchmark : group.members)
            page += tableRow(benchmarkCells(*benchmark, group, summary), "td", benchmark->change);
        page += "</table>\n" + plot(group);
    }
    return page;
}

} // namespace mohs
