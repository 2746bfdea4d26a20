#pragma once

#include <uv.h>

#include <string>

namespace mohs
{

/// A libuv loop that owns its handles. Internal to `platform`.
class EventLoop
{
public:
    EventLoop() { uv_loop_init(&loop); }
    EventLoop(const EventLoop&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;

    ~EventLoop()
    {
        uv_walk(&loop, [](uv_handle_t* handle, void* /*unused*/) { close(handle); }, nullptr);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }

    /// Room for a handle of any type, freed when the handle is closed. Initialise it at once.
    template<typename Handle>
    static Handle* make(void* owner)
    {
        auto* handle = reinterpret_cast<Handle*>(new uv_any_handle{});
        handle->data = owner;
        return handle;
    }

    template<typename Handle>
    static void close(Handle* handle)
    {
        auto* base = reinterpret_cast<uv_handle_t*>(handle);
        if (!uv_is_closing(base))
            uv_close(base, discard<uv_handle_t>);
    }

    /// Frees a handle that is closed, or could not be initialised.
    template<typename Handle>
    static void discard(Handle* handle)
    {
        delete reinterpret_cast<uv_any_handle*>(handle);
    }

    /// A uv_alloc_cb. Each read is consumed before the next, so one buffer serves.
    static void lendBuffer(uv_handle_t* /*handle*/, size_t /*suggested*/, uv_buf_t* buffer)
    {
        thread_local std::string bytes(size_t{64} << 10, '\0');
        *buffer = uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size()));
    }

    /// Handles what is ready, waiting for something at most this long.
    void poll(uint64_t milliseconds)
    {
        if (!timer)
        {
            timer = make<uv_timer_t>(this);
            uv_timer_init(&loop, timer);
        }
        uv_update_time(&loop);
        uv_timer_start(timer, [](uv_timer_t* /*timer*/) {}, milliseconds, milliseconds);
        uv_run(&loop, UV_RUN_ONCE);
    }

    uv_loop_t* get() { return &loop; }

private:
    uv_loop_t loop{};
    uv_timer_t* timer = nullptr;
};

} // namespace mohs
