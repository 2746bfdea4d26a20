#include "results/snapshot_store.h"

#include "platform/files.h"
#include "platform/native.h"
#include "platform/stored_paths.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr size_t kObsoleteKeysShown = 5;

/// Lest stores an engine value as `<CFrame>` alone, where we write `<CFrame "...">`.
bool hasBareEngineValue(const std::string& stored, const std::string& received)
{
    auto [storedAt, receivedAt] = std::ranges::mismatch(stored, received);
    return storedAt != stored.end() && *storedAt == '>' &&
           std::string_view(receivedAt, received.end()).starts_with(" \"");
}

Failure snapshotFailure(const Snapshot& snapshot, std::string_view problem)
{
    return {
        .kind = Failure::Kind::Snapshot,
        .message = format("the snapshot \"{}\" {}", snapshot.key, problem),
        .received = snapshot.value,
        .snapshotKey = snapshot.key,
    };
}

} // namespace

SnapshotStore::SnapshotStore(std::string root, SnapshotRules rules, std::set<std::string> storedFor)
    : root(std::move(root))
    , rules(rules)
    , storedFor(std::move(storedFor))
{
}

Result<Snapshots> SnapshotStore::read(const std::string& spec) const
{
    std::string name = snapshotFileOf(spec);
    std::string file = path::resolve(root, name);
    if (inspectFile(file).kind == FileKind::Missing)
        return Snapshots();

    Result<std::string> text = readTextFile(file);
    if (!text)
        return fail("cannot read {}: {}", name, text.error().message);
    Result<Snapshots> snapshots = parseSnapshots(*text);
    if (!snapshots)
        return fail(
            "{}:{}. The file is left as it is; restore it, or delete it to start afresh",
            name,
            snapshots.error().message
        );
    return snapshots;
}

std::optional<Failure> SnapshotStore::compare(Entry& entry, const Snapshot& snapshot) const
{
    if (!*entry.stored)
        return snapshotFailure(snapshot, "cannot be checked, since its file is damaged");
    if (!isUtf8(snapshot.value) || !isUtf8(snapshot.key))
        return snapshotFailure(snapshot, "holds bytes that are not UTF-8");

    Snapshots& stored = **entry.stored;
    // A second run of the file, in another suite or repetition, must agree with the first even under -u.
    bool mayWrite = entry.produced.insert(snapshot.key).second;
    auto old = stored.find(snapshot.key);
    bool isNew = old == stored.end();
    if (!isNew && old->second == snapshot.value)
    {
        ++entry.counts.passed;
        return std::nullopt;
    }
    if (mayWrite && (rules.update || (isNew && !rules.requireStored)))
    {
        ++(isNew ? entry.counts.written : entry.counts.updated);
        stored[snapshot.key] = snapshot.value;
        entry.changed.push_back(snapshot.key);
        return std::nullopt;
    }
    if (isNew)
        return snapshotFailure(
            snapshot, "is not stored, and none is written under CI; run the test locally and commit its snapshot"
        );

    std::string_view advice =
        rules.update ? "differs between runs of the same test" : "does not match; if the change is right, run with -u";
    if (hasBareEngineValue(old->second, snapshot.value))
        advice = "names only the type of an engine value; run with -u to store its content";
    Failure failure = snapshotFailure(snapshot, advice);
    failure.expected = old->second;
    return failure;
}

void SnapshotStore::spare(Entry& entry, const FileResult& file, const TestResult& test)
{
    entry.isAllSpared |= test.isStage;
    if (!*entry.stored)
        return;
    std::string prefix = file.fullName(test, " > ") + ' ';
    const Snapshots& stored = **entry.stored;
    for (auto at = stored.lower_bound(prefix); at != stored.end() && at->first.starts_with(prefix); ++at)
        entry.spared.insert(at->first);
}

