#pragma once

struct lua_State;

namespace mohs
{

/// While it lives, makes a VM call a function about once a millisecond, at its next safepoint. Between ticks the VM has
/// no interrupt set, so deadlines and sampling cost its loops nothing. One thread ticks every VM of the process.
class Ticker
{
public:
    using Interrupt = void (*)(lua_State* L, int gc);

    Ticker(lua_State* L, Interrupt interrupt);
    Ticker(const Ticker&) = delete;
    Ticker& operator=(const Ticker&) = delete;
    ~Ticker();

    void tick() const;
    static void setInterrupt(lua_State* L, Interrupt interrupt);

private:
    lua_State* state;
    Interrupt interrupt;
};

} // namespace mohs
