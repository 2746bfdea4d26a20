#include "platform/native.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>

namespace mohs
{

Strings programArguments(int argc, const char* const* argv)
{
    return {argv + 1, argv + argc};
}

bool prepareTerminal(int /*descriptor*/)
{
    return true;
}

std::optional<size_t> terminalColumns(int descriptor)
{
    winsize size{};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? std::optional<size_t>(size.ws_col)
                                                                        : std::nullopt;
}

void* reserveMemory(size_t bytes, uintptr_t address)
{
    void* hint = reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr): never followed
    void* start = mmap(hint, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? nullptr : start;
}

bool commitMemory([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes, [[maybe_unused]] bool isSureToFill)
{
#ifdef MADV_HUGEPAGE
    // One page fault in place of hundreds.
    if (isSureToFill)
        madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return true;
}

void releaseMemory(void* start, size_t bytes)
{
    munmap(start, bytes);
}

unsigned ProcessTree::spawnFlags()
{
    // Its own process group, so that one signal reaches all that it starts.
    return UV_PROCESS_DETACHED;
}

ProcessTree::ProcessTree(int processId)
    : processId(processId)
{
}

ProcessTree::~ProcessTree()
{
    kill();
}

void ProcessTree::kill() const
{
    uv_kill(-processId, SIGKILL);
}

FolderLock::FolderLock(const std::string& folder)
    : handle(open(folder.c_str(), O_RDONLY | O_CLOEXEC))
{
    flock(static_cast<int>(handle), LOCK_EX);
}

FolderLock::~FolderLock()
{
    close(static_cast<int>(handle));
}

} // namespace mohs
