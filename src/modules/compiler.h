#pragma once

#include "modules/source_facts.h"
#include "platform/result.h"

namespace mohs
{

struct CompileSettings
{
    int optimizationLevel = 1;
    bool coverage = false;
};

struct Compiled
{
    std::string bytecode;
    SourceFacts facts;
};

/// A syntax error comes back as `name:line: message`.
Result<Compiled> compileSource(std::string_view source, std::string_view name, const CompileSettings& settings);

} // namespace mohs
