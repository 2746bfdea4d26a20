#include "backends/cloud/client.h"
#include "backends/cloud/task_log.h"
#include "backends/place_file.h"
#include "backends/transcript.h"
#include "platform/hash.h"
#include "platform/system.h"

#include <list>
#include <utility>

namespace mohs
{

namespace
{

// Roblox's limits.
constexpr size_t kMaxScriptBytes = 4000000;
constexpr size_t kMaxRunningTasks = 10;
constexpr size_t kTasksPerMinute = 5;
constexpr int kTaskSeconds = 300;

/// Time to queue and to start a server, which the task's own limit does not count.
constexpr double kBootSeconds = 180;
/// With fewer files than this, a task is mostly its start.
constexpr size_t kSmallestBatch = 20;

/// The version that holds these bytes. One that was saved from this checkout before is not saved again.
Result<int64_t> saveVersion(const Project& project, const PlaceConfig& place, CloudClient& client, std::string contents)
{
    MOHS_TRY(std::string record, project.statePath(format("place-{}-{}.txt", place.universeId, place.placeId)));
    std::string digest = format("{:016x}{:016x} ", stableHash(contents), stableHash(contents, 1));
    if (std::string known = readFile(record).value_or(""); known.starts_with(digest))
        if (std::optional<int64_t> version = parseInteger(known.substr(digest.size())))
            return *version;

    MOHS_TRY(int64_t version, client.upload(std::move(contents), place.file.ends_with(".rbxlx")));
    // Without the record, the next run only uploads again.
    std::ignore = writeFileAtomically(record, digest + std::to_string(version));
    return version;
}

std::optional<int64_t> versionIn(std::string_view taskPath)
{
    std::vector<std::string_view> parts = split(taskPath, '/');
    auto label = std::ranges::find(parts, "versions");
    return parts.end() - label > 1 ? parseInteger(*(label + 1)) : std::nullopt;
}

class CloudRun
{
public:
    CloudRun(const Job& job, CloudClient& client, std::optional<int64_t>& version, const std::vector<Batch>& batches)
        : job(job)
        , client(client)
        , version(version)
        , waiting(batches.begin(), batches.end())
    {
    }

    Result<> run()
    {
        // After an error, what is already running is still collected.
        Result<> outcome;
        while (!wasInterrupted())
        {
            bool hasWork = outcome && !job.isStopping() && (next || !waiting.empty());
            if (!hasWork && running.empty())
                break;
            bool submits = hasWork && running.size() < kMaxRunningTasks && client.canCreate();
            Result<> step = submits ? submit() : pollOne();
            outcome = outcome ? step : outcome;
        }
        return outcome;
    }

private:
    struct Task
    {
        std::unique_ptr<Transcript> transcript;
        std::string path;
        double createdAt;
        double pollAt;
    };

    /// Bundles the next batch, halving it until it fits.
    Result<> prepare()
    {
        next = std::make_unique<Transcript>(job, waiting.front());
        waiting.pop_front();
        Batch batch = next->remaining();
        if (next->script().size() > kMaxScriptBytes && !job.suite.place.rojo.empty())
            next = std::make_unique<Transcript>(job, batch, true);
        if (!batch.empty() && next->script().size() <= kMaxScriptBytes)
            return {};

        size_t bytes = std::exchange(next, nullptr)->script().size();
        if (batch.empty())
            return {};
        if (batch.size() == 1 || job.suite.isolation == Isolation::Run)
            return fail(
                "the bundle for {} has {} bytes, and Open Cloud takes {}; put its modules in the place, and set "
                "place.rojo",
                job.suite.files[batch[0]].path,
                bytes,
                kMaxScriptBytes
            );
        auto middle = batch.begin() + (std::ssize(batch) / 2);
        waiting.emplace_front(middle, batch.end());
        waiting.emplace_front(batch.begin(), middle);
        return {};
    }

    Result<> submit()
    {
        if (!next)
            return prepare();
        MOHS_TRY(std::optional<Json> task, client.createTask(next->script(), version, kTaskSeconds));
        if (!task)
            return {};

        // With no place file, the first task finds the newest version, and the others keep to that.
        const std::string& path = (*task)["path"].text();
        if (!version && !job.settings.published)
            version = versionIn(path);
        running.push_back({std::move(next), path, monotonicSeconds(), monotonicSeconds() + 1});
        return {};
    }

