#include "platform/native.h"

#include "platform/hash.h"

#include <uv.h>

#include "platform/wide_text.h"

#include <shellapi.h>

#include <cstdlib>

namespace mohs
{

Strings programArguments(int /*argc*/, const char* const* /*argv*/)
{
    // `argv` has passed through the system's code page, which lacks most characters.
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    Strings arguments;
    for (int i = 1; i < count; ++i)
        arguments.push_back(fromWide(wide[i]));
    LocalFree(static_cast<void*>(wide));
    return arguments;
}

bool prepareTerminal(int descriptor)
{
    // The code page belongs to the console, and would outlive us.
    static const UINT kOldCodePage = GetConsoleOutputCP();
    if (GetConsoleOutputCP() != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        std::atexit([] { SetConsoleOutputCP(kOldCodePage); });
    DWORD mode = 0;
    HANDLE console = uv_get_osfhandle(descriptor);
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::optional<size_t> terminalColumns(int descriptor)
{
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (!GetConsoleScreenBufferInfo(uv_get_osfhandle(descriptor), &info))
        return std::nullopt;
    return static_cast<size_t>(info.srWindow.Right - info.srWindow.Left + 1);
}

void* reserveMemory(size_t bytes, uintptr_t address)
{
    void* hint = reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr): never followed
    return VirtualAlloc(hint, bytes, MEM_RESERVE, PAGE_READWRITE);
}

bool commitMemory(void* start, size_t bytes, bool /*isSureToFill*/)
{
    return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void releaseMemory(void* start, size_t /*bytes*/)
{
    VirtualFree(start, 0, MEM_RELEASE);
}

unsigned ProcessTree::spawnFlags()
{
    return 0;
}

ProcessTree::ProcessTree(int processId)
    : processId(processId)
    , job(CreateJobObjectW(nullptr, nullptr))
{
    // What a member of a job starts is in the job too, and the system closes it even if we are killed.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
    HANDLE process = OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, static_cast<DWORD>(processId));
    AssignProcessToJobObject(job, process);
    CloseHandle(process);
}

ProcessTree::~ProcessTree()
{
    CloseHandle(job);
}

void ProcessTree::kill() const
{
    TerminateJobObject(job, 1);
    // It is in no job if we are in one that allows no other.
    uv_kill(processId, SIGKILL);
}

// NOLINTBEGIN(performance-no-int-to-ptr): a handle is no pointer
FolderLock::FolderLock(const std::string& folder)
    : handle(
          reinterpret_cast<intptr_t>(
              CreateMutexW(nullptr, FALSE, toWide(format("mohs-{:x}", stableHash(asciiLower(folder)))).c_str())
          )
      )
{
    WaitForSingleObject(reinterpret_cast<HANDLE>(handle), INFINITE);
}

FolderLock::~FolderLock()
{
    ReleaseMutex(reinterpret_cast<HANDLE>(handle));
    CloseHandle(reinterpret_cast<HANDLE>(handle));
}
// NOLINTEND(performance-no-int-to-ptr)

} // namespace mohs
