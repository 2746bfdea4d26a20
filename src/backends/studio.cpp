#include "backends/place_file.h"
#include "backends/supervisor.h"
#include "platform/system.h"

namespace mohs
{

namespace
{

/// On Windows each version has a folder, and only some of those hold Studio.
Result<std::string> findStudio(const Project& project)
{
    if (!project.config.studioExecutable.empty())
        return project.absolute(project.config.studioExecutable);

    Strings candidates = {"/Applications/RobloxStudio.app/Contents/MacOS/RobloxStudio"};
    if (std::optional<std::string> local = getEnvironment("LOCALAPPDATA"))
    {
        std::string versions = path::resolve(project.root, *local + "/Roblox/Versions");
        for (const FolderEntry& version : listFolder(versions).value_or(std::vector<FolderEntry>()))
            candidates.push_back(format("{}/{}/RobloxStudioBeta.exe", versions, version.name));
    }
    std::erase_if(candidates, [](const std::string& file) { return inspectFile(file).kind != FileKind::File; });
    if (candidates.empty())
        return fail("cannot find Roblox Studio; install it, or set studio.executable");
    return std::ranges::max(candidates, {}, [](const std::string& file) { return inspectFile(file).modifiedSeconds; });
}

} // namespace

Result<> runStudio(const Job& job)
{
    const Project& project = job.modules.project;
    if (project.isContinuousIntegration())
        return fail(
            "the studio backend needs a desktop and a login, so it does not run under CI; use the cloud backend there"
        );

    const PlaceConfig& place = job.suite.place;
    // Tests change the place, Team Create saves that by itself, and a Studio that is killed undoes nothing.
    if (place.file.empty() && place.build.empty() && !place.placeId.empty() && !place.universeId.empty())
        return fail(
            "the studio backend runs only in a copy of a place, since Team Create would save what tests do to place "
            "{}. "
            "Set place.file to an .rbxl that Studio has saved (File > Download a Copy) or that place.build makes; or "
            "use the cloud backend, which discards changes",
            place.placeId
        );
    MOHS_TRY(std::string studio, findStudio(project));
    MOHS_TRY(std::optional<std::string> contents, readPlaceFile(project, place));
    auto command = [&](const std::string& script, const std::string& scratch) -> Result<Strings>
    {
        Strings arguments = {
            studio,
            "--task",
            "RunScript",
            "--runScriptFile",
            script,
            "--outputFile",
            scratch + ".log",
            "--quitAfterExecution"
        };
        if (contents)
        {
            // A copy, since a Studio that is killed leaves a lock on its place.
            std::string copy = scratch + (place.file.ends_with(".rbxlx") ? ".rbxlx" : ".rbxl");
            if (Result<> written = createFile(copy, *contents); !written)
                return fail("cannot copy {}: {}", place.file, written.error().message);
            arguments.insert(arguments.end(), {"--localPlaceFile", copy});
        }
        return arguments;
    };
    return supervise(
        job,
        {.command = command, .installAdvice = "Check studio.executable.", .startSeconds = 180, .writesLogFile = true}
    );
}

} // namespace mohs
