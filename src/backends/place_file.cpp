#include "backends/place_file.h"

#include "platform/process.h"
#include "platform/system.h"

namespace mohs
{

Result<std::optional<std::string>> readPlaceFile(const Project& project, const PlaceConfig& place)
{
    if (!place.build.empty() && place.file.empty())
        return fail("place.build is set, so place.file must name the file that it makes");
    if (!place.build.empty())
    {
        constexpr double kBuildSeconds = 1800;
        double deadline = monotonicSeconds() + kBuildSeconds;
        std::string said;
        auto keep = [&](std::string_view text) { said += text; };
        MOHS_TRY(
            Exit exit,
            runProgram(
                {place.build,
                 project.root,
                 project.childEnvironment(),
                 keep,
                 keep,
                 [&] { return monotonicSeconds() > deadline; }}
            )
        );
        if (!exit.isSuccess())
            return fail("building the place with `{}` {}. {}", join(place.build, " "), exit.phrase(), trim(said));
    }

    if (place.file.empty())
        return std::nullopt;
    if (!place.file.ends_with(".rbxl") && !place.file.ends_with(".rbxlx"))
        return fail("place.file must be a .rbxl or .rbxlx file, not {}", place.file);
    Result<std::string> contents = readFile(project.absolute(place.file));
    if (!contents)
        return fail("cannot read {}: {}", place.file, contents.error().message);
    return std::move(*contents);
}

} // namespace mohs
