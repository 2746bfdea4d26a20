#include "platform/secrets.h"

#include "platform/system.h"

#include <uv.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace mohs
{

namespace
{

/// Real keys are far longer. Masking a shorter text would only wreck the report.
constexpr size_t kShortestMasked = 8;
constexpr size_t kTellingPrefix = 24;

struct Keys
{
    std::array<std::string, kKeyVariables.size()> byVariable;
    Strings all;
};

Keys& keys()
{
    static Keys instance;
    return instance;
}

} // namespace

void takeKeysFromEnvironment()
{
    for (std::string_view variable : kKeyVariables)
    {
        std::string name(variable);
        offerKey(name, getEnvironment(name).value_or(""));
        // A child can read the block that this process started with, so the bytes go too.
        if (char* value = std::getenv(name.c_str())) // NOLINT(concurrency-mt-unsafe): no thread has started
            std::memset(value, 0, std::strlen(value));
        uv_os_unsetenv(name.c_str());
    }
}

bool offerKey(std::string_view name, std::string_view value)
{
    const auto* variable = std::ranges::find(kKeyVariables, name);
    if (variable == kKeyVariables.end())
        return false;

    value = trim(value);
    if (std::string& known = keys().byVariable[static_cast<size_t>(variable - kKeyVariables.begin())]; known.empty())
        known = value;
    if (value.size() >= kShortestMasked && std::ranges::find(keys().all, value) == keys().all.end())
        keys().all.emplace_back(value);
    return true;
}

std::optional<std::string> apiKey()
{
    for (const std::string& key : keys().byVariable)
        if (!key.empty())
            return key;
    return std::nullopt;
}

bool holdsKey(std::string_view text)
{
    return std::ranges::any_of(
        keys().all, [&](std::string_view key) { return contains(text, key.substr(0, kTellingPrefix)); }
    );
}

std::string maskKeys(std::string_view text)
{
    std::string masked(text);
    for (std::string_view key : keys().all)
    {
        std::string_view prefix = key.substr(0, kTellingPrefix);
        for (size_t at = masked.find(prefix); at != std::string::npos; at = masked.find(prefix, at + 3))
        {
            auto shared = std::ranges::mismatch(key, std::string_view(masked).substr(at)).in1 - key.begin();
            masked.replace(at, static_cast<size_t>(shared), "***");
        }
    }
    return masked;
}

} // namespace mohs
