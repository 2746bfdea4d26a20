#include "report/markup.h"

#include "platform/text.h"

namespace mohs
{

void appendEscaped(std::string& out, std::string_view text, MarkupPlace place)
{
    while (!text.empty())
    {
        auto byte = static_cast<unsigned char>(text[0]);
        size_t length = byte < 0x80 ? 1 : characterLength(text);
        bool isSpace = byte == '\t' || byte == '\n' || byte == '\r';
        bool isNoncharacter = length == 3 && (text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF"));

        if (length == 0 || isNoncharacter || (byte < 0x20 && !isSpace))
            out += kReplacementCharacter;
        else if (byte == '&')
            out += "&amp;";
        else if (byte == '<' || byte == '>')
            out += byte == '<' ? "&lt;" : "&gt;";
        else if (place == MarkupPlace::Attribute && (byte == '"' || byte == '\''))
            out += byte == '"' ? "&quot;" : "&apos;";
        else if (byte == '\r' || (place == MarkupPlace::Attribute && isSpace))
            out += format("&#{};", byte);
        else if (length == 1)
            out += text[0];
        else
            out += text.substr(0, length);
        text.remove_prefix(length ? length : 1);
    }
}

} // namespace mohs
