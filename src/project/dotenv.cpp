#include "project/dotenv.h"

#include <algorithm>
#include <cctype>

namespace mohs
{

namespace
{

class Parser
{
public:
    Parser(std::string_view text, const VariableLookup& outer)
        : text(text)
        , rest(text)
        , outer(outer)
    {
    }

    Result<Variables> parse()
    {
        for (skipAny(" \t\r\n"); !rest.empty(); skipAny(" \t\r\n"))
        {
            auto start = static_cast<std::ptrdiff_t>(text.size() - rest.size());
            Result<> line = rest[0] == '#' ? Result<>() : assignment();
            if (!line)
                return fail("{}: {}", std::count(text.begin(), text.begin() + start, '\n') + 1, line.error().message);
            rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
        }
        return std::move(variables);
    }

private:
    void skipAny(std::string_view letters)
    {
        rest.remove_prefix(std::min(rest.find_first_not_of(letters), rest.size()));
    }

    bool take(std::string_view prefix)
    {
        bool found = rest.starts_with(prefix);
        rest.remove_prefix(found ? prefix.size() : 0);
        return found;
    }

    char next()
    {
        take(rest.starts_with("\r\n") ? "\r" : "");
        char letter = rest[0];
        rest.remove_prefix(1);
        return letter;
    }

    std::string name(std::string_view punctuation)
    {
        std::string word;
        while (!rest.empty() &&
               (std::isalnum(static_cast<unsigned char>(rest[0])) || contains(punctuation, rest.substr(0, 1))))
            word += next();
        return word;
    }

    Result<> assignment()
    {
        if (take("export ") || take("export\t"))
            skipAny(" \t");
        std::string key = name("_.");
        skipAny(" \t");
        if (key.empty() || !take("="))
            return fail("expected NAME=value");

        MOHS_TRY(std::string parsed, value());
        known.try_emplace(key, parsed);
        variables.emplace_back(std::move(key), std::move(parsed));
        return {};
    }

    Result<std::string> value()
    {
        std::string parsed;
        std::string spaces;
        while (!rest.empty() && rest[0] != '\n' && !rest.starts_with("\r\n") && (rest[0] != '#' || spaces.empty()))
        {
            char letter = next();
            if (letter == ' ' || letter == '\t')
            {
                spaces += letter;
                continue;
            }
            parsed += parsed.empty() ? "" : spaces;
            spaces.clear();
            MOHS_CHECK(letter == '"' || letter == '\'' ? quoted(letter, parsed) : expand(letter, parsed));
        }
        return parsed;
    }

    Result<> quoted(char quote, std::string& parsed)
    {
        while (!rest.empty())
        {
            char letter = next();
            if (letter == quote)
                return {};
            if (quote == '\'')
                parsed += letter;
            else if (letter == '\\' && take("n"))
                parsed += '\n';
            else
                MOHS_CHECK(expand(letter, parsed));
        }
        return fail("a {} is never closed", quote);
    }

    Result<> expand(char letter, std::string& parsed)
    {
        // Other backslashes stay, as a Windows path needs.
        if (letter == '\\' && !rest.empty() && contains("\\\"'$ ", rest.substr(0, 1)))
        {
            parsed += next();
            return {};
        }

        bool braced = letter == '$' && take("{");
        std::string variable = letter == '$' ? name(braced ? "_." : "_") : "";
        if (braced && !take("}"))
            return fail("a ${{ is never closed");
        if (variable.empty())
            parsed += letter;
        else if (std::optional<std::string> value = outer(variable))
            parsed += *value;
        else if (auto earlier = known.find(variable); earlier != known.end())
            parsed += earlier->second;

        if (parsed.size() > (size_t{1} << 17))
            return fail("the value is longer than 128 KiB");
        return {};
    }

    std::string_view text;
    std::string_view rest;
    const VariableLookup& outer;
    Variables variables;
    StringMap<std::string> known;
};

} // namespace

Result<Variables> parseDotEnv(std::string_view text, const VariableLookup& outer)
{
    return Parser(text, outer).parse();
}

} // namespace mohs
