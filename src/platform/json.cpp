#include "platform/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace mohs
{

namespace
{

constexpr size_t kMaxDepth = 500;

/// Builds a Json from the library's parse events, whose names the library fixes.
// NOLINTBEGIN(readability-identifier-naming)
struct Builder final : nlohmann::json::json_sax_t
{
    Json root;
    std::vector<Json*> open;
    std::string problem;

    Json& slot()
    {
        if (open.empty())
            return root;
        if (auto* array = std::get_if<Json::Array>(&open.back()->value))
            return array->emplace_back();
        return std::get<Json::Object>(open.back()->value).back().second;
    }

    template<typename T>
    bool put(T value)
    {
        slot().value = std::move(value);
        return true;
    }

    template<typename T>
    bool enter()
    {
        Json& container = slot();
        container.value = T();
        open.push_back(&container);
        if (open.size() > kMaxDepth)
            problem = format("it nests more than {} levels deep", kMaxDepth);
        return problem.empty();
    }

    bool leave()
    {
        open.pop_back();
        return true;
    }

    bool null() override { return put(std::monostate()); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(number_integer_t value) override { return put(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return put(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return put(value); }
    bool string(string_t& value) override { return put(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return enter<Json::Object>(); }
    bool start_array(size_t /*size*/) override { return enter<Json::Array>(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override
    {
        std::get<Json::Object>(open.back()->value).emplace_back(name, Json());
        return true;
    }

    bool parse_error(size_t /*offset*/, const std::string& /*token*/, const nlohmann::json::exception& error) override
    {
        std::string_view message = error.what();
        problem = message.substr(message.find("] ") + 2);
        return false;
    }
};
// NOLINTEND(readability-identifier-naming)

Result<Json> parse(std::string_view text, bool allowComments)
{
    Builder builder;
    if (!nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, allowComments))
        return fail("{}", builder.problem);
    return std::move(builder.root);
}

/// The library has no option for trailing commas. Blanking them keeps its line and column numbers right.
void blankTrailingCommas(std::string& text)
{
    char* comma = nullptr;
    for (size_t at = 0; at < text.size(); ++at)
    {
        std::string_view rest = std::string_view(text).substr(at);
        if (rest.starts_with("//"))
            at = std::min(text.find('\n', at), text.size());
        else if (rest.starts_with("/*"))
            at = std::min(text.find("*/", at + 2), text.size()) + 1;
        else if (!contains(" \t\r\n", rest.substr(0, 1)))
        {
            if (comma && (rest[0] == '}' || rest[0] == ']'))
                *comma = ' ';
            comma = rest[0] == ',' ? &text[at] : nullptr;
            if (rest[0] == '"')
                for (++at; at < text.size() && text[at] != '"'; ++at)
                    at += text[at] == '\\' ? 1 : 0;
        }
    }
}

template<typename T>
const T& orEmpty(const T* value)
{
    static const T empty;
    return value ? *value : empty;
}

} // namespace

Json::Json() = default;
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json::Json(bool flag)
    : value(flag)
{
}

Json::Json(double number)
    : value(number)
{
}

Json::Json(std::string text)
    : value(std::move(text))
{
}

Json::Json(Array items)
    : value(std::move(items))
{
}

Json::Json(Object members)
    : value(std::move(members))
{
}

bool Json::isTrue() const
{
    return std::holds_alternative<bool>(value) && std::get<bool>(value);
}

const std::string& Json::text() const
{
    return orEmpty(string());
}

std::optional<std::string> Json::optionalText() const
{
    return string() ? std::optional(*string()) : std::nullopt;
}

int Json::integer() const
{
    return static_cast<int>(std::clamp<double>(real(), INT32_MIN, INT32_MAX));
}

const Json::Array& Json::items() const
{
    return orEmpty(array());
}

const Json::Object& Json::members() const
{
    return orEmpty(object());
}

Strings Json::texts() const
{
    Strings texts;
    for (const Json& item : items())
        texts.push_back(item.text());
    return texts;
}

const Json& Json::operator[](std::string_view name) const
{
    auto member = std::ranges::find(members(), name, &Object::value_type::first);
    return orEmpty(member == members().end() ? nullptr : &member->second);
}

void Json::set(std::string_view name, Json member)
{
    Object& all = object() ? std::get<Object>(value) : value.emplace<Object>();
    std::erase_if(all, [&](const auto& other) { return other.first == name; });
    if (!member.isNull())
        all.emplace_back(name, std::move(member));
}

bool Json::operator==(const Json& other) const = default;

Result<Json> parseJson(std::string_view text)
{
    return parse(text, false);
}

Result<Json> parseRelaxedJson(std::string text)
{
    blankTrailingCommas(text);
    return parse(text, true);
}

} // namespace mohs
