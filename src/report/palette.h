#pragma once

#include "platform/text.h"

namespace mohs
{

/// Wraps text in a terminal colour, or leaves it alone.
class Palette
{
public:
    explicit Palette(bool enabled)
        : enabled(enabled)
    {
    }

    [[nodiscard]] std::string bold(std::string_view text) const { return paint("1", text); }
    [[nodiscard]] std::string dim(std::string_view text) const { return paint("2", text); }
    [[nodiscard]] std::string red(std::string_view text) const { return paint("31", text); }
    [[nodiscard]] std::string green(std::string_view text) const { return paint("32", text); }
    [[nodiscard]] std::string yellow(std::string_view text) const { return paint("33", text); }
    [[nodiscard]] std::string cyan(std::string_view text) const { return paint("36", text); }

private:
    [[nodiscard]] std::string paint(std::string_view code, std::string_view text) const
    {
        return enabled ? format("\x1B[{}m{}\x1B[0m", code, text) : std::string(text);
    }

    bool enabled;
};

} // namespace mohs
