#include "platform/system.h"

#include "platform/text.h"

#include <uv.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <tuple>

#ifndef _WIN32
#include <sys/mman.h>
#endif

namespace mohs
{

namespace
{

std::atomic<bool> interrupted = false;

void onInterrupt(int signal)
{
    interrupted = true;
    std::ignore = std::signal(signal, SIG_DFL);
}

template<typename Clock>
double secondsOn()
{
    return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

void* reserveNear(uintptr_t address, size_t bytes)
{
    void* hint = reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr): never followed
#ifdef _WIN32
    return VirtualAlloc(hint, bytes, MEM_RESERVE, PAGE_READWRITE);
#else
    void* start = mmap(hint, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? nullptr : start;
#endif
}

} // namespace

std::optional<std::string> getEnvironment(const std::string& name)
{
    std::string value(1, '\0');
    size_t size = value.size();
    int status = uv_os_getenv(name.c_str(), value.data(), &size);
    if (status == UV_ENOBUFS)
    {
        value.resize(size);
        status = uv_os_getenv(name.c_str(), value.data(), &size);
    }
    if (status < 0)
        return std::nullopt;
    value.resize(size);
    return value;
}

void setEnvironment(const std::string& name, const std::string& value)
{
    uv_os_setenv(name.c_str(), value.c_str());
}

double monotonicSeconds()
{
    return secondsOn<std::chrono::steady_clock>();
}

double unixSeconds()
{
    return secondsOn<std::chrono::system_clock>();
}

unsigned coreCount()
{
    return uv_available_parallelism();
}

std::string describeMachine()
{
    uv_utsname_t system{};
    uv_os_uname(&system);
    uv_cpu_info_t* cores = nullptr;
    int count = 0;
    uv_cpu_info(&cores, &count);
    std::string text = format("{} × {}, {}", count, count > 0 ? trim(cores->model) : "unknown", system.sysname);
    uv_free_cpu_info(cores, count);
    return text;
}

void catchInterrupts()
{
    std::ignore = std::signal(SIGINT, onInterrupt);
    std::ignore = std::signal(SIGTERM, onInterrupt);
#ifdef SIGPIPE
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
#endif
}

bool wasInterrupted()
{
    return interrupted.load(std::memory_order_relaxed);
}

void* reserveMemory(size_t bytes)
{
    return reserveNear(0, bytes);
}

void* reserveAlignedMemory(size_t bytes)
{
    // Asking for twice the alignment and trimming would break a limit on address space that this keeps within.
    constexpr uintptr_t kAlignment = uintptr_t{1} << 32;
    static std::atomic<uintptr_t> attempts = 0;
    for (int attempt = 0; attempt < 4096; ++attempt)
    {
        void* start = reserveNear(((attempts++ % 4096 * 7) + 2) * kAlignment, bytes);
        if (start && reinterpret_cast<uintptr_t>(start) % kAlignment == 0)
            return start;
        if (start)
            releaseMemory(start, bytes);
    }
    return nullptr;
}

bool commitMemory([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes, [[maybe_unused]] bool isSureToFill)
{
#ifdef _WIN32
    return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
#else
#ifdef MADV_HUGEPAGE
    // It is about to be used: one page fault in place of hundreds.
    if (isSureToFill)
        madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return true;
#endif
}

void releaseMemory(void* start, [[maybe_unused]] size_t bytes)
{
#ifdef _WIN32
    VirtualFree(start, 0, MEM_RELEASE);
#else
    munmap(start, bytes);
#endif
}

} // namespace mohs
