#include "platform/output.h"

#include "platform/native.h"
#include "platform/system.h"

#include <uv.h>

namespace mohs
{

Output::Output(int descriptor, std::optional<File> file)
    : handle(descriptor)
    , file(std::move(file))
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
    return terminalColumns(handle).value_or(80);
}

} // namespace mohs
