#include "roblox/selector.h"

#include <cctype>

namespace mohs::selector
{

namespace
{

using Kind = Filter::Kind;

constexpr int kDeepestNesting = 32;

bool isOfWord(char letter)
{
    auto byte = static_cast<unsigned char>(letter);
    return byte >= 0x80 || std::isalnum(byte) || letter == '_' || letter == '-';
}

class Parser
{
public:
    explicit Parser(std::string_view text)
        : text(text)
    {
    }

    Result<List> readAll()
    {
        MOHS_TRY(List list, readList(true));
        if (at < text.size())
            return expected("\">\", \">>\" or \",\"");
        return list;
    }

private:
    [[nodiscard]] tl::unexpected<Error> expected(std::string_view what) const
    {
        if (at == text.size())
            return fail("expected {} at its end", what);
        return fail("expected {} before \"{}\"", what, shortened(text.substr(at), 20));
    }

    bool take(std::string_view token)
    {
        if (!text.substr(at).starts_with(token))
            return false;
        at += token.size();
        return true;
    }

    void skipSpaces() { at = std::min(text.find_first_not_of(" \t\r\n", at), text.size()); }

    Result<std::string> readWord(std::string_view what, bool mayHaveDots = false)
    {
        size_t start = at;
        while (at < text.size() && (isOfWord(text[at]) || (mayHaveDots && text[at] == '.')))
            ++at;
        if (at == start)
            return expected(what);
        return std::string(text.substr(start, at - start));
    }

    Result<Literal> readLiteral()
    {
        if (!take("\"") && !take("'"))
        {
            MOHS_TRY(std::string word, readWord("a value", true));
            return Literal{std::move(word), false};
        }
        size_t start = at;
        at = std::min(text.find(text[start - 1], start), text.size());
        if (at == text.size())
            return expected("a closing quotation mark");
        Literal literal{std::string(text.substr(start, at - start)), true};
        ++at;
        return literal;
    }

    /// After `[`.
    Result<Filter> readComparison()
    {
        skipSpaces();
        Filter filter{take("$") ? Kind::Attribute : Kind::Property};
        MOHS_TRY(filter.name, readWord("the name of a property or $attribute"));
        skipSpaces();
        if (take("="))
        {
            skipSpaces();
            MOHS_TRY(filter.value, readLiteral());
            skipSpaces();
        }
        else if (filter.kind == Kind::Property)
            return expected("\"=\" and the property's value");
        if (!take("]"))
            return expected("\"]\"");
        return filter;
    }

    /// After `:`.
    Result<Filter> readPseudoClass()
    {
        bool isHas = take("has(");
        if (!isHas && !take("not("))
            return expected(R"text("not(" or "has(")text");
        if (depth == kDeepestNesting)
            return fail(":not and :has are nested more than {} deep", kDeepestNesting);
        Filter filter{isHas ? Kind::Has : Kind::Not};
        ++depth;
        MOHS_TRY(filter.inner, readList(isHas));
        --depth;
        if (!take(")"))
            return expected("\")\"");
        return filter;
    }

    Result<Filter> readNamed(Kind kind, std::string_view what)
    {
        MOHS_TRY(std::string name, readWord(what));
        return Filter{kind, std::move(name)};
    }

    Result<Filter> readFilter()
    {
        if (take("["))
            return readComparison();
        if (take(":"))
            return readPseudoClass();
        if (take("."))
            return readNamed(Kind::Tag, "a tag");
        if (take("#"))
            return readNamed(Kind::Name, "a name");
        return readNamed(Kind::Class, "a class, .tag, #name, [comparison], :not or :has");
    }

    Result<Step> readStep(bool mayHaveCombinator)
    {
        Step step;
        skipSpaces();
        if (mayHaveCombinator && !take(">>"))
            step.isToChildren = take(">");
        skipSpaces();
        while (step.filters.empty() || isAtOneOf("[:.#"))
        {
            MOHS_TRY(Filter filter, readFilter());
            step.filters.push_back(std::move(filter));
        }
        skipSpaces();
        return step;
    }

    /// A relative chain may start with a combinator.
    Result<List> readList(bool isRelative)
    {
        List list;
        while (list.empty() || take(","))
        {
            Chain& chain = list.emplace_back();
            while (chain.empty() || isAtOneOf(">"))
            {
                MOHS_TRY(Step step, readStep(isRelative || !chain.empty()));
                chain.push_back(std::move(step));
            }
        }
        return list;
    }

    [[nodiscard]] bool isAtOneOf(std::string_view letters) const
    {
        return at < text.size() && contains(letters, text.substr(at, 1));
    }

    std::string_view text;
    size_t at = 0;
    int depth = 0;
};

} // namespace

Result<List> parse(std::string_view text)
{
    return Parser(text).readAll();
}

} // namespace mohs::selector
