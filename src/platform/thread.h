#pragma once

#include <cstddef>
#include <functional>

namespace mohs
{

/// Runs `work(index)` on `count` threads at once, index 0 on the calling one, and returns when all have ended.
/// The threads get stacks deep enough for Luau's parser, which the default on macOS is not.
/// Fewer run when the system refuses a thread, so each must take work until none is left.
void runInParallel(unsigned count, const std::function<void(unsigned)>& work);

/// Calls `work` with each index below `count`, on up to `workers` threads when there are enough to pay for them.
void forEachInParallel(size_t count, unsigned workers, const std::function<void(size_t)>& work);

} // namespace mohs
