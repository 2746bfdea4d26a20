// Compiled into Luau's `tostring`. Only the low half of an address is the same in every run of a seed (vm/arena.h).
#include "lua.h"

#define lua_encodepointer(L, address) ((address) & 0xFFFFFFFF)
