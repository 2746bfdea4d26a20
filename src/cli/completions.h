#pragma once

#include "project/config.h"

namespace mohs
{

enum class Shell : uint8_t
{
    Bash,
    Zsh,
    Fish,
    PowerShell,
};

template<>
inline constexpr std::array<std::string_view, 4> kNames<Shell>{"bash", "zsh", "fish", "powershell"};

struct FlagSummary
{
    /// The long one, without its dashes.
    std::string name;
    std::string help;
    bool takesValue = false;
    Strings choices;
};

std::string completionScript(Shell shell, const Strings& commands, const std::vector<FlagSummary>& flags);

} // namespace mohs
