#pragma once

#include "sim/class.h"
#include "vm/machine.h"

namespace mohs
{

struct Course;
class Universe;

/// All the universes of one VM.
class Simulator : public Extension
{
public:
    explicit Simulator(Machine& machine);
    ~Simulator() override;

    static Simulator& of(lua_State* L) { return static_cast<Simulator&>(*Machine::of(L).extension); }

    void pushLibrary(lua_State* L) override;
    bool pushEnum(lua_State* L, std::string_view name) override;
    bool pushNewInstance(lua_State* L, std::string_view className) override;
    bool runUntilResumed(lua_State* L, lua_State* awaited) override;
    std::string describeWaits(lua_State* L) override;
    [[nodiscard]] std::string describeMemory() const override;
    [[nodiscard]] bool isUnused() const override { return universes.empty() && keptRefs.empty(); }
    void finishFile(lua_State* L) override;

    Universe& addUniverse(lua_State* L, std::shared_ptr<Course> course);
    void noteUse(Universe& universe);

    /// The tree that servers' own are copies of. Throws when there is none, which Luau turns into an error.
    Place& place();

    /// Pushes the value that is kept for `key`, which `build` must push the first time. Returns whether it did.
    bool pushOnce(lua_State* L, const void* key, const std::function<void()>& build);
    /// Pushes the one table of the class's methods. Returns whether it is new.
    bool pushMethods(lua_State* L, const Class& type);

    Machine& machine;

protected:
    /// A warning for each fault rule that has matched no call. Each is given once.
    Strings takeUnusedRules();

private:
    /// Null unless the running case has used one.
    [[nodiscard]] Universe* inUse() const;

    std::vector<std::unique_ptr<Universe>> universes;
    Universe* lastUsed = nullptr;
    size_t lastUsedIn = 0;
    Place* knownPlace = nullptr;
    std::unordered_map<const void*, int> keptRefs;
};

} // namespace mohs
