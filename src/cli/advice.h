#pragma once

#include "plan/plan.h"
#include "results/file_result.h"

#include <mutex>

namespace mohs
{

/// Looks at failures for signs that the project is not set up, and says what to run or to put in `mohs.toml`.
class Advice
{
public:
    Advice(Project& project, const Inventory& inventory, const Plan& plan);

    /// Safe from any thread.
    void note(const FileResult& file);

    [[nodiscard]] Strings give() const;

private:
    void note(const TestResult& test, const PlannedSuite& suite);
    [[nodiscard]] std::string lineAt(const Location& location) const;
    [[nodiscard]] std::string explainPlainGlobals() const;
    [[nodiscard]] std::optional<std::string> findRunnerThatSetsGlobals() const;

    Project& project;
    const Inventory& inventory;
    const Plan& plan;

    std::mutex mutex;
    size_t failuresSeen = 0;
    bool lacksTree = false;
    /// The messages and lines of the failures that look like a missing module.
    std::string missingModules;
    bool lacksRunner = false;
    bool lacksSimulation = false;
    bool lacksClient = false;
};

} // namespace mohs
