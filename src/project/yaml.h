#pragma once

#include "platform/json.h"

namespace mohs
{

/// The first document, with plain scalars typed by YAML 1.2's core schema.
Result<Json> parseYaml(std::string_view text);

} // namespace mohs
