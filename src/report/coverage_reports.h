#pragma once

#include "report/palette.h"
#include "results/coverage.h"
#include "results/sources.h"

namespace mohs
{

/// A row for each file, with its missed ranges cut to `columns`. A large table leaves out the files that are fully
/// covered, unless `showsAll`.
std::string coverageTable(const Coverage& coverage, const Palette& palette, size_t columns, bool showsAll);

std::string coverageLcov(const Coverage& coverage);

/// One page that needs no other file and runs no script.
std::string coverageHtml(const Coverage& coverage, Sources& sources);

} // namespace mohs
