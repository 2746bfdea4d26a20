#include "api.h"

#include <sstream>

namespace reflect
{

namespace
{

struct Omission
{
    const char* owner;
    const char* kind;
    /// With spaces between. `old=New` gives what an older spelling stands for, where it differs by more than case.
    const char* names;
};

// What Roblox's reference lists, and @rbxts/types drops because it is deprecated or its class is.
constexpr Omission kOmissions[] = {
    {"AssetService", "Method", "PromptCreateAssetAsync"},
    {"BasePart", "Method", "breakJoints getMass makeJoints resize"},
    {"BodyPosition", "Method", "lastForce=GetLastForce"},
    {"ClickDetector", "Event", "mouseClick"},
    {"CollectionService", "Method", "GetCollection"},
    {"Controller", "Method", "bindButton getButton"},
    {"CustomEvent", "Method", "GetAttachedReceivers SetValue"},
    {"CustomEvent", "Event", "ReceiverConnected ReceiverDisconnected"},
    {"CustomEventReceiver", "Method", "GetCurrentValue"},
    {"CustomEventReceiver", "Event", "EventConnected EventDisconnected SourceValueChanged"},
    {"Debris", "Method", "addItem"},
    {"FlagStand", "Event", "FlagCaptured"},
    {"FunctionalTest", "Method", "Error Failed Pass Passed Warn"},
    {"GlobalSettings", "Method", "GetFFlag GetFVariable"},
    {"HopperBin", "Event", "Deselected Selected"},
    {"Humanoid", "Method", "loadAnimation takeDamage"},
    {"InsertService", "Method", "loadAsset"},
    {"Instance",
     "Method",
     "children=GetChildren clone destroy findFirstChild getChildren isDescendantOf Remove remove"},
    {"Instance", "Event", "childAdded"},
    {"LayerCollector", "Method", "GetLayoutNodeTree"},
    {"Lighting", "Method", "getMinutesAfterMidnight setMinutesAfterMidnight"},
    {"Model", "Method", "breakJoints makeJoints move=MoveTo moveTo"},
    {"Mouse", "Event", "keyDown"},
    {"NetworkClient", "Event", "ConnectionAccepted ConnectionFailed"},
    {"NetworkReplicator", "Method", "GetPlayer"},
    {"NetworkServer", "Method", "EncryptStringForPlayerId"},
    {"Object", "Method", "isA"},
    {"Player",
     "Method",
     "isFriendsWith loadBoolean loadInstance loadNumber loadString saveBoolean saveInstance saveNumber saveString "
     "waitForDataReady"},
    {"Players", "Method", "getPlayers playerFromCharacter=GetPlayerFromCharacter players=GetPlayers"},
    {"PluginGui", "Method", "BindToClose"},
    {"PluginManager", "Method", "CreatePlugin ExportPlace ExportSelection"},
    {"PointsService", "Method", "AwardPoints GetAwardablePoints GetGamePointBalance GetPointBalance"},
    {"PointsService", "Event", "PointsAwarded"},
    {"RocketPropulsion", "Method", "fire"},
    {"Selection", "Event", "SelectionChanged"},
    {"ServiceProvider", "Method", "getService service=GetService"},
    {"SkateboardPlatform", "Event", "equipped unequipped"},
    {"Sound", "Method", "pause play stop"},
    {"ValueBase", "Event", "changed"},
    {"WorldRoot", "Method", "findPartOnRay findPartsInRegion3"},
};

void add(Api& api, const Omission& omission)
{
    std::istringstream names(omission.names);
    for (std::string name; names >> name;)
    {
        Member member{.kind = omission.kind};
        if (size_t sign = name.find('='); sign != std::string::npos)
        {
            member.aliasOf = name.substr(sign + 1);
            name.erase(sign);
        }
        api.classes.at(omission.owner).members.emplace(name, member);
    }
}

void linkOlderSpelling(const Api& api, const std::string& owner, std::string name, Member& member)
{
    if (member.aliasOf.empty() && std::islower(static_cast<unsigned char>(name[0])))
    {
        name[0] = static_cast<char>(std::toupper(name[0]));
        if (api.inherited(owner, &Class::members, name))
            member.aliasOf = name;
    }
    if (member.aliasOf.empty())
        return;

    const Member* current = api.inherited(owner, &Class::members, member.aliasOf);
    if (!current)
        throw std::runtime_error(owner + " has no " + member.aliasOf);
    std::string aliasOf = member.aliasOf;
    member = *current;
    member.aliasOf = aliasOf;
}

} // namespace

void addOmissions(Api& api)
{
    for (const Omission& omission : kOmissions)
        add(api, omission);
    for (auto& [owner, entry] : api.classes)
        for (auto& [name, member] : entry.members)
            linkOlderSpelling(api, owner, name, member);
}

} // namespace reflect
