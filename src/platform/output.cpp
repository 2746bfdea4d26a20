#include "platform/output.h"

#include "platform/system.h"

#include <uv.h>

#ifndef _WIN32
#include <sys/ioctl.h>
#endif

namespace mohs
{

Output::Output(int descriptor, std::optional<File> file)
    : handle(descriptor)
    , file(std::move(file))
    , terminal(uv_guess_handle(descriptor) == UV_TTY)
{
}

Output Output::standardOutput()
{
    return Output(1);
}

Output Output::standardError()
{
    return Output(2);
}

Result<Output> Output::toFile(const std::string& path)
{
    MOHS_TRY(File file, File::create(path));
    int descriptor = file.descriptor();
    return Output(descriptor, std::move(file));
}

void Output::write(std::string_view text)
{
    pending.append(text);
    if (pending.size() > (size_t{64} << 10))
        std::ignore = flush();
}

Result<> Output::flush()
{
    if (status)
        status = writeAll(handle, pending);
    pending.clear();
    return status;
}

bool Output::wantsColor() const
{
    return terminal && !getEnvironment("NO_COLOR") && getEnvironment("TERM") != "dumb";
}

size_t Output::columns() const
{
#ifdef _WIN32
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (GetConsoleScreenBufferInfo(uv_get_osfhandle(handle), &info))
        return static_cast<size_t>(info.srWindow.Right - info.srWindow.Left + 1);
#else
    if (winsize size{}; ioctl(handle, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        return size.ws_col;
#endif
    return 80;
}

} // namespace mohs
