#include "platform/output.h"

#include "platform/native.h"
#include "platform/system.h"

#include <uv.h>

namespace mohs
{

bool isStream(const std::string& path)
{
    // These lead to a plain file when the shell has redirected to one.
    bool isDescriptor = path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
                        (path.starts_with("/proc/") && contains(path, "/fd/"));
    return isDescriptor || inspectFile(path).kind == FileKind::Other;
}

Result<> writeReportFile(const std::string& path, std::string_view contents)
{
    if (!isStream(path))
        return writeFileAtomically(realPath(path).value_or(path), contents);
    MOHS_TRY(Output output, Output::toStream(path));
    output.write(contents);
    return output.flush();
}

Output::Output(int descriptor)
    : handle(descriptor)
    , terminal(uv_guess_handle(descriptor) == UV_TTY && prepareTerminal(descriptor))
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

Result<Output> Output::toStream(const std::string& path)
{
    // Opened again, a redirected one would have a position of its own, and write over our other text.
    if (path == "/dev/stdout" || path == "/dev/stderr")
        return path == "/dev/stdout" ? standardOutput() : standardError();
    MOHS_TRY(File file, File::open(path, UV_FS_O_WRONLY | UV_FS_O_APPEND));
    Output output(file.descriptor());
    output.file = std::make_shared<File>(std::move(file));
    return output;
}

Output Output::toString(std::shared_ptr<std::string> text)
{
    Output output;
    output.collected = std::move(text);
    return output;
}

void Output::write(std::string_view text)
{
    pending.append(text);
    if (pending.size() > (size_t{64} << 10))
        std::ignore = flush();
}

Result<> Output::flush()
{
    if (collected)
        collected->append(pending);
    else if (status)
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
    return terminalColumns(handle).value_or(80);
}

} // namespace mohs
