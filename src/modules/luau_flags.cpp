#include "modules/luau_flags.h"

#include "platform/check.h"

#include <Luau/Common.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>

namespace mohs
{

namespace
{

/// A flag guards a change that Roblox is still rolling out, so each stays off unless there is a reason here.
constexpr std::array<std::string_view, 2> kFlagsOn = {
    // `export local`, which Roblox has shipped.
    "LuauExportValueSyntax",
    // The collector traces C++ objects (vm/heap.h). Scripts cannot tell.
    "LuauGcTraceUdata",
};

} // namespace

void useLuauFlags()
{
    static std::once_flag once;
    auto turnOn = []
    {
        size_t found = 0;
        for (Luau::FValue<bool>* flag = Luau::FValue<bool>::list; flag; flag = flag->next)
        {
            if (std::ranges::find(kFlagsOn, flag->name) == kFlagsOn.end())
                continue;
            flag->value = true;
            ++found;
        }
        MOHS_ASSERT(found == kFlagsOn.size(), "this Luau lacks a flag that Mohs turns on");
    };
    std::call_once(once, turnOn);
}

} // namespace mohs
