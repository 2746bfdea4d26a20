#pragma once

#include "platform/result.h"

#include <lua.h>

// Luau values to JSON and back, with the losses that Roblox's own encoding has.
namespace mohs
{

struct EncodingRules
{
    /// Encoding stops soon after this, so the text may be incomplete when it is longer.
    size_t maxBytes = 0;
    /// A function or userdata inside a table becomes null, and is no error.
    bool nullsOthers = false;
    /// Keys come as a loop over the table gives them, as in Roblox, and are not sorted.
    bool keepsOrder = false;
};

/// The error names what could not be encoded, such as "function".
Result<std::string> encodeValue(lua_State* L, int index, const EncodingRules& rules);
Result<> pushParsed(lua_State* L, std::string_view json);
/// For what `encodeValue` gave. Empty text is nil.
void pushStored(lua_State* L, std::string_view json);

} // namespace mohs
