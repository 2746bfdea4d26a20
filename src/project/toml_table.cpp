#include "project/toml_table.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace mohs
{

namespace
{

Json toJson(const toml::node& node)
{
    if (const toml::table* table = node.as_table())
    {
        Json::Object members;
        for (const auto& [key, value] : *table)
            members.emplace_back(key.str(), toJson(value));
        return members;
    }
    if (const toml::array* array = node.as_array())
    {
        Json::Array items;
        for (const toml::node& item : *array)
            items.push_back(toJson(item));
        return items;
    }
    if (node.is_number())
        return node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
    if (node.is_boolean() || node.is_string())
        return node.is_boolean() ? Json(node.as_boolean()->get()) : Json(node.as_string()->get());

    std::ostringstream text;
    if (node.is_date_time())
        text << node.as_date_time()->get();
    else if (node.is_date())
        text << node.as_date()->get();
    else
        text << node.as_time()->get();
    return text.str();
}

/// The library limits the depth of values, but a key of very many dotted parts would overflow its stack.
toml::table parseBounded(std::string_view text)
{
    constexpr size_t kMaxDots = 2000;
    size_t dots = 0;
    toml::source_position position{1, 1};
    for (char letter : text)
    {
        position.line += letter == '\n' ? 1 : 0;
        dots = letter == '\n' || letter == ',' || letter == '=' ? 0 : dots + (letter == '.' ? 1 : 0);
        if (dots > kMaxDots)
            throw toml::parse_error("a key has more than 2000 dotted parts", position);
    }
    return toml::parse(text);
}

} // namespace

Result<Json> parseTomlData(std::string_view text)
{
    try
    {
        return toJson(parseBounded(text));
    }
    catch (const toml::parse_error& error)
    {
        return fail("line {}: {}", error.source().begin.line, error.description());
    }
}

struct TomlTable::Document
{
    toml::table root;
    std::string fileName;
    /// The keys that were asked for in each table, present or not.
    std::unordered_map<const void*, Strings> asked;
    std::optional<Error> error;
    Strings warnings;

    void listUnknown(const toml::table& table, const std::string& prefix, Strings& unknown)
    {
        const Strings& known = asked[&table];
        for (const auto& [key, value] : table)
        {
            std::string name = prefix + std::string(key.str());
            if (std::ranges::find(known, key.str()) == known.end())
                unknown.push_back(
                    format("{} (line {}).{}", name, key.source().begin.line, suggestion(key.str(), known))
                );
            else if (value.is_table())
                listUnknown(*value.as_table(), name + ".", unknown);
        }
    }
};

struct TomlTable::Position
{
    const toml::node* value;
    std::string name;

    [[nodiscard]] std::string describe(const Document& document, std::string_view problem) const
    {
        return format("{}:{}: {} {}", document.fileName, value ? value->source().begin.line : 1, name, problem);
    }
};

TomlTable::TomlTable(std::shared_ptr<Document> document, const void* node, std::string prefix)
    : document(std::move(document))
    , node(node)
    , prefix(std::move(prefix))
{
}

Result<TomlTable> TomlTable::parse(std::string_view text, const std::string& fileName)
{
    auto document = std::make_shared<Document>();
    document->fileName = fileName;
    try
    {
        document->root = parseBounded(text);
    }
    catch (const toml::parse_error& error)
    {
        return fail(
            "{}:{}:{}: {}", fileName, error.source().begin.line, error.source().begin.column, error.description()
        );
    }
    return TomlTable(document, &document->root, "");
}

TomlTable::Position TomlTable::look(std::string_view key)
{
    if (!node)
        return {nullptr, ""};
    document->asked[node].emplace_back(key);
    return {static_cast<const toml::table*>(node)->get(key), prefix + std::string(key)};
}

void TomlTable::reject(std::string_view key, std::string_view problem)
{
    if (!document->error)
        document->error = Error{look(key).describe(*document, problem)};
}

void TomlTable::warn(std::string_view key, std::string_view problem)
{
    document->warnings.push_back(look(key).describe(*document, problem));
}

bool TomlTable::isRenamed(std::string_view key, std::string_view successor)
{
    bool present = look(key).value != nullptr;
    if (present)
        warn(key, format("is an old spelling; write {}", successor));
    return present;
}

TomlTable TomlTable::table(std::string_view key)
{
    Position position = look(key);
    if (position.value && !position.value->is_table())
        reject(key, format("must be a table, such as [{}]", position.name));
    return {document, position.value ? position.value->as_table() : nullptr, position.name + "."};
}

Strings TomlTable::keys() const
{
    std::vector<std::pair<toml::source_position, std::string>> placed;
    if (node)
        for (const auto& [key, value] : *static_cast<const toml::table*>(node))
            placed.emplace_back(key.source().begin, key.str());
    std::ranges::sort(placed, [](const auto& a, const auto& b) { return a.first < b.first; });

    Strings keys;
    for (auto& [position, key] : placed)
        keys.push_back(std::move(key));
    return keys;
}

std::optional<std::string> TomlTable::string(std::string_view key)
{
    const toml::node* value = look(key).value;
    if (value && !value->is_string())
        reject(key, "must be a string in quotes");
    return value ? value->value_exact<std::string>() : std::nullopt;
}

std::optional<Strings> TomlTable::strings(std::string_view key)
{
    const toml::node* value = look(key).value;
    if (!value)
        return std::nullopt;

    const toml::array* array = value->as_array();
    if (!array || (!array->empty() && !array->is_homogeneous(toml::node_type::string)))
    {
        reject(key, R"(must be a list of strings, such as ["a", "b"])");
        return std::nullopt;
    }
    Strings texts;
    for (const toml::node& item : *array)
        texts.push_back(item.as_string()->get());
    return texts;
}

std::optional<bool> TomlTable::boolean(std::string_view key)
{
    const toml::node* value = look(key).value;
    if (value && !value->is_boolean())
        reject(key, "must be true or false, without quotes");
    return value ? value->value_exact<bool>() : std::nullopt;
}

std::optional<int64_t> TomlTable::integer(std::string_view key, int64_t min, int64_t max)
{
    const toml::node* value = look(key).value;
    std::optional<int64_t> number = value ? value->value_exact<int64_t>() : std::nullopt;
    if (!value || (number && *number >= min && *number <= max))
        return number;
    reject(
        key,
        format(
            "must be a whole number {}",
            max == INT64_MAX ? format("of {} or more", min) : format("from {} to {}", min, max)
        )
    );
    return std::nullopt;
}

std::optional<double> TomlTable::number(std::string_view key, double min, double max)
{
    const toml::node* value = look(key).value;
    std::optional<double> number = value && value->is_number() ? value->value<double>() : std::nullopt;
    if (!value || (number && *number >= min && *number <= max))
        return number;
    reject(key, format("must be a number from {} to {}", min, max));
    return std::nullopt;
}

std::optional<std::string> TomlTable::integerOrString(std::string_view key)
{
    const toml::node* value = look(key).value;
    return value && value->is_integer() ? std::to_string(value->as_integer()->get()) : string(key);
}

Result<Strings> TomlTable::finish()
{
    if (document->error)
        return tl::unexpected(*document->error);

    Strings unknown;
    document->listUnknown(document->root, "", unknown);
    if (!unknown.empty())
        document->warnings.push_back(format("{} has unknown keys: {}", document->fileName, join(unknown, " ")));
    return document->warnings;
}

} // namespace mohs
