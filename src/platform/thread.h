#pragma once

#include <functional>

namespace mohs
{

/// Runs `work(index)` on `count` threads at once, index 0 on the calling one, and returns when all have ended.
/// The threads get stacks deep enough for Luau's parser, which the default on macOS is not.
/// Fewer run when the system refuses a thread, so each must take work until none is left.
void runInParallel(unsigned count, const std::function<void(unsigned)>& work);

} // namespace mohs
