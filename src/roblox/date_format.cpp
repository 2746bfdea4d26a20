#include "roblox/date_format.h"

#include <array>
#include <cctype>
#include <chrono>

namespace mohs
{

namespace
{

using namespace std::chrono;

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kComposites = {{
    {"LT", "h:mm A"},
    {"LTS", "h:mm:ss A"},
    {"L", "MM/DD/YYYY"},
    {"l", "M/D/YYYY"},
    {"LL", "MMMM D, YYYY"},
    {"ll", "MMM D, YYYY"},
    {"LLL", "MMMM D, YYYY h:mm A"},
    {"lll", "MMM D, YYYY h:mm A"},
    {"LLLL", "dddd, MMMM D, YYYY h:mm A"},
    {"llll", "ddd, MMM D, YYYY h:mm A"},
}};

constexpr std::array<std::string_view, 12> kMonths = {
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
};

std::string padded(int64_t number, size_t digits)
{
    return format("{:0{}}", number, digits);
}

/// `token` is one letter, once or more.
std::optional<std::string> textOfElement(int64_t unixMs, std::string_view token)
{
    sys_time<milliseconds> moment{milliseconds(unixMs)};
    sys_days today = floor<days>(moment);
    year_month_day date(today);
    hh_mm_ss time(moment - today);
    auto monthNumber = static_cast<unsigned>(date.month());
    unsigned weekdayNumber = weekday(today).c_encoding();
    size_t length = token.size();

    if (token == "YY" || token == "YYYY")
        return padded(static_cast<int>(date.year()), 4).substr(4 - length);
    if (token == "M" || token == "MM")
        return padded(monthNumber, length);
    if (token == "MMM" || token == "MMMM")
        return std::string(kMonths[monthNumber - 1].substr(0, length == 3 ? length : std::string_view::npos));
    if (token == "D" || token == "DD")
        return padded(static_cast<unsigned>(date.day()), length);
    if (token == "DDD" || token == "DDDD")
        return padded((today - sys_days(date.year() / January / 1)).count() + 1, length == 3 ? 1 : 3);
    if (token == "d")
        return padded(weekdayNumber, 1);
    if (token == "dd" || token == "ddd" || token == "dddd")
        return std::string(kWeekdays[weekdayNumber].substr(0, length < 4 ? length : std::string_view::npos));
    if (token == "H" || token == "HH")
        return padded(time.hours().count(), length);
    if (token == "h" || token == "hh")
        return padded(make12(time.hours()).count(), length);
    if (token == "m" || token == "mm")
        return padded(time.minutes().count(), length);
    if (token == "s" || token == "ss")
        return padded(time.seconds().count(), length);
    if (token == "S" || token == "SS" || token == "SSS")
        return padded(time.subseconds().count(), 3).substr(0, length);
    if (token == "A")
        return is_am(time.hours()) ? "AM" : "PM";
    if (token == "a")
        return is_am(time.hours()) ? "am" : "pm";
    return std::nullopt;
}

std::string_view firstTokenOf(std::string_view pattern)
{
    if (pattern.starts_with("LT"))
        return pattern.substr(0, pattern.starts_with("LTS") ? 3 : 2);
    return pattern.substr(0, pattern.find_first_not_of(pattern[0]));
}

Result<std::string> textOf(int64_t unixMs, std::string_view token)
{
    // In other libraries with these tokens, a bracket or a backslash escapes what follows.
    if (!std::isalpha(static_cast<unsigned char>(token[0])) && token[0] != '[' && token[0] != '\\')
        return std::string(token);
    for (const auto& [composite, pattern] : kComposites)
        if (token == composite)
            return formatDate(unixMs, pattern);
    if (std::optional<std::string> text = textOfElement(unixMs, token))
        return *text;
    return fail("{}", token);
}

} // namespace

Result<std::string> formatDate(int64_t unixMs, std::string_view pattern)
{
    std::string text;
    while (!pattern.empty())
    {
        std::string_view token = firstTokenOf(pattern);
        MOHS_TRY(std::string part, textOf(unixMs, token));
        text += part;
        pattern.remove_prefix(token.size());
    }
    return text;
}

} // namespace mohs
