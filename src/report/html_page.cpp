#include "report/html_page.h"

#include "platform/text.h"
#include "report/markup.h"

namespace mohs
{

namespace
{

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --ink: #1c2128; --paper: #fff; --dim: #636c76; --rule: #d8dee4; --link: #0b62c4;
  --good: #1f8a44; --bad: #cf222e; --good-tint: #e4f7e9; --bad-tint: #ffe4e2; }
@media (prefers-color-scheme: dark) { :root { --ink: #e2e8ef; --paper: #14181e; --dim: #949eaa; --rule: #323a44;
  --link: #6cb2ff; --good: #4ac26b; --bad: #ff7b72; --good-tint: #152b1d; --bad-tint: #421c1e; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 72rem;
  margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin: 0; }
h2 { font-size: 1.1rem; overflow-wrap: anywhere; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: right; padding: .3rem .6rem; border-bottom: 1px solid var(--rule); white-space: nowrap; }
th:first-child, td:first-child { text-align: left; white-space: normal; overflow-wrap: anywhere; }
.dim, th { color: var(--dim); }
)";

} // namespace

std::string htmlText(std::string_view text)
{
    std::string escaped;
    appendEscaped(escaped, text, MarkupPlace::Attribute);
    return escaped;
}

std::string beginHtmlPage(std::string_view title, std::string_view extraStyle)
{
    return format(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{0}</title>\n<style>{1}{2}</style>\n<h1>{0}</h1>\n",
        htmlText(title),
        kStyle,
        extraStyle
    );
}

} // namespace mohs
