#pragma once

#include "platform/result.h"

#include <memory>
#include <set>

namespace mohs
{

/// Waits for changes in folders, and for keys typed on stdin.
class Watcher
{
public:
    struct Activity
    {
        /// Absolute paths of entries that were made, changed, moved or removed.
        std::set<std::string> paths;
        /// So much happened that the system may have dropped some of it.
        bool overflowed = false;
        std::string keys;
    };

    Watcher();
    ~Watcher();

    /// Starts to watch the folder's own entries, or starts afresh, since the path may name a new folder by now.
    /// One that is removed, made or made again is reported as changed. Safe from any thread, but not during `wait`.
    void watch(const std::string& folder);

    /// Returns after a key, after changes have come to rest, or with nothing on Ctrl-C. Changes since the last call
    /// count too. Fails if some folder could not be watched.
    Result<Activity> wait();

    [[nodiscard]] bool readsKeys() const;

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace mohs
