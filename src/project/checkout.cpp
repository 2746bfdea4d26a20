#include "project/checkout.h"

#include "platform/files.h"
#include "platform/path.h"
#include "platform/process.h"
#include "project/discovery.h"
#include "project/git.h"

namespace mohs
{

Result<std::unique_ptr<Checkout>> Checkout::make(const std::string& folder, const std::string& reference)
{
    MOHS_TRY(std::string original, findRepositoryTop(folder));
    Result<std::string> commit =
        captureProgram({"git", "rev-parse", "--verify", "--end-of-options", reference + "^{commit}"}, folder);
    if (!commit)
        return fail("git has no revision \"{}\"; a shallow clone must fetch it first", reference);

    auto checkout = std::make_unique<Checkout>();
    checkout->original = std::move(original);
    MOHS_TRY(checkout->top, makeTemporaryFolder());
    MOHS_TRY(std::string objects, captureProgram({"git", "rev-parse", "--absolute-git-dir"}, folder));

    // With an index of its own. A git hook that runs Mohs may have named the user's in the environment.
    std::string problem;
    Program git{
        .arguments =
            {"git",
             "read-tree",
             "--reset",
             "-u",
             "--no-sparse-checkout",
             "--no-recurse-submodules",
             std::string(trim(*commit))},
        .folder = checkout->top,
        .environment =
            {
                format("GIT_DIR={}", trim(objects)),
                format("GIT_WORK_TREE={}", checkout->top),
                format("GIT_INDEX_FILE={}/.mohs-index", checkout->top),
            },
        .onOutput = [](std::string_view /*text*/) {},
        .onErrorOutput = [&](std::string_view text) { problem += text; },
    };
    MOHS_TRY(Exit exit, runProgram(git));
    if (!exit.isSuccess())
        return fail("cannot check out {}: {}", reference, trim(problem));
    MOHS_CHECK(checkout->linkPackages());
    return checkout;
}

/// Installed packages are in no revision, so both sides use the ones that are installed now.
Result<> Checkout::linkPackages() const
{
    MOHS_TRY(std::string untracked, captureProgram({"git", "ls-files", "-z", "--others", "--directory"}, original));
    for (std::string_view name : split(untracked, '\0'))
    {
        if (!name.ends_with('/') || !isInPackageFolder(format("{}file", name)))
            continue;
        std::string link = path::resolve(top, name);
        if (inspectFile(link).kind == FileKind::Missing &&
            inspectFile(std::string(path::parent(link))).kind == FileKind::Folder)
            MOHS_CHECK(linkFolder(path::resolve(original, name), link));
    }
    return {};
}

Checkout::~Checkout()
{
    if (!top.empty())
        removeFolder(top);
}

std::string Checkout::counterpartOf(const std::string& path) const
{
    return path::resolve(top, path::relative(path, original));
}

} // namespace mohs
