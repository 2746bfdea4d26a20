#include "backends/supervisor.h"

#include "platform/system.h"
#include "platform/thread.h"

#include <cmath>
#include <random>
#include <utility>

namespace mohs
{

namespace
{

/// A host compiles its whole bundle before the first test, and again after each crash.
constexpr size_t kLargestBatch = 250;
/// How long a program may take to end by itself once its tests are done.
constexpr double kExitSeconds = 2;
constexpr double kSecondsPerLoggedFile = 10;

/// The files of one launch, which are removed with it.
class Scratch
{
public:
    explicit Scratch(const std::string& folder)
        : base(format("{}/{:08x}", folder, std::random_device{}()))
    {
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    ~Scratch() // NOLINT(bugprone-exception-escape): only a lack of memory, which ends the process anyway
    {
        for (const char* ending : {".luau", ".log", ".rbxl", ".rbxlx", ".rbxl.lock", ".rbxlx.lock"})
            std::ignore = removeFile(base + ending);
    }

    const std::string base;
};

class Launch
{
public:
    Launch(const Job& job, const HostProgram& host, Transcript& transcript, const std::string& folder)
        : job(job)
        , host(host)
        , transcript(transcript)
        , scratch(folder)
    {
        double perFile = kSecondsPerLoggedFile + (job.settings.timeoutMs / 1000);
        limitSeconds =
            host.startSeconds + (host.writesLogFile ? perFile * static_cast<double>(transcript.remaining().size()) : 0);
    }

    /// Returns how the program ended, as a phrase.
    Result<std::string> run()
    {
        if (Result<> written = createFile(scratch.base + ".luau", transcript.script()); !written)
            return fail("cannot write the bundle in .mohs: {}", written.error().message);
        Program program{
            .folder = job.modules.project.root,
            .environment = job.modules.project.childEnvironment(),
            .onOutput = [this](std::string_view text) { transcript.feed(text); },
            .onErrorOutput = [this](std::string_view text) { transcript.print(text); },
            .shouldKill = [this] { return shouldKill(); },
        };
        program.environment.insert(program.environment.end(), host.environment.begin(), host.environment.end());
        MOHS_TRY(program.arguments, host.command(scratch.base + ".luau", scratch.base));

        Result<Exit> exit = runProgram(program);
        if (!exit)
            return fail("{}. {}", exit.error().message, host.installAdvice);
        readLog();
        if (isLate)
            return format("was stopped after {:.0f} seconds", limitSeconds);
        return exit->phrase();
    }

    bool timedOut = false;
    bool isLate = false;

private:
    void readLog()
    {
        std::string log = host.writesLogFile ? readFile(scratch.base + ".log").value_or("") : "";
        if (log.size() > logBytes)
            transcript.feed(std::string_view(log).substr(std::exchange(logBytes, log.size())));
    }

    bool shouldKill()
    {
        double now = monotonicSeconds();
        if (host.writesLogFile && now > logReadAt + 0.25)
        {
            readLog();
            logReadAt = now;
        }
        if (transcript.isDone())
            return now > (doneAt = std::min(doneAt, now)) + kExitSeconds;

        timedOut = !host.writesLogFile && transcript.isOverdue();
        isLate = (host.writesLogFile || !transcript.hasStarted()) && now > startedAt + limitSeconds;
        return timedOut || isLate || (job.settings.bail && job.isStopping());
    }

    const Job& job;
    const HostProgram& host;
    Transcript& transcript;
    Scratch scratch;
    double limitSeconds;
    double startedAt = monotonicSeconds();
    double doneAt = HUGE_VAL;
    double logReadAt = 0;
    size_t logBytes = 0;
};

Result<> runBatch(const Job& job, const HostProgram& host, const std::string& folder, Batch batch)
{
    while (!batch.empty() && !job.isStopping())
    {
        Transcript transcript(job, batch);
        if (transcript.remaining().empty())
            break;
        Launch launch(job, host, transcript, folder);
        MOHS_TRY(std::string how, launch.run());
        Result<> closed = transcript.close(how, launch.timedOut);
        batch = transcript.remaining();
        if (closed)
            continue;

        // An older runtime refuses a whole bundle for one file's syntax. Halving finds that file, and frees the others.
        bool wasRefused =
            !transcript.hasStarted() && !launch.isLate && contains(asciiLower(closed.error().message), "syntax");
        if (!wasRefused)
            return closed;
        if (batch.size() == 1)
        {
            FileResult result{.path = job.suite.files[batch[0]].path};
            result.addFailure("(load)", closed.error().message);
            job.deliver(batch[0], std::move(result));
            break;
        }
        auto middle = batch.begin() + (std::ssize(batch) / 2);
        MOHS_CHECK(runBatch(job, host, folder, {batch.begin(), middle}));
        batch.erase(batch.begin(), middle);
    }
    return {};
}

} // namespace

Result<> supervise(const Job& job, const HostProgram& host)
{
    MOHS_TRY(std::string folder, job.modules.project.statePath("run"));
    size_t share = (job.suite.files.size() + host.workers - 1) / host.workers;
    std::vector<Batch> batches = makeBatches(job.suite, std::min(share, kLargestBatch));

    std::atomic<size_t> next = 0;
    std::vector<Result<>> outcomes(batches.size());
    auto work = [&](unsigned /*worker*/)
    {
        for (size_t index = next++; index < batches.size(); index = next++)
        {
            outcomes[index] = runBatch(job, host, folder, batches[index]);
            if (!outcomes[index])
                next = batches.size();
        }
    };
    runInParallel(static_cast<unsigned>(std::min<size_t>(host.workers, batches.size())), work);

    for (Result<>& outcome : outcomes)
        MOHS_CHECK(std::move(outcome));
    return {};
}

} // namespace mohs
