#pragma once

#include "plan/source_maps.h"
#include "results/reporter.h"

// Results name the Luau that ran. These put the source's file and line in its place, wherever a map gives them.
namespace mohs
{

/// For its failures, and whatever else names a line in words.
void showSourceOfMessages(SourceMaps& maps, FileResult& file);

/// For its path and the lines of its tests. They change together, and only if all lead to one file.
void showSourceOfTests(SourceMaps& maps, FileResult& file);

/// For coverage and the profile, once they are complete.
void showSourceOfSummary(SourceMaps& maps, Summary& summary);

} // namespace mohs
