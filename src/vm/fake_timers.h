#pragma once

#include "vm/heap.h"

namespace mohs
{

/// The framework's fake timers (`FakeTimers` in luau/types.luau), as the VM's clocks and sleepers use them.
class FakeTimers
{
public:
    [[nodiscard]] bool areOn() const { return static_cast<bool>(table); }
    /// Takes the table at `index`. Any other value turns them off.
    void use(lua_State* L, int index);
    void turnOff(lua_State* L) { table.release(L); }

    [[nodiscard]] double reading(lua_State* L, const char* field) const;
    /// Under Jest's, `os.time` has fractions of a second and `DateTime.now` has none.
    [[nodiscard]] bool hasJestDates(lua_State* L) const;
    /// Takes a thread at `index`, and the values above it.
    void schedule(lua_State* L, int index, double seconds, bool reportsElapsed) const;
    /// The thread at `index` has been cancelled.
    void cancel(lua_State* L, int index) const;

private:
    void pushField(lua_State* L, const char* field) const;

    Ref table;
};

} // namespace mohs
