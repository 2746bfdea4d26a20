#pragma once

#include "results/reporter.h"

namespace mohs
{

/// A JSON report, read back.
struct StoredReport
{
    struct Entry
    {
        std::string suite;
        std::string backend;
        FileResult file;
    };

    std::optional<ShardInfo> shard;
    /// Only the reports of shards and of `mohs merge` say where a file ends, so others have none.
    std::vector<Entry> files;
    /// Milliseconds by file.
    StringMap<double> timings;
    Summary summary;
};

/// Fails, naming `name` and the line, when the text is no whole report.
Result<StoredReport> readReport(std::string_view text, const std::string& name);

} // namespace mohs
