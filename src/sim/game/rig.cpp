#include "sim/game/rig.h"

#include "roblox/classes/values.h"
#include "roblox/enums.h"
#include "roblox/relatives.h"

namespace mohs
{

namespace
{

struct Limb
{
    std::string_view name;
    Vector3 size;
    Vector3 position;
    /// The Motor6D in it, and the part that this joins it to.
    std::string_view joint;
    std::string_view joinedTo;
    std::string_view attachment;
};

constexpr std::array<Limb, 16> kLimbs = {{
    {"HumanoidRootPart", {2, 2, 1}, {0, 0, 0}, "", "", "RootAttachment"},
    {"LowerTorso", {2, 0.4F, 1}, {0, -0.8F, 0}, "Root", "HumanoidRootPart", "WaistCenterAttachment"},
    {"UpperTorso", {2, 1.6F, 1}, {0, 0.2F, 0}, "Waist", "LowerTorso", "BodyBackAttachment"},
    {"Head", {2, 1, 1}, {0, 1.5F, 0}, "Neck", "UpperTorso", "HatAttachment"},
    {"LeftUpperArm", {1, 0.85F, 1}, {-1.5F, 0.575F, 0}, "LeftShoulder", "UpperTorso", "LeftShoulderAttachment"},
    {"LeftLowerArm", {1, 0.85F, 1}, {-1.5F, -0.275F, 0}, "LeftElbow", "LeftUpperArm"},
    {"LeftHand", {1, 0.3F, 1}, {-1.5F, -0.85F, 0}, "LeftWrist", "LeftLowerArm", "LeftGripAttachment"},
    {"RightUpperArm", {1, 0.85F, 1}, {1.5F, 0.575F, 0}, "RightShoulder", "UpperTorso", "RightShoulderAttachment"},
    {"RightLowerArm", {1, 0.85F, 1}, {1.5F, -0.275F, 0}, "RightElbow", "RightUpperArm"},
    {"RightHand", {1, 0.3F, 1}, {1.5F, -0.85F, 0}, "RightWrist", "RightLowerArm", "RightGripAttachment"},
    {"LeftUpperLeg", {1, 0.85F, 1}, {-0.5F, -1.425F, 0}, "LeftHip", "LowerTorso"},
    {"LeftLowerLeg", {1, 0.85F, 1}, {-0.5F, -2.275F, 0}, "LeftKnee", "LeftUpperLeg"},
    {"LeftFoot", {1, 0.3F, 1}, {-0.5F, -2.85F, 0}, "LeftAnkle", "LeftLowerLeg", "LeftFootAttachment"},
    {"RightUpperLeg", {1, 0.85F, 1}, {0.5F, -1.425F, 0}, "RightHip", "LowerTorso"},
    {"RightLowerLeg", {1, 0.85F, 1}, {0.5F, -2.275F, 0}, "RightKnee", "RightUpperLeg"},
    {"RightFoot", {1, 0.3F, 1}, {0.5F, -2.85F, 0}, "RightAnkle", "RightLowerLeg", "RightFootAttachment"},
}};

} // namespace

Instance& makeRig(World& world)
{
    Instance& rig = world.make("Model");
    for (const Limb& limb : kLimbs)
    {
        Instance& part = addChild(rig, "Part", limb.name);
        part.with("Size", limb.size).with("CFrame", toDatum(CFrame{limb.position}));
        part.with("CanCollide", limb.name.ends_with("Torso") || limb.name == "Head");
        if (!limb.attachment.empty())
            addChild(part, "Attachment", limb.attachment);
        if (limb.joint.empty())
        {
            rig.with("PrimaryPart", &part.with("Transparency", 1.0));
            continue;
        }
        Vector3 offset = limb.position - std::ranges::find(kLimbs, limb.joinedTo, &Limb::name)->position;
        Instance& joint = addChild(part, "Motor6D", limb.joint);
        joint.with("Part0", rig.findChild(limb.joinedTo)).with("Part1", &part).with("C0", toDatum(CFrame{offset}));
    }
    addChild(rig, "BodyColors", "Body Colors");
    Instance& humanoid = addChild(rig, "Humanoid", "Humanoid");
    humanoid.with("RigType", &enumItem("HumanoidRigType", "R15")).with("HipHeight", 2.0);
    addChild(humanoid, "Animator", "Animator");
    return rig;
}

} // namespace mohs
