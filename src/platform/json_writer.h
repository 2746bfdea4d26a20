#pragma once

#include "platform/text.h"

namespace mohs
{

/// Appends compact JSON to a string, without building a document first. Bytes that are not UTF-8 become U+FFFD.
class JsonWriter
{
public:
    explicit JsonWriter(std::string& out)
        : out(out)
    {
    }

    JsonWriter& beginObject() { return open('{'); }
    JsonWriter& endObject() { return close('}'); }
    JsonWriter& beginArray() { return open('['); }
    JsonWriter& endArray() { return close(']'); }

    /// `name` is one of our own words, so it is not escaped.
    JsonWriter& key(std::string_view name);
    /// For a name that is the user's.
    JsonWriter& textKey(std::string_view name);

    JsonWriter& string(std::string_view text);
    JsonWriter& stringOrNull(const std::optional<std::string>& text) { return text ? string(*text) : raw("null"); }
    JsonWriter& strings(const Strings& texts);
    JsonWriter& integer(int64_t value);
    JsonWriter& count(size_t value) { return integer(static_cast<int64_t>(value)); }
    JsonWriter& number(double value, int decimals);
    JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }

    /// Text that is JSON already: a value, or whole members of the open object.
    JsonWriter& raw(std::string_view json);

private:
    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);
    void separate();

    std::string& out;
    bool afterValue = false;
};

} // namespace mohs
