#include "platform/json_writer.h"

#include <array>
#include <charconv>

namespace mohs
{

void JsonWriter::separate()
{
    if (afterValue)
        out += ',';
    afterValue = true;
}

JsonWriter& JsonWriter::open(char bracket)
{
    separate();
    out += bracket;
    afterValue = false;
    return *this;
}

JsonWriter& JsonWriter::close(char bracket)
{
    out += bracket;
    afterValue = true;
    return *this;
}

JsonWriter& JsonWriter::key(std::string_view name)
{
    separate();
    out += '"';
    out.append(name).append("\":");
    afterValue = false;
    return *this;
}

JsonWriter& JsonWriter::textKey(std::string_view name)
{
    string(name);
    out += ':';
    afterValue = false;
    return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json)
{
    separate();
    out.append(json);
    return *this;
}

JsonWriter& JsonWriter::string(std::string_view text)
{
    separate();
    out += '"';
    size_t plain = 0;
    while (plain < text.size())
    {
        auto byte = static_cast<unsigned char>(text[plain]);
        size_t length = byte < 0x80 ? 1 : characterLength(text.substr(plain));
        if (length && byte >= 0x20 && byte != '"' && byte != '\\')
        {
            plain += length;
            continue;
        }

        out.append(text.substr(0, plain));
        if (length == 0)
            out.append(kReplacementCharacter);
        else if (size_t known = std::string_view("\n\t\r\b\f").find(text[plain]); known != std::string_view::npos)
            out.append(1, '\\').append(1, "ntrbf"[known]);
        else if (byte < 0x20)
            out += format("\\u{:04x}", byte);
        else
            out.append(1, '\\').append(1, text[plain]);
        text.remove_prefix(plain + 1);
        plain = 0;
    }
    out.append(text) += '"';
    return *this;
}

JsonWriter& JsonWriter::strings(const Strings& texts)
{
    beginArray();
    for (const std::string& text : texts)
        string(text);
    return endArray();
}

JsonWriter& JsonWriter::integer(int64_t value)
{
    std::array<char, 24> digits{};
    return raw({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
}

JsonWriter& JsonWriter::number(double value, int decimals)
{
    separate();
    appendFixed(out, value, decimals);
    return *this;
}

} // namespace mohs
