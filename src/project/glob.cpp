#include "project/glob.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr size_t kMaxAlternatives = 1024;
constexpr size_t kNowhere = std::string_view::npos;

/// The index of the last byte of the escape or class that starts at `at`, inside which braces mean nothing.
size_t skipQuoted(std::string_view pattern, size_t at)
{
    if (pattern[at] == '\\')
        return at + 1;
    if (pattern[at] != '[')
        return at;
    size_t close = pattern.find(']', at + (pattern.substr(at).starts_with("[!") ? 3 : 2));
    return close == kNowhere ? at : close;
}

Result<> expandBraces(const std::string& pattern, Strings& expanded)
{
    std::vector<size_t> marks;
    int depth = 0;
    for (size_t at = 0; at < pattern.size(); at = skipQuoted(pattern, at) + 1)
    {
        char letter = pattern[at];
        depth += letter == '{' ? 1 : 0;
        if (depth == 1 && (letter == '{' || letter == ',' || letter == '}'))
            marks.push_back(at);
        if (letter != '}')
            continue;
        if (depth == 0)
            return fail("a }} has no {{ before it");
        if (--depth > 0)
            continue;

        for (size_t i = 1; i < marks.size(); ++i)
        {
            std::string choice = pattern.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1);
            MOHS_CHECK(expandBraces(pattern.substr(0, marks[0]) + choice + pattern.substr(at + 1), expanded));
        }
        return {};
    }

    if (depth > 0)
        return fail("a {{ is never closed");
    if (expanded.size() == kMaxAlternatives)
        return fail("its braces allow more than {} combinations", kMaxAlternatives);
    expanded.push_back(pattern);
    return {};
}

std::string_view firstCharacter(std::string_view text)
{
    return text.substr(0, std::max<size_t>(characterLength(text), 1));
}

std::string takeCharacter(std::string_view& rest)
{
    std::string character(firstCharacter(rest));
    rest.remove_prefix(character.size());
    return character;
}

} // namespace

Result<Glob::Token> Glob::takeClass(std::string_view& rest)
{
    Token token{.kind = Token::Class, .negated = rest.starts_with("[!") || rest.starts_with("[^")};
    rest.remove_prefix(token.negated ? 2 : 1);
    while (!rest.empty() && (rest[0] != ']' || token.ranges.empty()))
    {
        std::string low = takeCharacter(rest);
        std::string high = low;
        if (rest.size() > 1 && rest[0] == '-' && rest[1] != ']')
        {
            rest.remove_prefix(1);
            high = takeCharacter(rest);
        }
        if (high < low)
            return fail("the range {}-{} runs backwards", low, high);
        token.ranges.emplace_back(low, high);
    }
    if (rest.empty())
        return fail("a [ is never closed");
    rest.remove_prefix(1);
    return token;
}

Result<Glob::Tokens> Glob::tokenize(std::string_view pattern, Stars stars)
{
    Tokens tokens;
    for (std::string_view rest = pattern; !rest.empty();)
    {
        bool startsName = rest.size() == pattern.size() || pattern[pattern.size() - rest.size() - 1] == '/';
        if (startsName && (rest == "**" || rest.starts_with("**/")))
        {
            tokens.push_back({.kind = rest == "**" ? Token::Anything : Token::Folders});
            rest.remove_prefix(std::min<size_t>(rest.size(), 3));
        }
        else if (rest[0] == '*')
        {
            tokens.push_back({.kind = stars == Stars::CrossSlashes ? Token::Anything : Token::Star});
            rest.remove_prefix(1);
        }
        else if (rest[0] == '?')
        {
            tokens.push_back({.kind = Token::Class, .negated = true});
            rest.remove_prefix(1);
        }
        else if (rest[0] == '[')
        {
            MOHS_TRY(tokens.emplace_back(), takeClass(rest));
        }
        else
        {
            if (rest == "\\")
                return fail("it ends in a backslash");
            rest.remove_prefix(rest[0] == '\\' ? 1 : 0);
            if (tokens.empty() || tokens.back().kind != Token::Literal)
                tokens.emplace_back();
            tokens.back().text += rest[0];
            rest.remove_prefix(1);
        }
    }
    return tokens;
}

