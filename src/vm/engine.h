#pragma once

#include "project/place_node.h"
#include "vm/module_slot.h"

#include <optional>

namespace mohs
{

class Realm;

/// What `require` of an Instance is to load.
struct RequiredScript
{
    /// The file with its code, unless it has a `source`.
    Module* file = nullptr;
    const std::string* source = nullptr;
    /// For a ModuleScript that was made or cloned while running, which is a module of its own.
    ModuleSlot* ownSlot = nullptr;
    /// Where that one runs, whoever asks for it.
    Realm* ownRealm = nullptr;
};

/// What a VM needs of Roblox, which `src/roblox` supplies.
class Engine
{
public:
    /// Each instance that scripts have met, with the id of the reference to its userdata.
    using Image = std::vector<std::pair<const PlaceNode*, int>>;

    virtual ~Engine() = default;

    /// Adds to the globals of `L` those of `globals = "roblox"`.
    virtual void openGlobals(lua_State* L) = 0;
    /// Adds to them what every simulated realm starts from.
    virtual void openSimulatedGlobals(lua_State* L) = 0;

    /// Pushes the module's `script` as the realm sees it, or nil.
    virtual void pushScript(lua_State* L, Realm& realm, const Module& module) = 0;
    /// For the Instance at `index`, as `GetFullName` gives it. Nothing for any other value.
    [[nodiscard]] virtual std::optional<std::string> fullNameAt(lua_State* L, int index) const = 0;
    /// What the project says of the Instance at `index`, or null.
    [[nodiscard]] virtual const PlaceNode* nodeAt(lua_State* L, int index) const = 0;
    /// For the argument at index 1. Nothing when Roblox would not take it either. Raises for an Instance that is no
    /// module.
    virtual std::optional<RequiredScript> findScript(lua_State* L) = 0;
    /// Takes an Instance, a method's name, and the function to call in its place, or nil.
    virtual void replaceMethod(lua_State* L) = 0;

    /// To go with a copy of the VM's memory. It holds the project's own instances alone.
    [[nodiscard]] virtual Image image() const = 0;
    virtual void restore(lua_State* L, const Image& image) = 0;
    virtual void markRoots() = 0;
};

} // namespace mohs
