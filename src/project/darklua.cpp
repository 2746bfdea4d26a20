#include "project/darklua.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr std::string_view kWordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

/// Appends the string that starts `text` in double quotes, and returns its length in `text`.
size_t requote(std::string_view text, std::string& json)
{
    json += '"';
    for (size_t at = 1; at < text.size(); ++at)
    {
        if (text[at] == text[0])
        {
            json += '"';
            return at + 1;
        }
        if (text[at] == '\\')
        {
            std::string_view escape = text.substr(at++, 2);
            json += escape == "\\'" ? "'" : escape;
        }
        else
            json += text[at] == '"' ? "\\\"" : text.substr(at, 1);
    }
    return text.size();
}

size_t lengthThrough(std::string_view text, std::string_view ending)
{
    size_t at = text.find(ending, 2);
    return at == std::string_view::npos ? text.size() : at + ending.size();
}

/// Appends the token that starts `text` as JSON spells it, and returns its length in `text`.
size_t translateToken(std::string_view text, std::string& json)
{
    if (text[0] == '"' || text[0] == '\'')
        return requote(text, json);

    size_t length = std::min(text.find_first_not_of(kWordCharacters), text.size());
    size_t next = length == 0 ? std::string_view::npos : text.find_first_not_of(" \t\r\n", length);
    bool isKey = next != std::string_view::npos && text[next] == ':';
    if (text.starts_with("//") || text.starts_with("/*"))
        length = lengthThrough(text, text[1] == '/' ? "\n" : "*/");
    std::string_view token = text.substr(0, std::max<size_t>(length, 1));
    json += isKey ? format("\"{}\"", token) : std::string(token);
    return token.size();
}

} // namespace

void DarkluaRequires::read(const Json& config)
{
    std::vector<const Json*> modes;
    for (const char* key : {"rules", "process"})
        for (const Json& rule : config[key].items())
            if (rule["rule"].text() == "convert_require")
                modes.push_back(&rule["current"]);
    modes.push_back(&config["bundle"]["require_mode"]);

    for (const Json* mode : modes)
    {
        hasPathMode |= mode->text() == "path" || (*mode)["name"].text() == "path";
        for (const char* key : {"sources", "aliases"})
            for (const auto& [name, target] : (*mode)[key].members())
                if (target.string())
                    sources.try_emplace(asciiLower(name), target.text());
    }
}

bool isDarkluaConfig(std::string_view name)
{
    return name.starts_with(".darklua") && (name.ends_with(".json") || name.ends_with(".json5"));
}

Strings darkluaConfigsAmong(const Strings& names)
{
    Strings configs;
    for (const std::string& name : names)
        if (isDarkluaConfig(name) && contains(name, "test"))
            configs.push_back(name);
    for (const std::string& name : names)
        if (name == ".darklua.json" || name == ".darklua.json5")
            configs.push_back(name);
    return configs;
}

Result<Json> parseJson5(std::string_view text)
{
    std::string json;
    while (!text.empty())
        text.remove_prefix(translateToken(text, json));
    return parseRelaxedJson(std::move(json));
}

} // namespace mohs