    Result<> pollOne()
    {
        auto task = std::ranges::min_element(running, {}, &Task::pollAt);
        double now = monotonicSeconds();
        if (task == running.end() || task->pollAt > now)
        {
            pauseUntil(now + 0.1);
            return {};
        }

        Result<Json> reply = client.getTask(task->path);
        const std::string state = reply ? (*reply)["state"].text() : "";
        bool isFinal = state == "COMPLETE" || state == "FAILED" || state == "CANCELLED";
        double age = now - task->createdAt;
        if (reply && !isFinal && age < kTaskSeconds + kBootSeconds)
        {
            task->pollAt = now + std::clamp(age / 5, 1.0, 10.0);
            return {};
        }

        Task ended = std::move(*task);
        running.erase(task);
        MOHS_CHECK(Result<Json>(reply));
        if (!isFinal)
            return fail("a task is still {} after {:.0f} seconds; a place that cannot load stays so", state, age);
        return collect(ended, *reply);
    }

    Result<> collect(const Task& task, const Json& reply)
    {
        const Json& error = reply["error"];
        std::string how = error.isNull() ? format("ended as {}", reply["state"].text())
                                         : format("ended with {} ({})", error["code"].text(), error["message"].text());
        const Json::Array& results = reply["output"]["results"].items();
        if (!results.empty() && results[0].string())
            task.transcript->feed(results[0].text());
        else
        {
            MOHS_TRY(std::string log, client.getLogs(task.path));
            Result<std::string> frames = restoreLog(log, task.transcript->token());
            if (!frames)
                return fail("the cloud backend {}, and {}", how, frames.error().message);
            task.transcript->feed(*frames);
        }
        MOHS_CHECK(task.transcript->close(how, error["code"].text() == "DEADLINE_EXCEEDED"));
        // These never began, so sending them is no second run.
        if (Batch rest = task.transcript->remaining(); !rest.empty())
            waiting.push_front(std::move(rest));
        return {};
    }

    const Job& job;
    CloudClient& client;
    std::optional<int64_t>& version;
    std::deque<Batch> waiting;
    std::unique_ptr<Transcript> next;
    std::list<Task> running;
};

/// Lists the files in further tasks, which run no test, to find the names that their logs had no room for.
void nameTests(const Job& job, CloudClient& client, std::optional<int64_t> version, std::map<size_t, FileResult>& files)
{
    RunSettings settings = job.settings;
    settings.listOnly = true;
    Job listing{
        .modules = job.modules,
        .suite = job.suite,
        .settings = settings,
        .deliver = [&](size_t position, const FileResult& listed) { restoreNames(files.at(position), listed); },
        .isStopping = [] { return false; },
        .note = job.note,
    };
    std::vector<Batch> batches;
    batches.reserve(files.size());
    for (const auto& [position, file] : files)
        batches.push_back({position});
    if (Result<> listed = CloudRun(listing, client, version, batches).run(); !listed)
        job.note(format("The names of some tests could not be listed: {}", listed.error().message));
}

Result<> runTasks(const Job& job, CloudClient& client, std::optional<int64_t> version)
{
    size_t share = (job.suite.files.size() + kTasksPerMinute - 1) / kTasksPerMinute;
    std::vector<Batch> batches = makeBatches(job.suite, std::max(share, kSmallestBatch));
    if (job.suite.isolation == Isolation::File && batches.size() > kTasksPerMinute)
        job.note(format(
            "Open Cloud starts {} tasks a minute, and each file is a task. --isolation modules packs files into a few.",
            kTasksPerMinute
        ));

    std::map<size_t, FileResult> unnamed;
    Job testing = job;
    testing.deliver = [&](size_t position, FileResult file)
    {
        if (lacksNames(file))
            unnamed.emplace(position, std::move(file));
        else
            job.deliver(position, std::move(file));
    };
    Result<> outcome = CloudRun(testing, client, version, batches).run();
    nameTests(job, client, version, unnamed);
    for (auto& [position, file] : unnamed)
        job.deliver(position, std::move(file));
    return outcome;
}

} // namespace

Result<> runCloud(const Job& job)
{
    const PlaceConfig& place = job.suite.place;
    if (job.settings.published && job.suite.isolation != Isolation::Run)
        return fail(
            "--published runs on whatever version is newest, which can change between tasks, so it needs --isolation "
            "run"
        );
    MOHS_TRY(CloudClient client, CloudClient::make(place));

    std::optional<int64_t> version = job.settings.placeVersion;
    if (!version && !job.settings.published)
    {
        MOHS_TRY(std::optional<std::string> contents, readPlaceFile(job.modules.project, place));
        if (contents)
        {
            MOHS_TRY(version, saveVersion(job.modules.project, place, client, std::move(*contents)));
        }
    }
    if (version)
        job.note(format("Cloud tests ran on version {} of place {}.", *version, place.placeId));
    return runTasks(job, client, version);
}

} // namespace mohs