void SnapshotStore::judge(FileResult& file, bool ranWhole)
{
    if (!storedFor.contains(file.path) &&
        std::ranges::all_of(file.tests, [](const TestResult& test) { return test.snapshots.empty(); }))
        return;

    std::unique_lock lock(mutex);
    Entry& entry = entries[file.path];
    lock = std::unique_lock(entry.mutex);
    if (!entry.stored)
        entry.stored = read(file.path);
    entry.isAllSpared |= !ranWhole;

    std::set<std::string_view> keys;
    for (TestResult& test : file.tests)
    {
        if (test.verdict() != Verdict::Passed)
            spare(entry, file, test);
        for (const Snapshot& snapshot : test.snapshots)
        {
            std::optional<Failure> failure = keys.insert(snapshot.key).second
                                                 ? compare(entry, snapshot)
                                                 : snapshotFailure(snapshot, "is taken twice; give each its own hint");
            if (!failure)
                continue;
            ++entry.counts.failed;
            failure->location = {file.path, snapshot.line ? snapshot.line : test.line};
            test.failures.push_back(std::move(*failure));
        }
    }
}

void SnapshotStore::settleObsolete(const std::string& spec, Entry& entry, Summary& summary) const
{
    Strings obsolete;
    for (const auto& [key, value] : **entry.stored)
        if (!entry.isAllSpared && !entry.produced.contains(key) && !entry.spared.contains(key))
            obsolete.push_back(key);
    if (obsolete.empty())
        return;

    size_t count = obsolete.size();
    (rules.update ? entry.counts.removed : entry.counts.obsolete) += count;
    if (rules.update)
    {
        for (const std::string& key : obsolete)
            (*entry.stored)->erase(key);
        entry.changed.insert(entry.changed.end(), obsolete.begin(), obsolete.end());
        return;
    }
    obsolete.resize(std::min(count, kObsoleteKeysShown));
    summary.notes.push_back(format(
        "{} has {}, which -u removes: \"{}\"{}",
        snapshotFileOf(spec),
        counted(count, "obsolete snapshot"),
        join(obsolete, "\", \""),
        count > obsolete.size() ? ", ..." : ""
    ));
}

Result<> SnapshotStore::write(
    const std::string& spec, const Snapshots& snapshots, const Strings& changed, Summary& summary
) const
{
    // Another run may have written the file since this one read it.
    FolderLock lock(root);
    MOHS_TRY(Snapshots merged, read(spec));
    for (const std::string& key : changed)
    {
        if (auto value = snapshots.find(key); value != snapshots.end())
            merged[key] = value->second;
        else
            merged.erase(key);
    }

    const std::string& file = summary.writtenFiles.emplace_back(path::resolve(root, snapshotFileOf(spec)));
    if (merged.empty() && inspectFile(file).kind == FileKind::Missing)
        return {};
    Result<> written = merged.empty() ? removeFile(file) : writeFileAtomically(file, serializeSnapshots(merged));
    return written ? written : fail("cannot write {}: {}", snapshotFileOf(spec), written.error().message);
}

void SnapshotStore::finish(const Strings& orphans, Summary& summary)
{
    auto store = [&](const std::string& spec, const Snapshots& snapshots, const Strings& changed)
    {
        if (Result<> written = changed.empty() ? Result<>() : write(spec, snapshots, changed, summary); !written)
            summary.errors.push_back(written.error().message);
    };
    for (auto& [spec, entry] : entries)
    {
        if (*entry.stored)
            settleObsolete(spec, entry, summary);
        else
            summary.errors.push_back(entry.stored->error().message);
        if (*entry.stored)
            store(spec, **entry.stored, entry.changed);
        summary.snapshots += entry.counts;
    }

    for (const std::string& spec : orphans)
    {
        // What cannot be read may be another tool's.
        Result<Snapshots> stored = read(spec);
        if (!stored)
            continue;
        (rules.update ? summary.snapshots.removed : summary.snapshots.obsolete) += stored->size();
        // The empty key stands in for a file that has none.
        Strings keys = {""};
        for (const auto& [key, value] : *stored)
            keys.push_back(key);
        if (rules.update)
            store(spec, {}, keys);
        else
            summary.notes.push_back(
                format("{} is obsolete, since its spec is gone; -u removes it.", snapshotFileOf(spec))
            );
    }
}

} // namespace mohs
