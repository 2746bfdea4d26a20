#pragma once

namespace mohs
{

/// Sets Luau's flags, once. Call it before parsing, and before making a VM.
void useLuauFlags();

} // namespace mohs
