#include "roblox/replica.h"
#include "test_vm.h"

namespace mohs
{

namespace
{

Strings namesOf(const std::vector<Instance*>& instances)
{
    Strings names;
    for (const Instance* instance : instances)
        names.push_back(instance->fullName());
    return names;
}

} // namespace

TEST(Instance, IsFreedWithItsCyclesOnceNothingReachesIt)
{
    TestVm vm(Globals::Simulated);
    std::ignore = vm.run("return game");
    vm.collect();
    size_t before = vm.runtime.heap.size();
    std::ignore = vm.run(R"(
        local top = Instance.new("ObjectValue")
        top.Value = Instance.new("Folder", top)
        top.Value.Changed:Connect(function() print(top) end)
        _G.signal = top.Value.Changed)");
    vm.collect();
    EXPECT_EQ(vm.runtime.heap.size(), before + 3);
    std::ignore = vm.run("_G.signal = nil");
    vm.collect();
    EXPECT_EQ(vm.runtime.heap.size(), before);
}

TEST(Instance, LivesWhileItIsHeldOrPinned)
{
    TestVm vm(Globals::Simulated);
    World& world = *vm.runtime.home().world;
    size_t before = vm.runtime.heap.size();
    {
        std::shared_ptr<Instance> held = world.hold(world.make("Folder"));
        Heap::Pins pins(world.heap, &world.make("Part"));
        world.make("Model");
        vm.collect();
        EXPECT_EQ(vm.runtime.heap.size(), before + 2);
    }
    vm.collect();
    EXPECT_EQ(vm.runtime.heap.size(), before);
}

TEST(Instance, IsMadeFromTheProjectOnlyWhenAskedFor)
{
    TestVm vm(Globals::Simulated);
    for (int number = 100; number < 200; ++number)
        vm.scratch.write(format("many/m{}.luau", number));
    World& world = *vm.runtime.home().world;
    Instance& folder = *world.instanceOf(*world.place().instanceOf(vm.scratch.root + "/many/m150.luau"))->parent();
    size_t before = vm.runtime.heap.size();
    Instance* found = folder.findChild("m170");
    EXPECT_EQ(vm.runtime.heap.size(), before + 1);

    std::vector<Instance*> all = folder.subtree();
    ASSERT_EQ(all.size(), 101U);
    EXPECT_EQ(all[71], found);
}

TEST(Replica, HasItsServersTreeHoweverLateItLooks)
{
    checkProperty(
        []
        {
            TestVm vm(Globals::Simulated);
            World& server = *vm.runtime.home().world;
            Realm realm(vm.runtime, server.realm.schedule);
            Replica client(realm, server);
            Heap::Pins pins(server.heap, &client.game());
            std::vector<Instance*> all = {&server.service("Workspace"), &server.service("ServerStorage")};
            for (int number = 0; number < 8; ++number)
                pins.add(all.emplace_back(&server.make(server.classes["Folder"], std::to_string(number))));

            for (auto [first, second, action] :
                 *rc::gen::arbitrary<std::vector<std::tuple<uint8_t, uint8_t, uint8_t>>>())
            {
                Instance& subject = *all[2 + (first % 8)];
                Instance* parent = second % 11 == 10 ? nullptr : all[second % 11];
                if (action % 5 == 0)
                    client.view(subject);
                else if (action % 5 == 1)
                    subject.rename(vm.L, std::to_string(second));
                else if (!parent || !parent->isWithin(subject))
                    subject.setParent(vm.L, parent);
            }
            RC_ASSERT(namesOf(client.service("Workspace").subtree()) == namesOf(all[0]->subtree()));
            RC_ASSERT(client.service("ServerStorage").children().size() == 0U);
        }
    );
}

} // namespace mohs
