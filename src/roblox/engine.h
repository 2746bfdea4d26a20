#pragma once

#include "roblox/world.h"

namespace mohs
{

/// Roblox's part of one VM.
class RobloxEngine final : public Engine
{
public:
    /// `classes` is called only if a script comes to an instance.
    RobloxEngine(Runtime& runtime, const Catalogue& (*classes)());

    static RobloxEngine& of(lua_State* L);

    /// The realm's own. That of a spec which is not simulated is made on first use.
    World& worldOf(Realm& realm);

    /// Pushes a function that runs the Script or LocalScript at index 1 afresh, or raises why it cannot.
    void pushCodeOfScript(lua_State* L);

    void openGlobals(lua_State* L) override;
    void openSimulatedGlobals(lua_State* L) override;
    void pushScript(lua_State* L, Realm& realm, const Module& module) override;
    [[nodiscard]] std::optional<std::string> fullNameAt(lua_State* L, int index) const override;
    [[nodiscard]] const PlaceNode* nodeAt(lua_State* L, int index) const override;
    std::optional<RequiredScript> findScript(lua_State* L) override;
    void replaceMethod(lua_State* L) override;
    [[nodiscard]] Image image() const override;
    void restore(lua_State* L, const Image& image) override;
    void markRoots() override;

private:
    Runtime& runtime;
    const Catalogue& (*classes)();
    std::optional<World> readOnlyWorld;
};

/// Sets `game`, `workspace` and their other spellings in the table on top of the stack.
void setTreeGlobals(lua_State* L, World& world);

} // namespace mohs
