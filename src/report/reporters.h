#pragma once

#include "platform/output.h"
#include "results/reporter.h"

#include <functional>
#include <memory>

namespace mohs
{

struct ReportSettings
{
    /// The project's root, where source lines are read from.
    std::string root;
    bool allowColor = true;
    /// Show every test and what it printed, however large the run.
    bool verbose = false;
    /// Where another reporter writes the coverage, if to a file.
    std::string coverageFile;
    /// The other documents that the run writes.
    Strings documents;
};

std::unique_ptr<Reporter> makePrettyReporter(Output output, const ReportSettings& settings);
std::unique_ptr<Reporter> makeJsonReporter(Output output);
std::unique_ptr<Reporter> makeJunitReporter(Output output);
std::unique_ptr<Reporter> makeGithubReporter(Output output, const ReportSettings& settings);
using Render = std::function<std::optional<std::string>(const Summary&)>;
/// Writes one document at the end, if `render` gives one. Without a file it goes to stdout.
std::unique_ptr<Reporter> makeFileReporter(std::optional<std::string> file, Render render);
/// Writes the page of each failure that has a timeline.
std::unique_ptr<Reporter> makeTimelineReporter();
/// For `mohs list`: a line for each test.
std::unique_ptr<Reporter> makeListReporter(Output output, bool asJson);
/// Warnings, failed gates and errors, for stderr.
std::unique_ptr<Reporter> makeDiagnosticsReporter(Output output, const ReportSettings& settings);

} // namespace mohs
