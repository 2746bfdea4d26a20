#include "sim/game/input.h"

#include "roblox/enums.h"
#include "roblox/members.h"

namespace mohs
{

namespace
{

struct InputState
{
    void trace(Heap& heap) const
    {
        for (Instance* input : held)
            heap.mark(input);
        heap.mark(focused);
        heap.mark(mouse);
    }

    std::vector<Instance*> held;
    Instance* focused = nullptr;
    Instance* mouse = nullptr;
};

InputState& stateOf(Client& client)
{
    return client.state.get<InputState>();
}

Instance& inputService(Client& client)
{
    return client.tree.service("UserInputService");
}

const EnumItem* typeOf(Instance* input)
{
    return input->stored<const EnumItem*>("UserInputType");
}

int isKeyDown(lua_State* L)
{
    return give(L, heldInput(Client::ofSelf(L, "UserInputService"), checkEnumItem(L, 2, "KeyCode")) != nullptr);
}

int isMouseButtonPressed(lua_State* L)
{
    const std::vector<Instance*>& held = stateOf(Client::ofSelf(L, "UserInputService")).held;
    return give(L, std::ranges::count(held, &checkEnumItem(L, 2, "UserInputType"), typeOf) > 0);
}

int getKeysPressed(lua_State* L)
{
    std::vector<Instance*> keys = stateOf(Client::ofSelf(L, "UserInputService")).held;
    std::erase_if(keys, [](Instance* input) { return typeOf(input)->name != "Keyboard"; });
    return give(L, keys);
}

int getFocusedTextBox(lua_State* L)
{
    return give(L, focusedTextBox(Client::ofSelf(L, "UserInputService")));
}

int getMouse(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Player");
    return give(L, realm.asServer() ? nullptr : &mouseOf(static_cast<Client&>(realm)));
}

int focusSelf(lua_State* L)
{
    captureFocus(L, Client::ofSelf(L, "TextBox"), Instance::self(L));
    return 0;
}

int releaseSelf(lua_State* L)
{
    Client& client = Client::ofSelf(L, "TextBox");
    if (focusedTextBox(client) == &Instance::self(L))
        releaseFocus(L, client, lua_toboolean(L, 2) != 0);
    return 0;
}

int isFocused(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "TextBox");
    return give(L, !realm.asServer() && focusedTextBox(static_cast<Client&>(realm)) == &Instance::self(L));
}

} // namespace

Instance& makeInput(Client& client, std::string_view type, const EnumItem& key)
{
    return client.tree.make("InputObject")
        .with("UserInputType", &enumItem("UserInputType", type))
        .with("KeyCode", &key)
        .with("UserInputState", &enumItem("UserInputState", "Begin"));
}

bool beginInput(lua_State* L, Client& client, Instance& input, bool isTaken)
{
    stateOf(client).held.push_back(&input);
    isTaken = isTaken || callActions(L, client, input);
    inputService(client).fire(L, "InputBegan", {&input, isTaken});
    return isTaken;
}

void endInput(lua_State* L, Client& client, Instance& input, bool isTaken)
{
    if (std::erase(stateOf(client).held, &input) == 0)
        return;
    Heap::Pins pins(client.tree.heap, &input);
    // Deferred handlers of its beginning must still see it as begun.
    client.runtime.scheduler.runDeferred(L);
    input.store(L, "UserInputState", &enumItem("UserInputState", "End"));
    isTaken = isTaken || callActions(L, client, input);
    inputService(client).fire(L, "InputEnded", {&input, isTaken});
}

Instance* heldInput(Client& client, const EnumItem& key)
{
    const std::vector<Instance*>& held = stateOf(client).held;
    auto found =
        std::ranges::find(held, &key, [](Instance* input) { return input->stored<const EnumItem*>("KeyCode"); });
    return found == held.end() ? nullptr : *found;
}

Instance& mouseOf(Client& client)
{
    Instance*& mouse = stateOf(client).mouse;
    if (!mouse)
        mouse = &client.tree.make("PlayerMouse");
    return *mouse;
}

Instance* focusedTextBox(Client& client)
{
    Instance* box = stateOf(client).focused;
    return box && box->service() ? box : nullptr;
}

void captureFocus(lua_State* L, Client& client, Instance& box)
{
    if (focusedTextBox(client) == &box)
        return;
    releaseFocus(L, client, false);
    stateOf(client).focused = &box;
    if (box.stored<bool>("ClearTextOnFocus"))
        box.set(L, "Text", std::string());
    box.fire(L, "Focused", {});
    inputService(client).fire(L, "TextBoxFocused", {&box});
}

void releaseFocus(lua_State* L, Client& client, bool isSubmitted)
{
    Instance* box = focusedTextBox(client);
    stateOf(client).focused = nullptr;
    if (!box)
        return;
    Heap::Pins pins(client.tree.heap, box);
    Instance* cause = isSubmitted ? &makeInput(client, "Keyboard", enumItem("KeyCode", "Return")) : nullptr;
    pins.add(cause);
    box->fire(L, "FocusLost", {isSubmitted, valueOf(cause)});
    inputService(client).fire(L, "TextBoxFocusReleased", {box});
}

void fireOnBothSides(lua_State* L, Instance& copy, std::string_view event, std::initializer_list<Value> arguments)
{
    auto& client = static_cast<Client&>(SimulatedRealm::of(copy));
    Heap::Pins pins(client.tree.heap, &copy);
    if (Instance* original = copy.original())
    {
        World& tree = original->world;
        std::vector<Value> sent = arguments;
        std::vector<std::shared_ptr<Instance>> held = {tree.hold(*original)};
        for (Value& argument : sent)
            if (Instance* mentioned = instanceIn(argument))
                argument = held.emplace_back(tree.hold(*mentioned->onServer())).get();
        auto fire = [held, sent, name = std::string(event)](lua_State* running) { held[0]->fire(running, name, sent); };
        client.universe.use();
        client.schedule.after(client.nextDelay(true), &client, fire);
    }
    copy.fire(L, event, arguments);
}

void addInput(Behaviours& all)
{
    all.push_back({
        .className = "UserInputService",
        .methods = {
            {"IsKeyDown", isKeyDown},
            {"IsMouseButtonPressed", isMouseButtonPressed},
            {"GetKeysPressed", getKeysPressed},
            {"GetFocusedTextBox", getFocusedTextBox}
        },
    });
    all.push_back({.className = "Player", .methods = {{"GetMouse", getMouse}}});
    all.push_back({
        .className = "TextBox",
        .methods = {{"CaptureFocus", focusSelf}, {"ReleaseFocus", releaseSelf}, {"IsFocused", isFocused}},
    });
}

} // namespace mohs
