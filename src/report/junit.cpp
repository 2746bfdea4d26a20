#include "report/reporters.h"

#include "platform/hash.h"
#include "report/failure_text.h"
#include "report/markup.h"

namespace mohs
{

namespace
{

void attribute(std::string& xml, std::string_view name, std::string_view value)
{
    xml.append(" ").append(name).append("=\"");
    appendEscaped(xml, value, MarkupPlace::Attribute);
    xml += '"';
}

/// Readers take `classname` and `name` for a case's identity, and keep only one of those that share them.
class CaseNames
{
public:
    /// Appends both attributes. A name that is taken gets a number, as in "saves (2)".
    void append(std::string& xml, std::string_view name, std::string_view className)
    {
        size_t start = xml.size();
        size_t& uses = write(xml, name, className);
        bool isTaken = ++uses > 1;
        while (isTaken)
        {
            xml.resize(start);
            isTaken = ++write(xml, format("{} ({})", name, uses), className) > 1;
            uses += isTaken ? 1 : 0;
        }
    }

private:
    /// Returns how often the pair has been used. It counts as written, since escaping can make two names one.
    size_t& write(std::string& xml, std::string_view name, std::string_view className)
    {
        size_t start = xml.size();
        attribute(xml, "name", name);
        attribute(xml, "classname", className);
        return usesByHash[stableHash(std::string_view(xml).substr(start))];
    }

    std::unordered_map<uint64_t, size_t> usesByHash;
};

/// The cases of one `<testsuite>`, whose counts must be known before it can be written.
struct Section
{
    std::string name;
    CaseNames* names = nullptr;
    std::string cases;
    Counts counts;
    size_t errors = 0;
    double milliseconds = 0;

    [[nodiscard]] std::string openingTag(std::string_view tag) const
    {
        std::string xml = format("<{}", tag);
        attribute(xml, "name", name);
        return xml + format(
                         " tests=\"{}\" failures=\"{}\" skipped=\"{}\" errors=\"{}\" time=\"{:.3f}\">\n",
                         counts.total() + errors,
                         counts.failed,
                         counts.skipped,
                         errors,
                         milliseconds / 1000
                     );
    }

    void openCase(std::string_view caseName, std::string_view className, double caseMilliseconds)
    {
        cases += "    <testcase";
        names->append(cases, caseName, className);
        cases += " time=\"";
        appendFixed(cases, caseMilliseconds / 1000, 6);
        cases += '"';
        milliseconds += caseMilliseconds;
    }

    /// A case that stands for something other than a test, so that the report agrees with the exit code.
    void addProblem(std::string_view caseName, std::string_view tag, std::string_view type, std::string_view message)
    {
        openCase(caseName, "", 0);
        cases += format(">\n      <{}", tag);
        attribute(cases, "message", message);
        attribute(cases, "type", type);
        cases += "/>\n    </testcase>\n";
        ++(tag == "error" ? errors : counts.failed);
    }

    void addText(std::string_view tag, std::string_view text)
    {
        cases += '>';
        appendEscaped(cases, text, MarkupPlace::Text);
        cases += format("</{}>\n", tag);
    }

    void addTest(const FileResult& file, const TestResult& test, std::string_view className)
    {
        counts.add(test.verdict());
        openCase(test.name, className, test.durationMs);
        attribute(cases, "file", file.path);
        attribute(cases, "line", std::to_string(test.line));
        if (test.verdict() == Verdict::Passed && test.output.empty())
        {
            cases += "/>\n";
            return;
        }

        cases += ">\n";
        if (test.verdict() == Verdict::Failed)
        {
            cases += "      <failure";
            attribute(cases, "message", test.failures[0].message);
            attribute(cases, "type", nameOf(test.failures[0].kind));
            Strings details;
            for (const Failure& failure : test.failures)
                details.push_back(describeFailure(failure, Palette(false), nullptr));
            addText("failure", join(details, "\n"));
        }
        else if (test.verdict() == Verdict::Skipped)
        {
            cases += "      <skipped";
            if (test.skipReason)
                attribute(cases, "message", *test.skipReason);
            cases += "/>\n";
        }
        if (!test.output.empty())
        {
            cases += "      <system-out";
            addText("system-out", test.output);
        }
        cases += "    </testcase>\n";
    }
};

class JunitReporter final : public Reporter
{
public:
    explicit JunitReporter(Output output)
        : output(std::move(output))
    {
    }

    void suiteStarted(const SuiteResult& suite) override
    {
        sections.push_back({.name = format("{} ({})", suite.name, suite.backend), .names = &names});
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& file) override
    {
        int scope = -1;
        std::string className = file.path;
        for (const TestResult& test : file.tests)
        {
            if (test.scope != scope)
            {
                scope = test.scope;
                Strings parts = file.scopeNames(scope);
                parts.insert(parts.begin(), file.path);
                className = join(parts, " › ");
            }
            sections.back().addTest(file, test, className);
        }
    }

    Result<> runFinished(const Summary& summary) override
    {
        if (sections.empty())
            sections.push_back({.name = "mohs", .names = &names});
        for (const std::string& message : summary.failedGates)
            sections.back().addProblem("(gate)", "failure", "gate", message);
        for (const std::string& message : summary.errors)
            sections.back().addProblem("(suite)", "error", "tool", message);

        Section total{.name = "mohs", .milliseconds = summary.durationMs};
        for (const Section& section : sections)
        {
            total.counts += section.counts;
            total.errors += section.errors;
        }
        output.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + total.openingTag("testsuites"));
        for (const Section& section : sections)
        {
            output.write("  " + section.openingTag("testsuite"));
            output.write(section.cases);
            output.write("  </testsuite>\n");
        }
        output.write("</testsuites>\n");
        return output.flush();
    }

private:
    Output output;
    CaseNames names;
    std::vector<Section> sections;
};

} // namespace

std::unique_ptr<Reporter> makeJunitReporter(Output output)
{
    return std::make_unique<JunitReporter>(std::move(output));
}

} // namespace mohs
