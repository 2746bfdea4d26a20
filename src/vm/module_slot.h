#pragma once

#include "vm/heap.h"

#include <string>

namespace mohs
{

class Module;

/// One module as one realm has loaded it, or is loading it.
struct ModuleSlot
{
    /// Empty until it has loaded.
    Ref value;
    /// The last attempt to run it. An error leaves these behind, so only a look at the thread says if it goes on.
    Ref chunk;
    Ref thread;
    /// What holds those three.
    HeapObject* owner = nullptr;
    /// The `realmId` that the loading thread gets back. What a module starts outlives the script that required it.
    uint32_t requirerId = 0;
};

} // namespace mohs
