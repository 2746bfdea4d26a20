#pragma once

#include "platform/result.h"

#include <map>

namespace mohs
{

/// Values by key: the contents of one `.snap` file, in Lest's format.
using Snapshots = std::map<std::string, std::string, std::less<>>;

/// The error starts with a line number.
Result<Snapshots> parseSnapshots(std::string_view text);
std::string serializeSnapshots(const Snapshots& snapshots);

} // namespace mohs
