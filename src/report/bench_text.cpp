#include "report/bench_reports.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

constexpr size_t kBins = 10;

std::string sparkline(const Benchmark& benchmark)
{
    constexpr std::array<std::string_view, 9> kBars = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const Distribution& shape = benchmark.shape;
    std::vector<size_t> counts = histogram(
        benchmark.timing.samplesNs, std::max(shape.min, shape.lowFence), std::min(shape.max, shape.highFence), kBins
    );
    size_t most = std::ranges::max(counts);
    std::string line;
    for (size_t count : counts)
        line += kBars[((count * 8) + most - 1) / most];
    return line;
}

} // namespace

Strings benchmarkHeadings(const Summary& summary)
{
    Strings headings = {"Benchmark", "Median", "95% interval", "Spread", "Outliers", "Allocated", "Ratio"};
    if (!summary.comparedWith.empty())
        headings.push_back("Against " + summary.comparedWith);
    return headings;
}

Strings benchmarkCells(const Benchmark& benchmark, const BenchmarkGroup& group, const Summary& summary)
{
    const Estimate& median = benchmark.shape.median;
    Strings cells = {
        benchmark.name,
        durationText(median.value),
        median.isConfident ? format("{} to {}", durationText(median.low), durationText(median.high))
                           : "too few samples",
        durationText(benchmark.shape.spread),
        format("{}/{}", benchmark.shape.outliers, benchmark.timing.samplesNs.size()),
        benchmark.timing.bytesPerCall ? format("{:.0f} B", *benchmark.timing.bytesPerCall) : "-",
        format("{:.2f}×", group.ratioOf(benchmark)),
    };
    if (!summary.comparedWith.empty())
        cells.push_back(benchmark.change ? changeText(*benchmark.change) : "not there");
    return cells;
}

std::string benchmarkTable(const Summary& summary, const Palette& palette)
{
    std::string text;
    for (const BenchmarkGroup& group : groupBenchmarks(summary.benchmarks))
    {
        std::vector<Strings> rows = {benchmarkHeadings(summary)};
        for (const Benchmark* benchmark : group.members)
            rows.push_back(benchmarkCells(*benchmark, group, summary));
        std::vector<size_t> widths(rows[0].size());
        for (Strings& row : rows)
            for (size_t column = 0; column < row.size(); ++column)
                widths[column] = std::max(widths[column], displayWidth(row[column] = printable(row[column])));

        text += format("\n{}\n", palette.bold(printable(group.members[0]->groupTitle())));
        for (size_t index = 0; index < rows.size(); ++index)
        {
            std::string line;
            for (size_t column = 0; column < widths.size(); ++column)
            {
                const std::string& cell = rows[index][column];
                std::string padding(widths[column] - displayWidth(cell), ' ');
                line += column == 0 ? format("  {}{}", cell, padding) : format("  {}{}", padding, cell);
            }
            text += index == 0 ? palette.dim(line)
                               : format("{}  {}", line, palette.cyan(sparkline(*group.members[index - 1])));
            text += '\n';
        }
    }
    return text;
}

} // namespace mohs
