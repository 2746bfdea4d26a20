#pragma once

#include "backends/backend.h"
#include "backends/frames.h"
#include "modules/bundler.h"
#include "results/recorder.h"

namespace mohs
{

/// Positions of files in a job's suite.
using Batch = std::vector<size_t>;

/// Starts the name of a test whose own name was lost with a part of the output.
constexpr std::string_view kUnnamedTest = "(name lost) test ";

/// Splits a suite into batches of at most `size` files, as its isolation allows.
std::vector<Batch> makeBatches(const PlannedSuite& suite, size_t size);

/// One run of a bundle in some host: makes the bundle, and turns what the host prints into results.
class Transcript
{
public:
    /// A file that cannot be bundled is delivered as failed at once, and is no part of the script.
    Transcript(const Job& job, const Batch& batch, bool omitsPlaceModules = false);
    Transcript(const Transcript&) = delete;
    Transcript& operator=(const Transcript&) = delete;

    [[nodiscard]] const std::string& script() const { return bundle.script; }
    /// What starts each frame that the script prints.
    [[nodiscard]] const std::string& token() const { return bundle.token; }
    /// The files that have no result yet.
    [[nodiscard]] Batch remaining() const;

    void feed(std::string_view output) { reader.feed(output); }
    /// Text that cannot hold frames, as from stderr.
    void print(std::string_view text);

    [[nodiscard]] bool hasStarted() const { return started; }
    /// The completion marker has come.
    [[nodiscard]] bool isDone() const { return done; }
    /// Whether the step that is running has overrun, by a clock that started when its event came.
    [[nodiscard]] bool isOverdue() const;

    /// The host has ended, as `how` says. Without the completion marker, the running test fails for that; or for a
    /// timeout, if `timedOut`. Fails when no file can be blamed.
    Result<> close(std::string_view how, bool timedOut);

private:
    void onEvent(const FrameReader::Event& event);
    void onFileEvent(const std::string& kind, const FrameReader::Event& event);
    void failTimeout(std::string trace, std::string_view more);
    void endFile(size_t cancelledThreads);
    void deliverCoverage();

    const Job& job;
    Batch files;
    size_t finished = 0;
    Bundle bundle;
    FrameReader reader;
    std::optional<Recorder> recorder;

    bool started = false;
    bool done = false;
    std::string chunk;
    /// What was printed outside any file: the best clue when a host will not start.
    std::string strayText;
    double deadline = 0;
    double budgetMs = 0;
    std::string origin;
    std::map<size_t, int64_t> hits;
};

} // namespace mohs
