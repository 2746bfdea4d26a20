#include "platform/thread.h"

#include <uv.h>

#include <atomic>
#include <deque>

namespace mohs
{

void runInParallel(unsigned count, const std::function<void(unsigned)>& work)
{
    struct Worker
    {
        const std::function<void(unsigned)>* work;
        unsigned index;
        uv_thread_t thread;
    };
    auto enter = [](void* argument)
    {
        auto* worker = static_cast<Worker*>(argument);
        (*worker->work)(worker->index);
    };

    uv_thread_options_t options{UV_THREAD_HAS_STACK_SIZE, size_t{8} << 20};
    std::deque<Worker> workers;
    for (unsigned index = 1; index < count; ++index)
    {
        Worker& worker = workers.emplace_back(Worker{&work, index, {}});
        if (uv_thread_create_ex(&worker.thread, &options, enter, &worker) != 0)
        {
            workers.pop_back();
            break;
        }
    }

    work(0);
    for (Worker& worker : workers)
        uv_thread_join(&worker.thread);
}

void forEachInParallel(size_t count, unsigned workers, const std::function<void(size_t)>& work)
{
    std::atomic<size_t> next = 0;
    auto takeWork = [&](unsigned /*worker*/)
    {
        for (size_t index = next++; index < count; index = next++)
            work(index);
    };
    runInParallel(count > 16 ? workers : 1, takeWork);
}

} // namespace mohs
