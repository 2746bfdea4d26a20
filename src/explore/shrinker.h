#pragma once

#include "explore/trial.h"

namespace mohs
{

/// Whether the choice is a fault, as against a delay, an order or an input.
bool isFault(const Choice& choice);

/// Runs the test with these choices, and gives the outcome if the same failure remains.
using Retry = std::function<std::optional<Outcome>(const std::vector<Choice>& choices)>;

/// Takes away faults, makes delays and orders plain, and makes inputs smaller, for as long as the failure remains and
/// `shouldStop` allows.
Outcome shrink(Outcome failing, const Retry& retry, const std::function<bool()>& shouldStop);

} // namespace mohs
