#include "report/bench_reports.h"

#include "platform/hash.h"
#include "platform/json_writer.h"
#include "report/html_page.h"

#include <numeric>

namespace mohs
{

namespace
{

constexpr std::string_view kStyle = R"(
body { max-width: none; }
.callees { display: flex; }
.frame { min-width: 0; }
.frame > p { margin: 0 1px 1px 0; padding: 0 .3em; font-size: 12px; line-height: 20px; border-radius: 2px; color: #111;
  white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
)";

/// A frame with less of the whole than this could not be seen.
constexpr double kSmallestShare = 0.001;

double secondsIn(Profile::const_iterator first, Profile::const_iterator last)
{
    return std::accumulate(first, last, 0.0, [](double sum, const auto& stack) { return sum + stack.second; });
}

/// The stacks of the range have their first `depth` frames in common. They are sorted, so equal frames are adjacent.
void appendCallees(
    std::string& page, Profile::const_iterator first, Profile::const_iterator last, size_t depth, double total
)
{
    double caller = secondsIn(first, last);
    page += "<div class=\"callees\">";
    first = std::find_if(first, last, [&](const auto& stack) { return stack.first.size() > depth; });
    while (first != last)
    {
        const std::string& name = first->first[depth];
        auto next = std::find_if(first, last, [&](const auto& stack) { return stack.first[depth] != name; });
        if (double seconds = secondsIn(first, next); seconds >= total * kSmallestShare)
        {
            page += format(
                R"html(<div class="frame" style="width:{0:.3f}%"><p style="background:hsl({1} 85% 72%)" )html"
                R"(title="{2}: {3}, {4:.1f}%">{2}</p>)",
                100 * seconds / caller,
                8 + (stableHash(name) % 45),
                htmlText(name),
                durationText(seconds * 1e9),
                100 * seconds / total
            );
            appendCallees(page, first, next, depth + 1, total);
            page += "</div>";
        }
        first = next;
    }
    page += "</div>\n";
}

} // namespace

std::string flameGraphPage(const Profile& profile)
{
    double total = secondsIn(profile.begin(), profile.end());
    std::string page = beginHtmlPage("Profile", kStyle);
    page += format(
        "<p class=\"dim\">{} sampled. Each function stands above those it calls, and is as wide as its time.</p>\n",
        durationText(total * 1e9)
    );
    appendCallees(page, profile.begin(), profile.end(), 0, total);
    return page;
}

std::string speedscopeJson(const Profile& profile)
{
    std::string text;
    JsonWriter json(text);
    json.beginObject().key("$schema").string("https://www.speedscope.app/file-format-schema.json");
    json.key("profiles").beginArray().beginObject().key("type").string("sampled").key("name").string("Mohs");
    json.key("unit").string("milliseconds").key("startValue").integer(0);
    json.key("endValue").number(secondsIn(profile.begin(), profile.end()) * 1000, 3);

    Strings frames;
    StringMap<size_t> indexes;
    json.key("samples").beginArray();
    for (const auto& [stack, seconds] : profile)
    {
        json.beginArray();
        for (const std::string& name : stack)
        {
            auto [known, isNew] = indexes.try_emplace(name, frames.size());
            if (isNew)
                frames.push_back(name);
            json.count(known->second);
        }
        json.endArray();
    }
    json.endArray().key("weights").beginArray();
    for (const auto& [stack, seconds] : profile)
        json.number(seconds * 1000, 3);
    json.endArray().endObject().endArray();

    json.key("shared").beginObject().key("frames").beginArray();
    for (const std::string& name : frames)
        json.beginObject().key("name").string(name).endObject();
    json.endArray().endObject().endObject();
    return text;
}

} // namespace mohs
