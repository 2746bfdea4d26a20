// Linked into the ThreadSanitizer build alone. A packaged libuv closes descriptors by a raw system call, which the
// sanitizer cannot see, so it would report a race whenever another thread is given the same number.

#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names that --wrap gives
extern "C" long __real_syscall(long number, ...);

extern "C" long __wrap_syscall(long number, long first, long second, long third, long fourth, long fifth, long sixth)
{
    return number == SYS_close ? close(static_cast<int>(first))
                               : __real_syscall(number, first, second, third, fourth, fifth, sixth);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
