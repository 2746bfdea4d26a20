#include "platform/luau_literal.h"

#include <cmath>

namespace mohs
{

namespace
{

void appendString(std::string& out, std::string_view bytes)
{
    bool keepsHighBytes = isUtf8(bytes);
    out += '"';
    for (char letter : bytes)
    {
        auto byte = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\')
            out.append(1, '\\') += letter;
        else if (letter == '\n')
            out += "\\n";
        else if ((byte < 0x20 && letter != '\t') || (byte >= 0x80 && !keepsHighBytes))
            out += format("\\{:03}", byte);
        else
            out += letter;
    }
    out += '"';
}

void appendValue(std::string& out, const Json& value)
{
    if (value.string())
        appendString(out, value.text());
    else if (value.number() && std::isfinite(value.real()))
        out += format("{}", value.real());
    else if (value.number())
        out += std::isnan(value.real()) ? "(0/0)" : format("({}/0)", std::copysign(1, value.real()));
    else if (value.isNull())
        out += "nil";
    else if (!value.array() && !value.object())
        out += value.isTrue() ? "true" : "false";
    else
    {
        out += '{';
        for (const Json& item : value.items())
        {
            appendValue(out, item);
            out += ',';
        }
        for (const auto& [name, member] : value.members())
        {
            appendString(out += '[', name);
            appendValue(out += "]=", member);
            out += ',';
        }
        out += '}';
    }
}

} // namespace

std::string luauString(std::string_view bytes)
{
    std::string out;
    appendString(out, bytes);
    return out;
}

std::string luauLiteral(const Json& value)
{
    std::string out;
    appendValue(out, value);
    return out;
}

} // namespace mohs
