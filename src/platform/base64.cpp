#include "platform/base64.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace mohs
{

namespace
{

constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t kNoDigit = 255;

constexpr std::array<uint8_t, 256> kDigits = []
{
    std::array<uint8_t, 256> digits{};
    digits.fill(kNoDigit);
    for (size_t i = 0; i < kAlphabet.size(); ++i)
        digits[static_cast<uint8_t>(kAlphabet[i])] = static_cast<uint8_t>(i);
    return digits;
}();

} // namespace

std::string toBase64(std::string_view bytes)
{
    std::string text;
    text.reserve((bytes.size() + 2) / 3 * 4);
    for (size_t at = 0; at < bytes.size(); at += 3)
    {
        size_t count = std::min<size_t>(3, bytes.size() - at);
        uint32_t group = 0;
        for (size_t i = 0; i < count; ++i)
            group |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (16 - (8 * i));
        for (size_t i = 0; i < 4; ++i)
            text += i <= count ? kAlphabet[(group >> (18 - (6 * i))) & 63] : '=';
    }
    return text;
}

std::optional<std::string> fromBase64(std::string_view text)
{
    if (text.size() % 4 == 0 && text.ends_with('='))
        text.remove_suffix(text.ends_with("==") ? 2 : 1);
    if (text.size() % 4 == 1)
        return std::nullopt;

    std::string bytes;
    bytes.reserve(text.size() * 3 / 4);
    uint32_t bits = 0;
    int count = 0;
    for (char letter : text)
    {
        uint8_t digit = kDigits[static_cast<uint8_t>(letter)];
        if (digit == kNoDigit)
            return std::nullopt;
        bits = (bits << 6) | digit;
        count += 6;
        if (count < 8)
            continue;
        count -= 8;
        bytes += static_cast<char>(bits >> count);
    }
    return bytes;
}

std::optional<unsigned> base64Digit(char letter)
{
    uint8_t digit = kDigits[static_cast<uint8_t>(letter)];
    return digit == kNoDigit ? std::nullopt : std::optional<unsigned>(digit);
}

} // namespace mohs
