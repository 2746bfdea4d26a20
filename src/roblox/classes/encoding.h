#pragma once

#include "platform/result.h"

#include <lua.h>

namespace mohs
{

/// Pushes a buffer of what Zstandard data holds, or nothing when that fails.
Result<> pushDecompressed(lua_State* L, std::string_view compressed);

} // namespace mohs
