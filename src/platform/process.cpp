#include "platform/process.h"

#include "platform/event_loop.h"
#include "platform/native.h"
#include "platform/secrets.h"
#include "platform/system.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

constexpr uint64_t kPollMs = 10;
/// How long a pipe may stay open after the program has ended, held by something that escaped the kill.
constexpr double kLingerSeconds = 0.5;

Strings environmentWith(const Strings& additions)
{
    uv_env_item_t* items = nullptr;
    int count = 0;
    uv_os_environ(&items, &count);
    Strings variables = additions;
    for (int i = 0; i < count; ++i)
    {
        std::string prefix = format("{}=", items[i].name);
        if (!holdsKey(items[i].value) &&
            std::ranges::none_of(additions, [&](const std::string& added) { return added.starts_with(prefix); }))
            variables.push_back(prefix + items[i].value);
    }
    uv_os_free_environ(items, count);
    return variables;
}

std::vector<char*> pointersTo(Strings& texts)
{
    std::vector<char*> pointers;
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

class Child
{
public:
    explicit Child(const Program& program)
        : program(program)
    {
    }

    Result<Exit> run()
    {
        MOHS_CHECK(spawn());
        while (!exit)
        {
            loop.poll(kPollMs);
            if (!exit && !wasKilled && (wasInterrupted() || (program.shouldKill && program.shouldKill())))
            {
                wasKilled = true;
                tree->kill();
            }
        }

        tree.reset();
        for (double end = monotonicSeconds() + kLingerSeconds; openPipes > 0 && monotonicSeconds() < end;)
            loop.poll(kPollMs);
        return *exit;
    }

private:
    Result<> spawn()
    {
        std::array<uv_stdio_container_t, 3> streams{};
        for (size_t i = 1; i < streams.size(); ++i)
        {
            auto* pipe = EventLoop::make<uv_pipe_t>(this);
            uv_pipe_init(loop.get(), pipe, 0);
            streams[i].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE);
            streams[i].data.stream = reinterpret_cast<uv_stream_t*>(pipe);
        }
        outputStream = streams[1].data.stream;

        Strings arguments = program.arguments;
        Strings environment = environmentWith(program.environment);
        std::vector<char*> argumentPointers = pointersTo(arguments);
        std::vector<char*> environmentPointers = pointersTo(environment);
        uv_process_options_t options{
            .exit_cb = onExit,
            .file = argumentPointers[0],
            .args = argumentPointers.data(),
            .env = environmentPointers.data(),
            .cwd = program.folder.empty() ? nullptr : program.folder.c_str(),
            .flags = ProcessTree::spawnFlags(),
            .stdio_count = streams.size(),
            .stdio = streams.data(),
        };
        auto* process = EventLoop::make<uv_process_t>(this);
        if (int status = uv_spawn(loop.get(), process, &options); status < 0)
            return fail("cannot start {}: {}", arguments[0], uv_strerror(status));

        tree.emplace(process->pid);
        for (size_t i = 1; i < streams.size(); ++i)
            openPipes += uv_read_start(streams[i].data.stream, EventLoop::lendBuffer, onRead) == 0 ? 1 : 0;
        return {};
    }

    static void onExit(uv_process_t* process, int64_t code, int signal)
    {
        auto& self = *static_cast<Child*>(process->data);
        self.exit = Exit{code, signal, self.wasKilled};
    }

    static void onRead(uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer)
    {
        auto& self = *static_cast<Child*>(stream->data);
        const auto& consume = stream == self.outputStream ? self.program.onOutput : self.program.onErrorOutput;
        if (count > 0 && consume)
            consume({buffer->base, static_cast<size_t>(count)});
        if (count < 0)
        {
            --self.openPipes;
            uv_read_stop(stream);
        }
    }

    const Program& program;
    EventLoop loop;
    uv_stream_t* outputStream = nullptr;
    std::optional<ProcessTree> tree;
    int openPipes = 0;
    bool wasKilled = false;
    std::optional<Exit> exit;
};

} // namespace

std::string Exit::describe() const
{
    return signal ? format("signal {}", signal) : format("exit code {}", code);
}

Result<Exit> runProgram(const Program& program)
{
    return Child(program).run();
}

Result<std::string> captureProgram(const Strings& arguments, const std::string& folder)
{
    std::string output;
    std::string complaints;
    Program program{
        .arguments = arguments,
        .folder = folder,
        .onOutput = [&](std::string_view text) { output += text; },
        .onErrorOutput = [&](std::string_view text) { complaints += text; },
    };
    MOHS_TRY(Exit exit, runProgram(program));
    if (!exit.isSuccess())
        return fail(
            "`{}` ended with {}. {}",
            join(arguments, " "),
            exit.describe(),
            trim(complaints.empty() ? output : complaints)
        );
    return output;
}

} // namespace mohs
