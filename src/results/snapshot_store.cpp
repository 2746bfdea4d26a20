#include "results/snapshot_store.h"

#include "platform/files.h"
#include "platform/native.h"
#include "platform/stored_paths.h"

#include <algorithm>
#include <span>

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

/// How the keys of a test start.
std::string keyPrefixOf(const FileResult& file, const TestResult& test)
{
    return file.fullName(test, " > ") + ' ';
}

bool isNumbered(std::string_view key, std::string_view prefix)
{
    return key.starts_with(prefix) && parseInteger(key.substr(prefix.size()));
}

/// Whether a hook or cleanup has failed in the test's scope or one around it.
bool isUnderFailedStage(const FileResult& file, const TestResult& test, const std::set<int>& failedScopes)
{
    for (int scope = test.scope; scope >= 0; scope = file.scopes[static_cast<size_t>(scope)].parent)
        if (failedScopes.contains(scope))
            return true;
    return failedScopes.contains(-1);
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

    // A second run of the file, in another suite or repetition, must agree with the first even under -u.
    auto [first, isFirst] = entry.taken.try_emplace(snapshot.key, snapshot.value);
    const Snapshots& stored = **entry.stored;
    auto old = stored.find(snapshot.key);
    bool isNew = old == stored.end();
    if (rules.update || (isNew && !rules.requireStored))
    {
        if (first->second != snapshot.value)
        {
            Failure failure = snapshotFailure(snapshot, "differs between runs of the same test");
            failure.expected = first->second;
            return failure;
        }
        entry.counts.passed += !isFirst || (!isNew && old->second == snapshot.value) ? 1 : 0;
        return std::nullopt;
    }
    if (isNew)
        return snapshotFailure(
            snapshot, "is not stored, and none is written under CI; run the test locally and commit its snapshot"
        );
    if (old->second == snapshot.value)
    {
        ++entry.counts.passed;
        return std::nullopt;
    }

    std::string_view advice = "does not match; if the change is right, run with -u";
    if (hasBareEngineValue(old->second, snapshot.value))
        advice = "names only the type of an engine value; run with -u to store its content";
    Failure failure = snapshotFailure(snapshot, advice);
    failure.expected = old->second;
    return failure;
}

std::optional<Failure> SnapshotStore::compareUnnumbered(
    const Entry& entry, const Snapshot& snapshot, const std::string& prefix
)
{
    const Snapshots& stored = **entry.stored;
    for (auto at = stored.lower_bound(prefix); at != stored.end() && at->first.starts_with(prefix); ++at)
        if (isNumbered(at->first, prefix) && at->second == snapshot.value)
            return std::nullopt;
    return snapshotFailure(
        snapshot,
        "is not updated, since it may be that of another test of this name, which did not run or pass; run the "
        "whole file, or give each test its own name"
    );
}

void SnapshotStore::judgeFailingTest(const Entry& entry, TestResult& test)
{
    auto differs = [&](const Snapshot& snapshot)
    {
        auto old = (*entry.stored)->find(snapshot.key);
        return old != (*entry.stored)->end() && old->second != snapshot.value;
    };
    if (*entry.stored && std::ranges::any_of(test.snapshots, differs))
        test.noteExpectedFailure();
}

void SnapshotStore::spare(Entry& entry, const FileResult& file, const TestResult& test)
{
    entry.isAllSpared |= test.isStage;
    if (!*entry.stored)
        return;
    std::string prefix = keyPrefixOf(file, test);
    const Snapshots& stored = **entry.stored;
    for (auto at = stored.lower_bound(prefix); at != stored.end() && at->first.starts_with(prefix); ++at)
        entry.spared.insert(at->first);
}

