#pragma once

#include "results/file_result.h"

#include <functional>

namespace mohs
{

/// Builds a file's result from the events that the framework's runner sends, whichever backend carried them.
/// Tests and stages (loading, `beforeAll`, `afterAll`) are both cases: started, perhaps failed, and finished.
class Recorder
{
public:
    /// What one case may print before the rest is cut.
    static constexpr size_t kMaxOutputBytes = size_t{1} << 20;
    /// An endless loop on a thread can raise without end.
    static constexpr size_t kMaxFailures = 20;

    struct Rules
    {
        bool allowStrayErrors = false;
        /// A test that needs the engine will be skipped or run elsewhere, so it is no reason to stop.
        bool excusesEngine = false;
    };

    Recorder(std::string path, Rules rules);

    void enterScope(std::string_view name);
    void leaveScope();

    void start(std::string_view name, int line, bool isStage);
    void fail(Failure failure);
    /// Fails the open case with what made the last `beforeAll` fail.
    void inheritFailure();
    /// `label` is the hint or the number that ends its key.
    void snapshot(std::string_view label, std::string_view value, int line);
    /// `samples` are nanoseconds, with spaces between.
    void timing(int64_t callsPerSample, std::string_view samples, std::optional<double> bytesPerCall);
    void searched(SearchResult result) { file.tests.back().search = result; }
    void skip(std::optional<std::string> reason, bool focusExcluded);
    /// Returns whether the case failed.
    bool finish(double durationMs);

    /// An error on a thread that the case with this index started, perhaps long ago.
    void failOnThread(size_t caseIndex, Failure failure);
    /// A failed `expect` that the code under test caught. A stage's thread may serve any test, so only a test answers
    /// for its thread here.
    void failCaught(size_t caseIndex, Failure failure);
    /// The open test is one that should fail.
    void expectFailure();
    /// What else goes wrong in that case afterwards is taken to follow from this, and is dropped.
    void needEngine(size_t caseIndex, Failure need);
    /// A module asked for `api` under `pcall` as it loaded.
    void noteDetection(Failure need, std::string_view api);
    void print(std::string_view text);
    void focus(int line) { file.focusLines.push_back(line); }
    /// Threads that were ended while they waited.
    void countCancelled(size_t threads) { file.cancelledThreads += threads; }
    void refuse(std::string message) { file.errors.push_back(std::move(message)); }
    void warn(std::string message) { file.warnings.push_back(std::move(message)); }

    /// The index of the case that was started last.
    [[nodiscard]] size_t currentCase() const { return file.tests.size() - 1; }
    [[nodiscard]] const std::string& path() const { return file.path; }

    /// Ends the file. A case that is still open has no verdict and is left out.
    FileResult take();

    /// If set, rewrites the places that a message or a trace names.
    std::function<void(std::string&)> mapLines;

private:
    void locate(Failure& failure) const;
    void attach(TestResult& test, Failure failure) const;

    FileResult file;
    Rules rules;
    int scope = -1;
    bool open = false;
    std::optional<size_t> failedStage;
    std::vector<size_t> inheritedStages;
};

} // namespace mohs
