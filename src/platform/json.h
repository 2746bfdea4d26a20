#pragma once

#include "platform/result.h"

#include <variant>

namespace mohs
{

/// A parsed JSON value. It keeps the parser's large header out of the files that only read a few fields.
struct Json
{
    using Array = std::vector<Json>;
    /// Members in the order of the text.
    using Object = std::vector<std::pair<std::string, Json>>;

    Json();
    Json(bool flag);
    Json(double number);
    Json(std::string text);
    Json(const char* text) = delete;
    Json(Array items);
    Json(Object members);
    // Out of line, where the types that hold a Json are complete.
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    std::variant<std::monostate, bool, double, std::string, Array, Object> value;

    [[nodiscard]] bool isNull() const { return value.index() == 0; }
    [[nodiscard]] bool isTrue() const;
    [[nodiscard]] const std::string* string() const { return std::get_if<std::string>(&value); }
    [[nodiscard]] const double* number() const { return std::get_if<double>(&value); }
    [[nodiscard]] const Array* array() const { return std::get_if<Array>(&value); }
    [[nodiscard]] const Object* object() const { return std::get_if<Object>(&value); }

    // These give an empty value where the text holds another type.
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] std::optional<std::string> optionalText() const;
    [[nodiscard]] double real() const { return number() ? *number() : 0; }
    [[nodiscard]] int integer() const;
    [[nodiscard]] const Array& items() const;
    [[nodiscard]] const Object& members() const;
    [[nodiscard]] Strings texts() const;
    const Json& operator[](std::string_view name) const;

    /// Makes this an object if it is none. A null removes the member.
    void set(std::string_view name, Json member);
    bool operator==(const Json& other) const;
};

Result<Json> parseJson(std::string_view text);

/// JSON as people write it for Luau and Rojo: with comments and trailing commas.
Result<Json> parseRelaxedJson(std::string text);

} // namespace mohs