void SnapshotStore::judge(FileResult& file, Extent extent)
{
    if (!storedFor.contains(file.source) &&
        std::ranges::all_of(file.tests, [](const TestResult& test) { return test.snapshots.empty(); }))
        return;

    std::unique_lock lock(mutex);
    Entry& entry = entries[file.source];
    lock = std::unique_lock(entry.mutex);
    if (!entry.stored)
        entry.stored = read(file.source);
    entry.isAllSpared |= extent != Extent::Whole;

    std::set<int> failedScopes;
    StringMap<size_t> snapshotsByName;
    for (const TestResult& test : file.tests)
    {
        if (test.isStage && !test.failures.empty())
            failedScopes.insert(test.scope);
        if (extent == Extent::Lines)
            snapshotsByName[keyPrefixOf(file, test)] += test.snapshots.size();
    }

    // Tests of one name number their snapshots in one row, so one that stops short or is left out shifts the rest.
    std::set<std::string> shiftedNames;
    auto mayBeShifted = [&](const Snapshot& snapshot, const TestResult& test, const std::string& prefix)
    {
        if (!rules.update || !*entry.stored || !isNumbered(snapshot.key, prefix) ||
            !(*entry.stored)->contains(snapshot.key))
            return false;
        return shiftedNames.contains(file.fullName(test, " ")) ||
               (extent == Extent::Lines &&
                (*entry.stored)->contains(format("{}{}", prefix, snapshotsByName[prefix] + 1)));
    };

    std::set<std::string_view> keys;
    for (TestResult& test : file.tests)
    {
        std::string prefix = keyPrefixOf(file, test);
        if (test.expectsFailure)
            judgeFailingTest(entry, test);
        for (const Snapshot& snapshot : test.expectsFailure ? std::span<const Snapshot>() : test.snapshots)
        {
            std::optional<Failure> failure;
            if (!keys.insert(snapshot.key).second)
                failure = snapshotFailure(snapshot, "is taken twice; give each its own hint");
            else if (mayBeShifted(snapshot, test, prefix))
            {
                failure = compareUnnumbered(entry, snapshot, prefix);
                spare(entry, file, test);
            }
            else
                failure = compare(entry, snapshot);
            if (!failure)
                continue;
            ++entry.counts.failed;
            failure->location = {file.path, snapshot.line ? snapshot.line : test.line};
            test.failures.push_back(std::move(*failure));
        }

        bool hasHeld = test.verdict() == Verdict::Passed && !test.expectsFailure;
        if (!hasHeld)
        {
            spare(entry, file, test);
            shiftedNames.insert(file.fullName(test, " "));
        }
        if (!hasHeld || isUnderFailedStage(file, test, failedScopes))
            for (const Snapshot& snapshot : test.snapshots)
                entry.withheld.insert(snapshot.key);
    }
}

void SnapshotStore::settleTaken(const std::string& spec, Entry& entry, Strings& changed, Summary& summary) const
{
    Snapshots& stored = **entry.stored;
    size_t kept = 0;
    for (const auto& [key, value] : entry.taken)
    {
        auto old = stored.find(key);
        bool isNew = old == stored.end();
        bool wantsWriting = isNew ? rules.update || !rules.requireStored : rules.update && old->second != value;
        if (!wantsWriting)
            continue;
        if (entry.withheld.contains(key))
        {
            ++kept;
            continue;
        }
        ++(isNew ? entry.counts.written : entry.counts.updated);
        stored[key] = value;
        changed.push_back(key);
    }
    if (kept > 0)
        summary.notes.push_back(format(
            "Not written to {}: {} of tests that failed, were skipped or have a failed hook.",
            snapshotFileOf(spec),
            counted(kept, "snapshot")
        ));
}

void SnapshotStore::settleObsolete(const std::string& spec, Entry& entry, Strings& changed, Summary& summary) const
{
    Strings obsolete;
    for (const auto& [key, value] : **entry.stored)
        if (!entry.isAllSpared && !entry.taken.contains(key) && !entry.spared.contains(key))
            obsolete.push_back(key);
    if (obsolete.empty())
        return;

    size_t count = obsolete.size();
    (rules.update ? entry.counts.removed : entry.counts.obsolete) += count;
    if (rules.update)
    {
        for (const std::string& key : obsolete)
            (*entry.stored)->erase(key);
        changed.insert(changed.end(), obsolete.begin(), obsolete.end());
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
        {
            Strings changed;
            settleTaken(spec, entry, changed, summary);
            settleObsolete(spec, entry, changed, summary);
            store(spec, **entry.stored, changed);
        }
        else
            summary.errors.push_back(entry.stored->error().message);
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
