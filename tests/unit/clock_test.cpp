#include "test_vm.h"

namespace mohs
{

namespace
{

bool never()
{
    return false;
}

} // namespace

TEST(Clock, RunsWhatIsDueInEveryScheduleByTimeAndThenByOrder)
{
    checkProperty(
        []
        {
            TestVm vm;
            Clock& clock = vm.runtime.clock;
            Schedule other(vm.runtime.scheduler, nullptr);
            other.pass(kHour);
            clock.use(other);

            // When it is due, whether it is the spec's own, and its turn.
            using Event = std::tuple<Ticks, bool, size_t>;
            std::vector<Event> wanted;
            std::vector<Event> seen;
            for (auto [delay, isHome] : *rc::gen::arbitrary<std::vector<std::pair<uint8_t, bool>>>())
            {
                size_t turn = wanted.size();
                wanted.emplace_back(delay % 8, isHome, turn);
                auto note = [&, isHome = isHome, turn](lua_State* /*L*/)
                {
                    RC_ASSERT(other.now() - kHour == clock.home().now());
                    seen.emplace_back(clock.home().now(), isHome, turn);
                };
                (isHome ? clock.home() : other).after(delay % 8, nullptr, note);
            }
            RC_ASSERT(clock.run(vm.L, {.isReached = never}) == Clock::Ending::Idle);
            std::ranges::sort(wanted);
            RC_ASSERT(seen == wanted);
        }
    );
}

TEST(Clock, PassesAWholeDurationAndNoMore)
{
    TestVm vm;
    Schedule universe(vm.runtime.scheduler, nullptr);
    int calls = 0;
    for (Ticks delay : {kSecond, kMinute, kMinute + 1})
        universe.after(delay, nullptr, [&](lua_State* /*L*/) { ++calls; });
    vm.runtime.clock.run(vm.L, {&universe, kMinute, never});
    EXPECT_EQ(calls, 2);
    vm.runtime.clock.run(vm.L, {&universe, kHour, never});
    EXPECT_EQ(universe.now(), kHour + kMinute);
    EXPECT_EQ(vm.runtime.clock.home().now(), universe.now());
}

TEST(Clock, LeavesAUniverseThatTheTestHasNotUsed)
{
    TestVm vm;
    Schedule earlier(vm.runtime.scheduler, nullptr);
    earlier.after(kSecond, nullptr, [](lua_State* /*L*/) { ADD_FAILURE(); });
    vm.runtime.clock.use(earlier);
    vm.runtime.clock.startTest();
    EXPECT_EQ(vm.runtime.clock.run(vm.L, {.isReached = never}), Clock::Ending::Idle);
    EXPECT_EQ(earlier.now(), 0);
}

TEST(Clock, HasMovedByAtLeastEachWait)
{
    for (Determinism determinism : {Determinism::None, Determinism::Full})
    {
        TestVm vm(Globals::Simulated, determinism);
        std::ignore = vm.run(R"(
            _G.short = 0
            task.spawn(function()
                for round = 1, 2000 do
                    local seconds, before = round / 997, { os.clock(), tick(), time() }
                    task.wait(seconds)
                    for index, after in { os.clock(), tick(), time() } do
                        _G.short += if after - before[index] < seconds then 1 else 0
                    end
                end
                _G.short = `{_G.short} of all`
            end))");
        vm.runtime.clock.run(vm.L, {.isReached = never});
        EXPECT_EQ(vm.run("return _G.short"), "0 of all");
    }
}

TEST(Schedule, WakesOnAFrameAndNeverOnThePresentOne)
{
    Scheduler scheduler;
    Schedule schedule(scheduler, nullptr);
    Ticks frame = schedule.frameStep();
    EXPECT_EQ(schedule.frameAfter(0), frame);
    EXPECT_EQ(schedule.frameAfter(frame), frame);
    schedule.pass(1);
    EXPECT_EQ(schedule.frameAfter(frame), 2 * frame);
}

} // namespace mohs
