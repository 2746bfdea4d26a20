#include "platform/system.h"

#include "platform/native.h"

#include <uv.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <tuple>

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

void* reserveAlignedMemory(size_t bytes)
{
    // Asking for twice the alignment and trimming would break a limit on address space that this keeps within.
    constexpr uintptr_t kAlignment = uintptr_t{1} << 32;
    static std::atomic<uintptr_t> attempts = 0;
    for (int attempt = 0; attempt < 4096; ++attempt)
    {
        void* start = reserveMemory(bytes, ((attempts++ % 4096 * 7) + 2) * kAlignment);
        if (start && reinterpret_cast<uintptr_t>(start) % kAlignment == 0)
            return start;
        if (start)
            releaseMemory(start, bytes);
    }
    return nullptr;
}

} // namespace mohs
