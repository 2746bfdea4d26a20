#include "report/reporters.h"

#include "report/html_page.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr std::string_view kStyle = R"(
body { max-width: none; margin: 2rem; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; border-left: 3px solid var(--bad); padding: .4rem .8rem; }
table { width: auto; min-width: 60%; margin-top: 1rem; line-height: 1.3; }
thead th { position: sticky; top: 0; background: var(--paper); color: var(--ink); }
th, td { text-align: left; vertical-align: top; white-space: normal; border: 0; padding: .15rem .5rem; }
th:first-child { white-space: nowrap; overflow-wrap: normal; }
th + th, td + td { border-left: 2px solid var(--rule); min-width: 16rem; max-width: 30rem; }
td:first-child { text-align: right; color: var(--dim); white-space: nowrap; width: 1%; }
td.stopped { border-left-style: dotted; }
.moment { border-radius: 4px; padding: .1rem .4rem; overflow-wrap: anywhere; }
.moment small { display: block; color: var(--dim); }
.moment code { display: block; font-size: .85rem; }
.write { background: var(--good-tint); }
.fault { background: var(--bad-tint); }
.fault b { color: var(--bad); margin-right: .4rem; }
#brief:checked ~ table tr.quiet { display: none; }
)";

std::string cell(const Moment& moment)
{
    std::string_view kind = moment.isWrite ? " write" : "";
    return format(
        "<div class=\"moment{}\">{}{}<code>{}</code><small>{}</small></div>",
        moment.fault.empty() ? kind : " fault",
        moment.fault.empty() ? "" : format("<b>{}</b>", htmlText(moment.fault)),
        moment.what == moment.fault ? "" : htmlText(moment.what),
        htmlText(moment.detail),
        htmlText(moment.location)
    );
}

std::string timelinePage(const std::string& title, const Failure& failure)
{
    const Timeline& timeline = *failure.timeline;
    Strings lanes;
    for (const Moment& moment : timeline.moments)
        appendNew(lanes, {moment.lane});

    std::string page = beginHtmlPage(title, kStyle);
    page += format(
        "<pre>{}</pre>\n<p>Repeat it with <code>{}</code></p>\n", htmlText(failure.message), htmlText(timeline.command)
    );
    if (timeline.droppedMoments > 0)
        page += format("<p class=\"dim\">The first {} are left out.</p>\n", counted(timeline.droppedMoments, "event"));
    page += "<input type=\"checkbox\" id=\"brief\"> <label for=\"brief\">Only writes and "
            "faults</label>\n<table>\n<thead><tr><th>Seconds";
    for (const std::string& lane : lanes)
        page += "<th>" + htmlText(lane);
    page += "</thead>\n";

    Strings stopped;
    for (const Moment& moment : timeline.moments)
    {
        page += format(
            "<tr{}><td>{:.3f}", moment.isWrite || !moment.fault.empty() ? "" : " class=\"quiet\"", moment.seconds
        );
        for (const std::string& lane : lanes)
            page.append(std::ranges::count(stopped, lane) ? "<td class=\"stopped\">" : "<td>")
                .append(lane == moment.lane ? cell(moment) : "");
        page += '\n';
        if (moment.isLast)
            stopped.push_back(moment.lane);
    }
    return page + "</table>\n";
}

class TimelineReporter final : public Reporter
{
public:
    void fileFinished(const SuiteResult& /*suite*/, const FileResult& file) override
    {
        for (const TestResult& test : file.tests)
        {
            for (const Failure& failure : test.failures)
            {
                if (!failure.timeline || !outcome)
                    continue;
                outcome =
                    writeFileAtomically(failure.timeline->page, timelinePage(file.fullName(test, " › "), failure));
                if (!outcome)
                    outcome = fail("{}: {}", failure.timeline->page, outcome.error().message);
            }
        }
    }

    Result<> runFinished(const Summary& /*summary*/) override { return outcome; }

private:
    Result<> outcome;
};

} // namespace

std::unique_ptr<Reporter> makeTimelineReporter()
{
    return std::make_unique<TimelineReporter>();
}

} // namespace mohs
