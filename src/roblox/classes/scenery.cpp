#include "roblox/classes/classes.h"

#include "roblox/classes/values.h"
#include "roblox/types/content.h"
#include "vm/stack.h"

// Lighting, the camera, effects, and the limits and first values that Roblox's reference states for other classes.
namespace mohs
{

namespace
{

constexpr int kSecondsPerDay = 24 * 3600;

/// "14:30:00", or fewer of those parts.
double secondsIn(const Value& timeOfDay)
{
    double seconds = 0;
    double unit = 3600;
    for (std::string_view part : split(std::get<std::string>(timeOfDay), ':'))
    {
        seconds += unit * static_cast<double>(parseInteger(part).value_or(0));
        unit /= 60;
    }
    return seconds;
}

Value timeOfDayAt(double seconds)
{
    double inDay = std::isfinite(seconds) ? std::fmod(std::round(seconds), kSecondsPerDay) : 0;
    int whole = (static_cast<int>(inDay) + kSecondsPerDay) % kSecondsPerDay;
    return format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

Value hoursInDay(double hours)
{
    double inDay = std::isfinite(hours) ? hours - (std::floor(hours / 24) * 24) : 0;
    return roundedFor(Type::Float, inDay);
}

void setClockTime(lua_State* L, Instance& lighting, const Value& hours)
{
    lighting.store(L, "ClockTime", hoursInDay(std::get<double>(hours)));
}

int getMinutes(lua_State* L)
{
    double hours = std::get<double>(Instance::self(L, "Lighting").get(L, "ClockTime"));
    // To the hundredth of a second, which hides the rounding of the hours.
    return give(L, std::round(hours * 360000) / 6000);
}

int setMinutes(lua_State* L)
{
    setClockTime(L, Instance::self(L, "Lighting"), luaL_checknumber(L, 2) / 60);
    return 0;
}

Value getCurrentCamera(lua_State* /*L*/, Instance& workspace)
{
    if (const Value* given = workspace.stored(workspace.type["CurrentCamera"]))
        return instanceIn(*given) ? valueOf(workspace.world.view(*instanceIn(*given))) : Value();
    return valueOf(workspace.findChild("Camera"));
}

void setConstrained(lua_State* L, Instance& holder, const Value& value)
{
    double atLeast = std::fmax(std::get<double>(value), holder.stored<double>("MinValue"));
    holder.store(L, "Value", std::fmin(atLeast, holder.stored<double>("MaxValue")));
}

} // namespace

void addScenery(Behaviours& all)
{
    auto readTime = [](const Value& hours) { return timeOfDayAt(std::get<double>(hours) * 3600); };
    auto writeTime = [](const Value& /*hours*/, const Value& time) { return hoursInDay(secondsIn(time) / 3600); };
    all.push_back({
        .className = "Lighting",
        .methods = {{"GetMinutesAfterMidnight", getMinutes}, {"SetMinutesAfterMidnight", setMinutes}},
        .properties = {{"ClockTime", nullptr, setClockTime}},
        .views = {{"TimeOfDay", "ClockTime", readTime, writeTime}},
        .firstValues = {{"ClockTime", 14.0}},
    });
    all.push_back({
        .className = "Workspace",
        .properties =
            {{"CurrentCamera", getCurrentCamera},
             {"Terrain",
              [](lua_State* /*L*/, Instance& workspace) { return valueOf(workspace.findChild("Terrain")); }}},
        .ranges = {{"FallenPartsDestroyHeight", -50000, 50000}},
        .firstChildren = {"Camera", "Terrain"},
    });
    all.push_back({.className = "StarterPlayer", .firstChildren = {"StarterCharacterScripts", "StarterPlayerScripts"}});

    for (std::string_view className : {"IntConstrainedValue", "DoubleConstrainedValue"})
        all.push_back({
            .className = className,
            .properties = {{"Value", nullptr, setConstrained}},
            .views = {sameAs("ConstrainedValue", "Value")},
            .firstValues = {{"Value", 0.0}},
        });
    for (std::string_view className :
         {"Beam", "Decal", "Explosion", "Fire", "ParticleEmitter", "Smoke", "Sparkles", "Trail"})
        all.push_back({.className = className, .firstValues = {{"LocalTransparencyModifier", 0.0}}});
    for (std::string_view className : {"Beam", "Trail"})
        all.push_back({.className = className, .ranges = {{"LightInfluence", 0, 1}}});
    for (std::string_view className : {"Bone", "Motor6D"})
        all.push_back({.className = className, .firstValues = {{"Transform", toDatum(CFrame())}}});
    all.push_back({.className = "Sparkles", .views = {sameAs("Color", "SparkleColor")}});
    all.push_back({.className = "MeshPart", .firstValues = {{"MeshContent", toDatum(Content())}}});
    all.push_back({.className = "Fire", .ranges = {{"Heat", -25, 25}, {"Size", 2, 30}}});
    all.push_back({.className = "Smoke", .ranges = {{"Opacity", 0, 1}, {"Size", 0.1, 100}, {"RiseVelocity", -25, 25}}});
    for (std::string_view className : {"Seat", "VehicleSeat"})
        all.push_back({.className = className, .firstValues = {{"Occupant", Value()}}});
    all.push_back({.className = "Camera", .ranges = {{"FieldOfView", 1, 120}}});
    all.push_back({.className = "Dialog", .firstValues = {{"InUse", false}}, .ranges = {{"TriggerDistance", 0, 400}}});
    all.push_back({.className = "HumanoidDescription", .ranges = {{"BodyTypeScale", 0, 1}, {"ProportionScale", 0, 1}}});
    all.push_back({.className = "UIPageLayout", .ranges = {{"TweenTime", 0.01, INFINITY}}});
}

} // namespace mohs
