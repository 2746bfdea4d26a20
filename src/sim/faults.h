#pragma once

#include "platform/text.h"
#include "sim/methods.h"
#include "vm/heap.h"
#include "vm/ticks.h"

namespace mohs
{

/// What a call is aimed at. For messages, `store` is the topic.
struct Target
{
    Service service;
    const Method& method;
    std::string store;
    std::string key;
};

struct Fault
{
    enum class Kind : uint8_t
    {
        None,
        Throttle,
        /// The request fails, and nothing is written.
        Error,
        /// The same, but only once an update's callback has run.
        LateError,
        /// It is done, and then reported as failed.
        Landed,
        Latency,
        /// A message is accepted and never delivered.
        Drop,
        ForeignWrite,
    };

    Kind kind = Kind::None;
    std::string code;
    Ticks latency = 0;
    /// The function that gives the other server's value.
    Ref rewrite;
    /// The other server writes between an update's read and its write.
    bool forcesRerun = false;

    [[nodiscard]] std::string describe() const;
};

/// The fault rules of one server.
class Faults
{
public:
    /// Raises an error when the rule at `index` is malformed, or could never match.
    void add(lua_State* L, int index, HeapObject* universe);
    void clear();
    /// The fault of the oldest rule that matches, which spends one of its uses.
    Fault take(lua_State* L, const Target& target);

    /// A warning for each rule that has not fired. Each is given once.
    Strings takeUnused();

private:
    struct Rule
    {
        std::optional<Service> service;
        const Method* method = nullptr;
        std::optional<std::string> store;
        std::optional<std::string> keyPattern;
        int64_t usesLeft = 0;
        Fault fault;
        bool needsWarning = true;
        std::string location;

        [[nodiscard]] bool fits(Service otherService, const Method& otherMethod) const;
    };

    std::vector<Rule> rules;
};

} // namespace mohs
