#pragma once

#include "report/palette.h"
#include "results/reporter.h"

namespace mohs
{

std::string benchmarkTable(const Summary& summary, const Palette& palette);
std::string benchmarkPage(const Summary& summary);

std::string flameGraphPage(const Profile& profile);
/// A "sampled" profile in speedscope's file format.
std::string speedscopeJson(const Profile& profile);

/// The texts that the table and the page both show for a benchmark, and their headings.
Strings benchmarkHeadings(const Summary& summary);
Strings benchmarkCells(const Benchmark& benchmark, const BenchmarkGroup& group, const Summary& summary);

} // namespace mohs
