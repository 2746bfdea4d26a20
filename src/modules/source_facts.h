#pragma once

#include "modules/instance_route.h"

namespace mohs
{

/// What a module may do when it runs, read from its syntax. Each flag errs towards true.
struct SourceFacts
{
    /// It assigns a global, or uses `_G` for more than reading a field.
    bool mayChangeGlobals = false;
    /// It uses a standard library for more than reading a field, or reaches for an environment.
    bool mayChangeLibraries = false;
    /// The strings that it passes straight to `require`.
    Strings requests;
    /// The instances that it passes to `require`.
    std::vector<InstanceRoute> routes;
    /// It uses `require` in some other way, and so may load anything.
    bool computesRequests = false;
    /// Strings given to `pcall(require, ...)`, `server:require` or a module mock, which need not name anything.
    Strings possibleRequests;
    /// The first line, or 0, where it requires what is neither a string nor an instance's route; and where that is a
    /// string put together on the spot.
    int computedRequestLine = 0;
    int builtRequestLine = 0;
};

SourceFacts gatherFacts(Luau::AstStatBlock& root);

} // namespace mohs
