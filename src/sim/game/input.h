#pragma once

#include "sim/server.h"

// A client's keyboard and mouse, and the services that scripts hear of them by.
namespace mohs
{

void addInput(Behaviours& all);
void addActions(Behaviours& all);
/// The rest of what a client's scripts ask of their device as they start.
void addDevice(Behaviours& all);

/// A new InputObject that has begun. `type` is an item of `Enum.UserInputType`.
Instance& makeInput(Client& client, std::string_view type, const EnumItem& key);
/// Tells the client's actions and UserInputService. `isTaken` says that an interface has used the input. Returns
/// whether anything has.
bool beginInput(lua_State* L, Client& client, Instance& input, bool isTaken);
void endInput(lua_State* L, Client& client, Instance& input, bool isTaken);
/// Null unless the key is down.
Instance* heldInput(Client& client, const EnumItem& key);
/// Calls the actions that are bound to the input, until one sinks it. Returns whether one did.
bool callActions(lua_State* L, Client& client, Instance& input);

Instance& mouseOf(Client& client);

/// Null when no text box has the focus.
Instance* focusedTextBox(Client& client);
void captureFocus(lua_State* L, Client& client, Instance& box);
void releaseFocus(lua_State* L, Client& client, bool isSubmitted);

/// Fires an event on a client's instance now, and on the server's after the latency.
void fireOnBothSides(lua_State* L, Instance& copy, std::string_view event, std::initializer_list<Value> arguments);

} // namespace mohs
