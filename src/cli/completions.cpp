#include "cli/completions.h"

namespace mohs
{

namespace
{

template<typename Line>
std::string eachFlag(const std::vector<FlagSummary>& flags, const Line& line)
{
    std::string text;
    for (const FlagSummary& flag : flags)
        text += line(flag);
    return text;
}

std::string allWords(const Strings& commands, const std::vector<FlagSummary>& flags)
{
    return join(commands, " ") + eachFlag(flags, [](const FlagSummary& flag) { return " --" + flag.name; });
}

std::string forBash(const Strings& commands, const std::vector<FlagSummary>& flags)
{
    auto values = [](const FlagSummary& flag)
    { return flag.choices.empty() ? "" : format("        --{}) words='{}' ;;\n", flag.name, join(flag.choices, " ")); };
    return format(
        "_mohs() {{\n    local words='{}'\n    case $3 in\n{}    esac\n    COMPREPLY=($(compgen -W \"$words\" -- "
        "\"$2\"))\n}}\n"
        "complete -o default -F _mohs mohs\n",
        allWords(commands, flags),
        eachFlag(flags, values)
    );
}

std::string forZsh(const Strings& commands, const std::vector<FlagSummary>& flags)
{
    auto line = [](const FlagSummary& flag)
    {
        std::string value =
            format(":value:{}", flag.choices.empty() ? "_files" : format("({})", join(flag.choices, " ")));
        return format(
            "    '--{}[{}]{}' \\\n",
            flag.name,
            replaceAll(replaceAll(flag.help, "'", "'\\''"), "]", "\\]"),
            flag.takesValue ? value : ""
        );
    };
    return format(
        "#compdef mohs\n_arguments \\\n{}    '*: :{{_alternative \"commands:command:({})\" files:path:_files}}'\n",
        eachFlag(flags, line),
        join(commands, " ")
    );
}

std::string forFish(const Strings& commands, const std::vector<FlagSummary>& flags)
{
    auto line = [](const FlagSummary& flag)
    {
        std::string value = flag.choices.empty() ? " -r" : format(" -x -a '{}'", join(flag.choices, " "));
        return format(
            "complete -c mohs -l {}{} -d '{}'\n",
            flag.name,
            flag.takesValue ? value : "",
            replaceAll(flag.help, "'", "\\'")
        );
    };
    return format("complete -c mohs -n __fish_use_subcommand -a '{}'\n{}", join(commands, " "), eachFlag(flags, line));
}

std::string forPowerShell(const Strings& commands, const std::vector<FlagSummary>& flags)
{
    return format(
        "Register-ArgumentCompleter -Native -CommandName mohs -ScriptBlock {{\n    param($word)\n"
        "    '{}'.Split(' ') | Where-Object {{ $_.StartsWith($word) }}\n}}\n",
        allWords(commands, flags)
    );
}

} // namespace

std::string completionScript(Shell shell, const Strings& commands, const std::vector<FlagSummary>& flags)
{
    constexpr std::array kWriters = {forBash, forZsh, forFish, forPowerShell};
    return kWriters[static_cast<size_t>(shell)](commands, flags);
}

} // namespace mohs
