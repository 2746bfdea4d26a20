#pragma once

#include "platform/text.h"

#include <cstdint>

// What each system does in a way of its own: `native_posix.cpp` for Linux and macOS, and `native_windows.cpp`.
namespace mohs
{

/// The arguments after the program's name, as UTF-8.
Strings programArguments(int argc, const char* const* argv);

/// Makes a terminal take UTF-8 and escape sequences until we exit. Returns whether it understands the latter.
bool prepareTerminal(int descriptor);
std::optional<size_t> terminalColumns(int descriptor);

/// Address space that takes memory only as it is touched, at `address` if that is free and not zero. Null when there
/// is none.
void* reserveMemory(size_t bytes, uintptr_t address = 0);
/// Reserved memory must be committed before it is touched. Returns false when the system has none.
bool commitMemory(void* start, size_t bytes, bool isSureToFill);
void releaseMemory(void* start, size_t bytes);

/// A program that has just been started, and all that it goes on to start. They are killed when this ends.
class ProcessTree
{
public:
    /// The libuv flags to start it with.
    static unsigned spawnFlags();

    explicit ProcessTree(int processId);
    ProcessTree(const ProcessTree&) = delete;
    ProcessTree& operator=(const ProcessTree&) = delete;
    ~ProcessTree();

    void kill() const;

private:
    int processId;
    [[maybe_unused]] void* job = nullptr;
};

/// While it lives, no other copy of Mohs holds one for this folder. A process that dies lets go. Where the folder is
/// missing or its file system has no locks, it holds nothing.
class FolderLock
{
public:
    explicit FolderLock(const std::string& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    intptr_t handle;
};

} // namespace mohs
