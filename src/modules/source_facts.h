#pragma once

#include "platform/text.h"

namespace Luau
{
class AstStatBlock;
}

namespace mohs
{

/// What a module may do when it runs, read from its syntax. Each flag errs towards true.
struct SourceFacts
{
    /// It assigns a global.
    bool writesGlobals = false;
    /// It uses a standard library or `_G` for more than reading a field, or reaches for an environment.
    bool mayChangeLibraries = false;
    /// The strings that it passes straight to `require`.
    Strings requests;
    /// It uses `require` in some other way, and so may load anything.
    bool computesRequests = false;
};

SourceFacts gatherFacts(Luau::AstStatBlock& root);

} // namespace mohs
