#include "cli/commands.h"

#include "platform/files.h"
#include "platform/native.h"
#include "platform/secrets.h"
#include "platform/system.h"

#include <exception>

namespace mohs
{

namespace
{

int dispatch(int argc, const char* const* argv)
{
    double startedAt = monotonicSeconds();
    catchInterrupts();
    takeKeysFromEnvironment();
    Result<Options> options = parseOptions(programArguments(argc, argv));
    if (!options)
        return refuse({format("{}\n`mohs --help` lists the flags.", options.error().message)});

    if (options->command == Command::Print)
        return writeAll(1, options->text) ? 0 : 2;

    Result<std::string> folder = workingFolder();
    if (!folder)
        return refuse(folder.error());
    if (options->command == Command::Init)
        return initCommand(*options, *folder);
    if (options->command == Command::Merge)
        return mergeCommand(*options, *folder, startedAt);
    return options->watch ? watchCommand(*options, *folder) : runCommand(*options, *folder, startedAt);
}

/// An exception that nothing caught, on any thread: the run cannot be trusted.
[[noreturn]] void onUncaughtException()
{
    try
    {
        if (std::current_exception())
            std::rethrow_exception(std::current_exception());
    }
    catch (const std::exception& error)
    {
        refuse({format("Mohs cannot go on: {}", error.what())});
    }
    std::_Exit(2);
}

} // namespace

} // namespace mohs

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): the terminate handler reports it
{
    std::set_terminate(mohs::onUncaughtException);
    return mohs::dispatch(argc, argv);
}
