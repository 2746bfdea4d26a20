#include "platform/watcher.h"

#include "platform/event_loop.h"
#include "platform/files.h"
#include "platform/path.h"
#include "platform/system.h"

#include <mutex>
#include <utility>

namespace mohs
{

namespace
{

/// One save is several events a moment apart. A longer pause would be felt; a save that is read too early is only
/// followed by another pass.
constexpr uint64_t kQuietMs = 3;
constexpr double kLongestBurstSeconds = 1;
/// A quarter of what Linux queues by default. libuv does not pass on its overflow event.
constexpr size_t kEventsBeforeOverflow = 4096;
/// How soon a signal is noticed, or a folder that the system does not report.
constexpr uint64_t kIdlePollMs = 100;

} // namespace

struct Watcher::State
{
    struct Folder
    {
        State* state = nullptr;
        std::string path;
        uv_fs_event_t* handle = nullptr;
        bool isLink = false;
        /// Of what the path led to when it was last looked at: 0 for nothing, and unset when that may be removed.
        std::optional<uint64_t> identity;
    };

    // Declared before the loop, which may call back into them as it closes.
    StringMap<Folder> folders;
    Activity activity;
    EventLoop loop;
    std::mutex mutex;
    Result<> status;
    size_t events = 0;
    uv_stream_t* input = nullptr;
    uv_tty_t* terminal = nullptr;

    void openInput()
    {
        uv_handle_type type = uv_guess_handle(0);
        if (type == UV_TTY)
        {
            terminal = EventLoop::make<uv_tty_t>(this);
            if (uv_tty_init(loop.get(), terminal, 0, 1) < 0)
                EventLoop::discard(std::exchange(terminal, nullptr));
            input = reinterpret_cast<uv_stream_t*>(terminal);
        }
        else if (type == UV_NAMED_PIPE)
        {
            auto* pipe = EventLoop::make<uv_pipe_t>(this);
            uv_pipe_init(loop.get(), pipe, 0);
            input = uv_pipe_open(pipe, 0) == 0 ? reinterpret_cast<uv_stream_t*>(pipe) : nullptr;
        }
        if (input)
            uv_read_start(input, EventLoop::lendBuffer, onInput);
    }

    static void onInput(uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer)
    {
        if (count > 0)
            static_cast<State*>(stream->data)->activity.keys.append(buffer->base, static_cast<size_t>(count));
        if (count < 0)
            uv_read_stop(stream);
    }

    static void onChange(uv_fs_event_t* handle, const char* name, int /*kinds*/, int result)
    {
        Folder& folder = *static_cast<Folder*>(handle->data);
        State& self = *folder.state;
        self.activity.overflowed |= ++self.events > kEventsBeforeOverflow || result < 0 || !name;
        if (!name)
            return;
        std::string path = path::resolve(folder.path, name);
        // The folder's own removal comes under its name, and a new one may get the same identity.
        if (name == path::name(folder.path) && inspectFile(path).kind == FileKind::Missing)
            folder.identity.reset();
        self.activity.paths.insert(std::move(path));
    }

    /// Those whose coming and going no watched folder reports.
    std::vector<Folder*> findUnreported()
    {
        std::vector<Folder*> unreported;
        for (auto& [path, folder] : folders)
            if (folder.isLink || !folders.contains(path::parent(path)))
                unreported.push_back(&folder);
        return unreported;
    }

    void checkIdentity(Folder& folder)
    {
        uint64_t now = inspectFile(folder.path).identity;
        if (std::exchange(folder.identity, now) == now)
            return;
        activity.paths.insert(folder.path);
        ++events;
    }
};

Watcher::Watcher()
    : state(std::make_unique<State>())
{
    state->openInput();
}

Watcher::~Watcher() = default;

bool Watcher::readsKeys() const
{
    return state->input != nullptr;
}

void Watcher::watch(const std::string& folder)
{
    std::scoped_lock lock(state->mutex);
    State::Folder& entry = state->folders[folder];
    entry.state = state.get();
    entry.path = folder;
    entry.isLink = isLink(folder);
    entry.identity = inspectFile(folder).identity;

    // The new watch starts before the old one ends, so that no queued event is dropped between them.
    uv_fs_event_t* old = std::exchange(entry.handle, EventLoop::make<uv_fs_event_t>(&entry));
    uv_fs_event_init(state->loop.get(), entry.handle);
    int result = uv_fs_event_start(entry.handle, State::onChange, folder.c_str(), 0);
    if (old)
        EventLoop::close(old);
    if (result == UV_ENOSPC || result == UV_EMFILE)
        state->status = fail(
            "cannot watch {}: the system allows no more watches (on Linux, raise fs.inotify.max_user_watches)", folder
        );
}

Result<Watcher::Activity> Watcher::wait()
{
    MOHS_CHECK(state->status);
    // Raw only while waiting, so that Ctrl-C stays a signal during a run.
    if (state->terminal)
        uv_tty_set_mode(state->terminal, UV_TTY_MODE_RAW);

    state->events = 0;
    std::vector<State::Folder*> unreported = state->findUnreported();
    while (state->events == 0 && state->activity.keys.empty() && !wasInterrupted())
    {
        state->loop.poll(kIdlePollMs);
        for (State::Folder* folder : unreported)
            state->checkIdentity(*folder);
    }

    double end = monotonicSeconds() + kLongestBurstSeconds;
    for (size_t seen = 0; seen != state->events && monotonicSeconds() < end;)
    {
        seen = state->events;
        state->loop.poll(kQuietMs);
    }

    if (state->terminal)
        uv_tty_set_mode(state->terminal, UV_TTY_MODE_NORMAL);
    return std::exchange(state->activity, {});
}

} // namespace mohs
