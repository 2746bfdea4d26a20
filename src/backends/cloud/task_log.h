#pragma once

#include "platform/result.h"
#include "results/file_result.h"

// Open Cloud keeps only the end of a task's log. `luau/hosts/cloud_log.luau` prints recaps to make up for that.
namespace mohs
{

/// The log as a run of frames from the first, where a recap stands for those that were dropped. Fails, saying all that
/// can still be known, if frames were dropped and no recap is left.
Result<std::string> restoreLog(std::string_view log, const std::string& token);

/// Whether a recap had no room for some test's name.
bool lacksNames(const FileResult& file);
/// Takes the names from a listing of the same file, unless the two disagree on a test that both name.
void restoreNames(FileResult& file, const FileResult& listing);

} // namespace mohs
