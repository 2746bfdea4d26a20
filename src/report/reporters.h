#pragma once

#include "platform/output.h"
#include "results/reporter.h"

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
};

std::unique_ptr<Reporter> makePrettyReporter(Output output, const ReportSettings& settings);
std::unique_ptr<Reporter> makeJsonReporter(Output output);
std::unique_ptr<Reporter> makeJunitReporter(Output output);
/// For `mohs list`: a line for each test.
std::unique_ptr<Reporter> makeListReporter(Output output, bool asJson);
/// Warnings, failed gates and errors, for stderr.
std::unique_ptr<Reporter> makeDiagnosticsReporter(Output output, const ReportSettings& settings);

} // namespace mohs
