#pragma once

#include "platform/result.h"

namespace mohs
{

/// A pattern for a whole `/`-separated path: `*` and `?` within a name, `**` for any folders, `{a,b}`, `[ab]`, `[!ab]`.
/// Matching takes time proportional to the pattern's length times the path's, whatever they hold.
class Glob
{
public:
    enum class Stars : uint8_t
    {
        StopAtSlash,
        /// As in Rojo's ignore globs.
        CrossSlashes,
    };

    static Result<Glob> parse(std::string_view pattern, Stars stars = Stars::StopAtSlash);

    [[nodiscard]] bool matches(std::string_view path) const;
    /// Whether the pattern spells out the last name of `path` at that place, and does not just reach it by a wildcard.
    [[nodiscard]] bool names(std::string_view path) const;
    [[nodiscard]] const std::string& pattern() const { return source; }

private:
    struct Token
    {
        enum Kind : uint8_t
        {
            Literal,
            /// One character within `ranges`, or outside them when `negated`.
            Class,
            Star,
            /// `**/`: nothing, or anything that ends in a slash.
            Folders,
            Anything,
        };

        Kind kind = Literal;
        std::string text;
        std::vector<std::pair<std::string, std::string>> ranges;
        bool negated = false;
    };
    using Tokens = std::vector<Token>;

    static Result<Tokens> tokenize(std::string_view pattern, Stars stars);
    static Result<Token> takeClass(std::string_view& rest);
    static size_t consumed(const Token& token, std::string_view rest);
    static bool matches(const Tokens& tokens, std::string_view path);

    std::string source;
    /// One for each way to choose among the braces.
    std::vector<Tokens> alternatives;
};

bool matchesAny(const std::vector<Glob>& globs, std::string_view path);

/// For patterns written in our own source.
std::vector<Glob> knownGlobs(std::initializer_list<std::string_view> patterns);

} // namespace mohs
