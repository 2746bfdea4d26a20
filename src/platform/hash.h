#pragma once

#include <cstdint>
#include <string_view>

namespace mohs
{

/// XXH3: the same on every machine and in every release. Not for secrets.
uint64_t stableHash(std::string_view bytes, uint64_t seed = 0);

} // namespace mohs
