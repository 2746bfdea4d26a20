#pragma once

#include "modules/instance_route.h"

namespace mohs
{

/// What a module may load when it runs, read from its syntax. Each flag errs towards true.
struct SourceFacts
{
    /// The strings that it passes straight to `require`.
    Strings requests;
    /// The instances that it passes to `require`, `requireActual` or a module mock.
    std::vector<InstanceRoute> routes;
    /// It uses `require` in some other way, and so may load anything.
    bool computesRequests = false;
    /// Strings given to `pcall(require, ...)`, `server:require` or a module mock, which need not name anything.
    Strings possibleRequests;
    /// It may mock a module that it does not name on the spot, and so depends on which modules exist.
    bool computesMocks = false;
    /// The first line, or 0, where it requires what is neither a string nor an instance's route; and where that is a
    /// string put together on the spot.
    int computedRequestLine = 0;
    int builtRequestLine = 0;
};

SourceFacts gatherFacts(Luau::AstStatBlock& root);

} // namespace mohs