Result<Glob> Glob::parse(std::string_view pattern, Stars stars)
{
    if (pattern.size() > 4096)
        return fail("it is longer than 4096 bytes");

    Glob glob;
    glob.source = pattern;
    Strings expanded;
    MOHS_CHECK(expandBraces(glob.source, expanded));
    for (const std::string& alternative : expanded)
    {
        MOHS_TRY(glob.alternatives.emplace_back(), tokenize(alternative, stars));
    }
    return glob;
}

/// The bytes of `rest` that a literal or a class takes, or 0 when it does not match there.
size_t Glob::consumed(const Token& token, std::string_view rest)
{
    if (token.kind == Token::Literal)
        return rest.starts_with(token.text) ? token.text.size() : 0;
    if (rest.empty() || rest[0] == '/')
        return 0;

    // UTF-8 sorts bytewise as its code points do.
    std::string_view character = firstCharacter(rest);
    auto holds = [&](const auto& range) { return range.first <= character && character <= range.second; };
    return std::ranges::any_of(token.ranges, holds) != token.negated ? character.size() : 0;
}

bool Glob::matches(const Tokens& tokens, std::string_view path)
{
    if (!tokens.empty() && tokens.back().kind == Token::Literal && !path.ends_with(tokens.back().text))
        return false;
    auto isAbsent = [&](const Token& token) { return token.kind == Token::Literal && !contains(path, token.text); };
    if (std::ranges::any_of(tokens, isAbsent))
        return false;

    // reached[i] says that the tokens so far can match the first i bytes.
    thread_local std::vector<uint8_t> reached;
    thread_local std::vector<uint8_t> next;
    reached.assign(path.size() + 1, 0);
    reached[0] = 1;
    for (const Token& token : tokens)
    {
        next.assign(path.size() + 1, 0);
        bool spanning = false;
        for (size_t at = 0; at <= path.size(); ++at)
        {
            bool afterSlash = at > 0 && path[at - 1] == '/';
            if (token.kind == Token::Literal || token.kind == Token::Class)
            {
                if (size_t length = reached[at] ? consumed(token, path.substr(at)) : 0)
                    next[at + length] = 1;
                continue;
            }
            spanning = reached[at] || (spanning && !(token.kind == Token::Star && afterSlash));
            bool midCharacter = at < path.size() && (static_cast<unsigned char>(path[at]) & 0xC0) == 0x80;
            next[at] = reached[at] || (spanning && (token.kind == Token::Folders ? afterSlash : !midCharacter));
        }
        reached.swap(next);
    }
    return reached.back() != 0;
}

bool Glob::matches(std::string_view path) const
{
    return std::ranges::any_of(alternatives, [&](const Tokens& tokens) { return matches(tokens, path); });
}

bool Glob::names(std::string_view path) const
{
    std::string_view name = path.substr(path.rfind('/') + 1);
    Strings expanded;
    std::ignore = expandBraces(source, expanded);
    for (std::string_view alternative : expanded)
    {
        size_t end = 0;
        for (std::string_view part : split(alternative, '/'))
        {
            end += part.size();
            if (part == name &&
                matches(tokenize(alternative.substr(0, end), Stars::StopAtSlash).value_or(Tokens()), path))
                return true;
            ++end;
        }
    }
    return false;
}

bool matchesAny(const std::vector<Glob>& globs, std::string_view path)
{
    return std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches(path); });
}

std::vector<Glob> knownGlobs(std::initializer_list<std::string_view> patterns)
{
    std::vector<Glob> globs;
    for (std::string_view pattern : patterns)
        globs.push_back(Glob::parse(pattern).value());
    return globs;
}

} // namespace mohs
