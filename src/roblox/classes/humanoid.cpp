#include "roblox/classes/humanoid.h"

#include "roblox/classes/classes.h"
#include "roblox/classes/values.h"
#include "roblox/enums.h"
#include "roblox/members.h"
#include "roblox/relatives.h"
#include "vm/stack.h"

#include <set>

// A humanoid's health. How it moves is the engine's.
namespace mohs
{

namespace
{

struct Life
{
    bool hasDied = false;
    std::set<std::string_view> disabledStates;
};

void setHealth(lua_State* L, Instance& humanoid, const Value& value)
{
    auto& life = humanoid.state.get<Life>();
    double old = humanoid.stored<double>("Health");
    double health = std::fmin(std::fmax(std::get<double>(value), 0), humanoid.stored<double>("MaxHealth"));
    if (life.hasDied || health == old)
        return;

    life.hasDied = health == 0 && isInWorkspace(humanoid) && !life.disabledStates.contains("Dead");
    bool dies = life.hasDied;
    humanoid.store(L, "Health", health);
    humanoid.fireEverywhere(L, "HealthChanged", {health});
    if (dies)
        humanoid.fireEverywhere(L, "Died", {});
}

void setMaxHealth(lua_State* L, Instance& humanoid, const Value& value)
{
    humanoid.store(L, "MaxHealth", std::fmax(std::get<double>(value), 0));
    setHealth(L, humanoid, humanoid.stored<double>("Health"));
}

Value getRootPart(lua_State* /*L*/, Instance& humanoid)
{
    Instance* part = humanoid.parent() ? humanoid.parent()->findChild("HumanoidRootPart") : nullptr;
    return valueOf(part && part->isA("BasePart") ? part : nullptr);
}

bool isProtected(lua_State* L, Instance& humanoid)
{
    for (Instance* above = humanoid.parent(); above && !above->isA("Workspace"); above = above->parent())
        if (childOfClass(*above, "ForceField"))
            return true;
    Instance* root = instanceIn(getRootPart(L, humanoid));
    return root && childOfClass(*root, "ForceField");
}

int takeDamage(lua_State* L)
{
    Instance& humanoid = Instance::self(L, "Humanoid");
    double amount = luaL_checknumber(L, 2);
    if (!isProtected(L, humanoid))
        setHealth(L, humanoid, roundedFor(Type::Float, humanoid.stored<double>("Health") - amount));
    return 0;
}

/// Of all the states, only death is no matter of physics.
int changeState(lua_State* L)
{
    Instance& humanoid = Instance::self(L, "Humanoid");
    if (optionalEnumItem(L, 2, "HumanoidStateType", "None").name != "Dead")
        needEngineForMethod(L);
    setHealth(L, humanoid, 0.0);
    return 0;
}

int getState(lua_State* L)
{
    if (Instance::self(L, "Humanoid").stored<double>("Health") > 0)
        needEngineForMethod(L);
    pushEnumItem(L, "HumanoidStateType", "Dead");
    return 1;
}

int setStateEnabled(lua_State* L)
{
    auto& life = Instance::self(L, "Humanoid").state.get<Life>();
    std::string_view state = checkEnumItem(L, 2, "HumanoidStateType").name;
    if (luaL_checkboolean(L, 3))
        life.disabledStates.erase(state);
    else
        life.disabledStates.insert(state);
    return 0;
}

int getStateEnabled(lua_State* L)
{
    const auto& life = Instance::self(L, "Humanoid").state.get<Life>();
    return give(L, !life.disabledStates.contains(checkEnumItem(L, 2, "HumanoidStateType").name));
}

} // namespace

bool hasDied(const Instance& humanoid)
{
    const Life* life = humanoid.state.find<Life>();
    return life && life->hasDied;
}

void addHumanoid(Behaviours& all)
{
    all.push_back({
        .className = "Humanoid",
        .methods =
            {{"TakeDamage", takeDamage},
             {"ChangeState", changeState},
             {"GetState", getState},
             {"SetStateEnabled", setStateEnabled},
             {"GetStateEnabled", getStateEnabled}},
        .properties = {{"Health", nullptr, setHealth}, {"MaxHealth", nullptr, setMaxHealth}, {"RootPart", getRootPart}},
        .firstValues =
            {{"Health", 100.0},
             {"CameraOffset", Vector3()},
             {"Jump", false},
             {"PlatformStand", false},
             {"Sit", false},
             {"TargetPoint", Vector3()},
             {"WalkToPoint", Vector3()}},
        .ranges = {{"JumpPower", 0, 1000}, {"MaxSlopeAngle", 0, 89}},
    });
    all.push_back({
        .className = "BodyColors",
        .views = {
            brickColorOf("HeadColor", "HeadColor3"),
            brickColorOf("LeftArmColor", "LeftArmColor3"),
            brickColorOf("LeftLegColor", "LeftLegColor3"),
            brickColorOf("RightArmColor", "RightArmColor3"),
            brickColorOf("RightLegColor", "RightLegColor3"),
            brickColorOf("TorsoColor", "TorsoColor3")
        },
    });
}

} // namespace mohs
