#pragma once

#include "platform/text.h"
#include "roblox/behaviour.h"

#include <memory>
#include <mutex>

namespace mohs
{

/// One member of one class: what Roblox declares, and the code that Mohs has for it.
struct Slot
{
    const Member* member = nullptr;
    Reach reach = Reach::Simulated;
    /// Stands for the member in Luau's registry. It is no address, so that it is the same in every run.
    void* key = nullptr;

    lua_CFunction call = nullptr;
    lua_Continuation resume = nullptr;
    void (*prepare)(lua_State* L, Instance& instance, Signal& signal) = nullptr;

    Value (*get)(lua_State* L, Instance& instance) = nullptr;
    void (*set)(lua_State* L, Instance& instance, const Value& value) = nullptr;
    /// Nothing when only the engine knows it.
    std::optional<Value> first;
    const Range* range = nullptr;
    /// If it is a view, the property that it shows.
    const View* view = nullptr;
    const Slot* whole = nullptr;
    /// The views that show this one.
    std::vector<const Slot*> views;

    [[nodiscard]] std::string_view name() const { return member->name; }
    /// Whether a simulated script can use it before the test has supplied anything.
    [[nodiscard]] bool isSimulated() const;
};

/// A class of instances, with all that it inherits.
class Class
{
public:
    Class(const ClassInfo& info, const Behaviours& behaviours);
    Class(const Class&) = delete;
    Class& operator=(const Class&) = delete;
    ~Class() = default;

    [[nodiscard]] std::string_view name() const { return info.name; }
    [[nodiscard]] bool isA(std::string_view other) const;

    /// Null when it has none. An older spelling gives the member that it stands for.
    [[nodiscard]] const Slot* find(std::string_view memberName) const
    {
        auto found = byName.find(memberName);
        return found == byName.end() ? nullptr : found->second;
    }
    /// The class must have it.
    const Slot& operator[](std::string_view memberName) const;
    [[nodiscard]] Strings memberNames() const;

    const ClassInfo& info;
    std::string_view firstName = info.name;
    std::vector<std::string_view> firstChildren;
    Reach madeIn = Reach::Simulated;
    void (*onServiceChanged)(Instance& instance, const Instance* oldService) = nullptr;
    void (*settle)(Instance& instance) = nullptr;
    /// Its `Changed` is for `Value` alone, and passes that.
    const bool isValueBase = isA("ValueBase");

private:
    void addMembers(const ClassInfo& owner);
    void addAssetAddresses(const ClassInfo& owner);
    void add(const Behaviour& behaviour, const ClassInfo& owner);
    Slot& slotFor(const Behaviour& behaviour, std::string_view memberName);

    /// Reserved once, so that its elements stay where they are.
    std::vector<Slot> slots;
    std::unordered_map<std::string_view, Slot*> byName;
};

/// All classes. Each is put together when it is first asked for, from any thread.
class Catalogue
{
public:
    explicit Catalogue(Behaviours behaviours);

    /// Null when Roblox has none of this name.
    [[nodiscard]] const Class* find(std::string_view name) const;
    /// Roblox must have it.
    const Class& operator[](std::string_view name) const;

    const Behaviours behaviours;

private:
    struct Entry
    {
        std::once_flag built;
        std::unique_ptr<const Class> type;
    };

    mutable std::vector<Entry> entries;
};

} // namespace mohs
