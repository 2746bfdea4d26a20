#include "sim/game/playing.h"

#include "roblox/classes/values.h"
#include "roblox/enums.h"
#include "sim/game/characters.h"
#include "sim/game/game.h"
#include "sim/game/input.h"
#include "sim/game/tools.h"

namespace mohs
{

namespace
{

constexpr double kUsualPressSeconds = 0.1;

[[noreturn]] void refuse(lua_State* L, const Instance& target, std::string_view why)
{
    raise(L, format("cannot {} {}: {}", nameOfRunning(L), target.fullName(), why));
}

/// A player or a character stands for its root part.
Instance& partToTouch(lua_State* L, int index, const Server& server)
{
    Instance& given = Instance::check(L, index);
    Instance* part = given.onServer();
    if (part && part->isA("Player"))
        part = instanceIn(part->get(L, "Character"));
    if (part && part->isA("Model"))
        part = part->findChild("HumanoidRootPart");
    if (!part || !part->isA("BasePart") || &part->world != &server.tree)
        refuse(L, given, "it is neither a part of this server, nor a character, nor a player who has one");
    if (!isInWorkspace(*part))
        refuse(L, *part, "it is not in Workspace");
    if (!part->stored<bool>("CanTouch"))
        refuse(L, *part, "its CanTouch is false");
    return *part;
}

/// What the engine does when a limb of a character meets a part.
void meet(lua_State* L, Instance& limb, Instance& part)
{
    Instance* humanoid = limb.parent() ? childOfClass(*limb.parent(), "Humanoid") : nullptr;
    if (!humanoid)
        return;
    humanoid->fireEverywhere(L, "Touched", {&part, &limb});
    Instance* player = limb.parent() && Game::of(limb.world) ? playerOfCharacter(L, *limb.parent()) : nullptr;
    if (!player || humanoid->stored<double>("Health") == 0)
        return;

    Instance* tool = part.name() == "Handle" ? part.parent() : nullptr;
    if (tool && tool->isA("Tool") && isInWorkspace(*tool) && !childOfClass(*tool->parent(), "Humanoid"))
        equip(L, *limb.parent(), *tool);
    if (part.isA("SpawnLocation") && part.stored<bool>("AllowTeamChangeOnTouch") && part.stored<bool>("Enabled"))
    {
        player->set(L, "TeamColor", part.get(L, "TeamColor"));
        player->set(L, "Neutral", part.get(L, "Neutral"));
    }
}

void checkIsPresent(lua_State* L, const Client& client)
{
    if (client.isDead)
        raise(L, format("cannot {}: {}", nameOfRunning(L), Client::kPlayerHasLeft));
}

/// As the client has it. The test may give the server's.
Instance& targetOf(lua_State* L, Client& client, std::string_view className)
{
    checkIsPresent(L, client);
    Instance& given = Instance::check(L, 2, className);
    Instance* own = client.tree.view(given);
    if (!own || !own->service())
        refuse(L, given, "it is not in the game as this client has it");
    client.universe.use();
    client.universe.note(client, format("{} {}", nameOfRunning(L), own->name()), L);
    return *own;
}

Instance& ownPlayer(Client& client)
{
    return *client.tree.view(client.player);
}

void checkIsShown(lua_State* L, Client& client, Instance& element)
{
    Instance* layer = holderOfClass(element, "LayerCollector");
    if (!layer)
        refuse(L, element, "it is in no ScreenGui, SurfaceGui or BillboardGui");
    const Instance* gui = holderOfClass(*layer, "PlayerGui");
    bool isOnAPart = !layer->isA("ScreenGui") && isInWorkspace(*layer);
    if (!isOnAPart && !(gui && gui->parent() == &ownPlayer(client)))
        refuse(L, element, "it is not in this player's PlayerGui");
    if (!layer->stored<bool>("Enabled"))
        refuse(L, element, format("{} is not Enabled", layer->name()));
    for (Instance* at = &element; at != layer; at = at->parent())
        for (std::string_view flag : {"Visible", "Interactable"})
            if (at->isA("GuiObject") && !at->stored<bool>(flag))
                refuse(L, element, format("{} is not {}", at == &element ? "it" : at->name(), flag));
}

void checkIsAlive(lua_State* L, Client& client, const Instance& target)
{
    Instance* character = instanceIn(ownPlayer(client).get(L, "Character"));
    Instance* humanoid = character ? childOfClass(*character, "Humanoid") : nullptr;
    if (!character || (humanoid && humanoid->stored<double>("Health") == 0))
        refuse(L, target, "the player has no living character");
}

/// For what lies in the world, and takes a character to use.
void checkIsInReach(lua_State* L, Client& client, Instance& target)
{
    if (!isInWorkspace(target))
        refuse(L, target, "it is not in Workspace");
    if (!(target.stored<double>("MaxActivationDistance") > 0))
        refuse(L, target, "its MaxActivationDistance is 0");
    if (Game::of(client.tree))
        checkIsAlive(L, client, target);
}

Instance& makeClick(Client& client)
{
    return makeInput(client, "MouseButton1", *findEnum("KeyCode")->find(0));
}

void clickButton(lua_State* L, Client& client, Instance& button)
{
    checkIsShown(L, client, button);
    Instance& input = makeClick(client);
    Heap::Pins pins(client.tree.heap, &input);
    releaseFocus(L, client, false);
    beginInput(L, client, input, true);
    button.fire(L, "InputBegan", {&input});
    fireOnBothSides(L, button, "MouseButton1Down", {0.0, 0.0});
    endInput(L, client, input, true);
    button.fire(L, "InputEnded", {&input});
    fireOnBothSides(L, button, "MouseButton1Up", {0.0, 0.0});
    fireOnBothSides(L, button, "MouseButton1Click", {});
    if (button.stored<bool>("Active"))
        button.fire(L, "Activated", {&input, 0.0});
}

/// On a ClickDetector, or with a tool.
void clickWorld(lua_State* L, Client& client, Instance& target)
{
    bool isTool = target.isA("Tool");
    if (!isTool)
        checkIsInReach(L, client, target);
    else if (target.parent() != instanceIn(ownPlayer(client).get(L, "Character")))
        refuse(L, target, "the player does not hold it");
    else
        checkIsAlive(L, client, target);

    Instance& input = makeClick(client);
    Heap::Pins pins(client.tree.heap, &input);
    releaseFocus(L, client, false);
    bool isTaken = beginInput(L, client, input, false);
    bool activates = isTool && !isTaken && isUsable(target) && !target.stored<bool>("ManualActivationOnly");
    if (!isTaken)
        mouseOf(client).fire(L, "Button1Down", {});
    if (activates)
        fireOnBothSides(L, target, "Activated", {});
    if (!isTool && !isTaken)
        fireOnBothSides(L, target, "MouseClick", {&ownPlayer(client)});
    endInput(L, client, input, false);
    if (!isTaken)
        mouseOf(client).fire(L, "Button1Up", {});
    if (activates)
        fireOnBothSides(L, target, "Deactivated", {});
}

/// On the prompt and on its service.
void announce(lua_State* L, Client& client, Instance& prompt, std::string_view event, std::string_view serviceEvent)
{
    Instance& player = ownPlayer(client);
    Instance& service = client.tree.service("ProximityPromptService");
    fireOnBothSides(L, prompt, event, {&player});
    if (prompt.original())
        fireOnBothSides(L, service, serviceEvent, {&prompt, &player});
    else
        service.fire(L, serviceEvent, {&prompt, &player});
}

void finishTrigger(lua_State* L, Client& client, Instance& prompt)
{
    announce(L, client, prompt, "Triggered", "PromptTriggered");
    announce(L, client, prompt, "TriggerEnded", "PromptTriggerEnded");
}

} // namespace

void touch(lua_State* L, Server& server)
{
    Instance& first = partToTouch(L, 2, server);
    Instance& second = partToTouch(L, 3, server);
    if (&first == &second)
        refuse(L, first, "a part does not touch itself");
    if (first.stored<bool>("Anchored") && second.stored<bool>("Anchored"))
        refuse(L, first, format("it and {} are both anchored", second.name()));
    server.universe.use();
    server.universe.note(server, format("touch {} {}", first.name(), second.name()), L);

    for (auto [part, other] : {std::pair(&first, &second), {&second, &first}})
    {
        auto separate = [held = server.tree.hold(*part), heldOther = server.tree.hold(*other)](lua_State* running)
        { held->fireEverywhere(running, "TouchEnded", {heldOther.get()}); };
        server.schedule.after(server.schedule.frameAfter(0) - server.schedule.now(), &server, separate);
    }
    first.fireEverywhere(L, "Touched", {&second});
    second.fireEverywhere(L, "Touched", {&first});
    meet(L, first, second);
    meet(L, second, first);
}

void click(lua_State* L, Client& client)
{
    Instance& target = targetOf(L, client, "Instance");
    Heap::Pins pins(client.tree.heap, &target);
    if (target.isA("GuiButton"))
        clickButton(L, client, target);
    else if (target.isA("ClickDetector") || target.isA("Tool"))
        clickWorld(L, client, target);
    else
        refuse(L, target, format("it is a {}, and not a button, a ClickDetector or a Tool", target.type.name()));
}

void press(lua_State* L, Client& client)
{
    checkIsPresent(L, client);
    const EnumItem& key = checkEnumItem(L, 2, "KeyCode");
    Ticks duration = toTicks(luaL_optnumber(L, 3, kUsualPressSeconds));
    client.universe.use();
    client.universe.note(client, format("press {}", key.name), L);
    bool isTyping = focusedTextBox(client) != nullptr;
    if (Instance* earlier = heldInput(client, key))
        endInput(L, client, *earlier, isTyping);

    bool isOfGamepad = key.name.starts_with("Button") || key.name.starts_with("DPad");
    Instance& input = makeInput(client, isOfGamepad ? "Gamepad1" : "Keyboard", key);
    auto release = [&client, held = client.tree.hold(input), isTyping](lua_State* running)
    { endInput(running, client, *held, isTyping); };
    client.schedule.after(duration, &client, release);
    beginInput(L, client, input, isTyping);
    if (isTyping && (key.name == "Return" || key.name == "Escape"))
        releaseFocus(L, client, key.name == "Return");
    if (!isTyping && key.name == "Space")
        client.tree.service("UserInputService").fire(L, "JumpRequest", {});
}

void typeText(lua_State* L, Client& client)
{
    Instance& box = targetOf(L, client, "TextBox");
    Heap::Pins pins(client.tree.heap, &box);
    std::string_view text = checkText(L, 3);
    bool submits = luaL_optboolean(L, 4, true) != 0;
    checkIsShown(L, client, box);
    if (!box.stored<bool>("TextEditable"))
        refuse(L, box, "it is not TextEditable");

    captureFocus(L, client, box);
    // A character at a time, since a script may filter each.
    auto continues = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; };
    while (!text.empty() && focusedTextBox(client) == &box)
    {
        auto size = static_cast<size_t>(std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin());
        box.set(L, "Text", box.stored<std::string>("Text") + std::string(text.substr(0, size)));
        client.runtime.scheduler.runDeferred(L);
        text.remove_prefix(size);
    }
    if (submits && focusedTextBox(client) == &box)
        releaseFocus(L, client, true);
}

void trigger(lua_State* L, Client& client)
{
    Instance& prompt = targetOf(L, client, "ProximityPrompt");
    Heap::Pins pins(client.tree.heap, &prompt);
    if (!prompt.stored<bool>("Enabled") || !client.tree.service("ProximityPromptService").stored<bool>("Enabled"))
        refuse(L, prompt, "it is not Enabled");
    checkIsInReach(L, client, prompt);

    double seconds = prompt.stored<double>("HoldDuration");
    if (!(seconds > 0))
        return finishTrigger(L, client, prompt);
    auto endHold = [&client, held = client.tree.hold(prompt)](lua_State* running)
    {
        announce(running, client, *held, "PromptButtonHoldEnded", "PromptButtonHoldEnded");
        if (held->stored<bool>("Enabled") && isInWorkspace(*held))
            finishTrigger(running, client, *held);
    };
    client.schedule.after(toTicks(seconds), &client, endHold);
    announce(L, client, prompt, "PromptButtonHoldBegan", "PromptButtonHoldBegan");
}

} // namespace mohs
