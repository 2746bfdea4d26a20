#include "report/reporters.h"

#include "platform/system.h"
#include "report/bench_reports.h"
#include "report/coverage_reports.h"
#include "report/failure_text.h"

#include <algorithm>
#include <set>
#include <utility>

namespace mohs
{

namespace
{

/// Up to this many files each get a line; beyond it only failures do.
constexpr size_t kListedFiles = 20;
/// A run of one file shows each test, up to this many.
constexpr size_t kListedTests = 100;
constexpr double kSlowMs = 100;
constexpr size_t kSlowTestsShown = 5;
constexpr double kRedrawSeconds = 0.05;
constexpr double kLoggedActivitySeconds = 10;

std::string duration(double milliseconds)
{
    return milliseconds < 1000 ? format("{:.0f} ms", std::max(milliseconds, 1.0))
                               : format("{:.2f} s", milliseconds / 1000);
}

class PrettyReporter final : public Reporter
{
public:
    PrettyReporter(Output output, const ReportSettings& settings)
        : output(std::move(output))
        , palette(settings.allowColor && this->output.wantsColor())
        , sources(settings.root)
        , verbose(settings.verbose)
        , coverageFile(settings.coverageFile)
        , documents(settings.documents)
    {
    }

    void runStarted(const RunStart& start) override { totalFiles = start.fileCount; }

    void suiteStarted(const SuiteResult& suite) override
    {
        if (suite.fileCount != totalFiles || suite.backend != "native")
            print(format("{} {}\n", palette.bold(oneLine(suite.name)), palette.dim(format("({})", suite.backend))));
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& file) override
    {
        Counts counts = file.counts();
        bool showsTests = verbose || (totalFiles == 1 && counts.total() <= kListedTests);
        if (counts.failed > 0 || (counts.total() > 0 && (verbose || totalFiles <= kListedFiles)))
            printHeading(file, counts);

        if (showsTests || counts.failed > 0)
            printOutput(file.output, "    ");
        else
            hiddenOutputs += file.output.empty() ? 0 : 1;
        if (showsTests)
            printTests(file);

        for (const TestResult& test : file.tests)
        {
            if (!test.failures.empty())
                printFailure(file, test);
            else if (!showsTests && !test.output.empty())
                ++hiddenOutputs;
            if (test.durationMs >= kSlowMs && !test.timing && !test.search)
                slow.emplace_back(test.durationMs, format("{} › {}", file.path, file.fullName(test, " › ")));
        }
        if (counts.failed > 0)
            print("\n");
    }

    void progressed(size_t filesDone, const Counts& tests) override
    {
        if (isRedrawDue())
            drawProgress(
                format("Running {}/{} files, {} passed, {} failed", filesDone, totalFiles, tests.passed, tests.failed)
            );
        if (!output.buffer().empty())
            std::ignore = output.flush();
    }

    void showActivity(const std::string& line) override
    {
        // A log gets a line now and then, so that a long search does not look like a hang.
        if (isRedrawDue())
            drawProgress(oneLine(line));
        else if (!output.isTerminal() && monotonicSeconds() - drawnAt > kLoggedActivitySeconds)
        {
            print(oneLine(line) + '\n');
            drawnAt = monotonicSeconds();
        }
        std::ignore = output.flush();
    }

    Result<> runFinished(const Summary& summary) override
    {
        print("");
        printSlowTests();
        if (!summary.benchmarks.empty())
            print(benchmarkTable(summary, palette));
        if (summary.coverage && totalFiles > 0)
            printCoverage(*summary.coverage);
        if (totalFiles > 0)
        {
            startParagraph();
            print(format("Files: {}\nTests: {}\n", describe(summary.files), describe(summary.tests)));
            printSnapshotCounts(summary.snapshots);
            print(format("Time:  {}\n", duration(summary.durationMs)));
        }
        for (const std::string& note : summary.allNotes())
            print(palette.yellow(printable(note)) + '\n');
        if (!documents.empty())
            print(palette.dim(printable(format("See {}.", join(documents, ", ")))) + '\n');
        if (hiddenOutputs > 0)
            print(palette.dim("Some passing tests printed output; --verbose shows it.") + '\n');
        return output.flush();
    }

private:
    [[nodiscard]] bool isRedrawDue() const
    {
        return output.isTerminal() && (!progressShown || monotonicSeconds() - drawnAt > kRedrawSeconds);
    }

    void drawProgress(const std::string& line)
    {
        print(palette.dim(fitWidth(line, output.columns() - 1)));
        progressShown = true;
        drawnAt = monotonicSeconds();
    }

    void print(std::string_view text)
    {
        if (std::exchange(progressShown, false))
            output.write("\r\x1B[K");
        output.write(text);
        if (text.ends_with('\n'))
        {
            printedAnything = true;
            endsWithBlankLine = text == "\n";
        }
    }

    [[nodiscard]] std::string describe(const Counts& counts) const
    {
        std::string text;
        if (counts.failed > 0)
            text += palette.red(format("{} failed", counts.failed)) + ", ";
        if (counts.skipped > 0)
            text += palette.yellow(format("{} skipped", counts.skipped)) + ", ";
        if (counts.passed > 0)
            text += palette.green(format("{} passed", counts.passed)) + ", ";
        return text + format("{} total", counts.total());
    }

    [[nodiscard]] std::string mark(Verdict verdict) const
    {
        if (verdict == Verdict::Failed)
            return palette.red("✗");
        return verdict == Verdict::Passed ? palette.green("✓") : palette.yellow("○");
    }

    void printHeading(const FileResult& file, const Counts& counts)
    {
        Verdict verdict = counts.passed > 0 ? Verdict::Passed : Verdict::Skipped;
        std::string details = counted(counts.total(), "test");
        if (counts.failed > 0)
            details += format(", {} failed", counts.failed);
        if (counts.skipped > 0)
            details += format(", {} skipped", counts.skipped);
        if (file.repetition > 0)
            details += format(", run {}", file.repetition);
        print(format(
            "{} {} {}\n",
            mark(counts.failed > 0 ? Verdict::Failed : verdict),
            oneLine(file.path),
            palette.dim(format("({})", details))
        ));
    }

    void printOutput(const std::string& text, const std::string& margin)
    {
        if (!text.empty())
            print(indented(printable(replaceAll(text, "\r\n", "\n")), margin + palette.dim("│ ")));
    }

    void printTests(const FileResult& file)
    {
        Strings shown;
        for (const TestResult& test : file.tests)
        {
            Strings scopes = file.scopeNames(test.scope);
            auto depth = static_cast<size_t>(std::ranges::mismatch(scopes, shown).in1 - scopes.begin());
            for (; depth < scopes.size(); ++depth)
                print(format("{:{}}{}\n", "", 2 * (depth + 1), oneLine(scopes[depth])));
            shown = std::move(scopes);

            std::string margin(2 * (depth + 1), ' ');
            std::string reason = test.skipReason ? palette.dim(format(" ({})", oneLine(*test.skipReason))) : "";
            if (test.search && test.verdict() == Verdict::Passed)
                reason = palette.dim(format(" ({})", counted(test.search->seeds, "seed")));
            print(format("{}{} {}{}\n", margin, mark(test.verdict()), oneLine(test.name), reason));
            if (test.failures.empty())
                printOutput(test.output, margin + "  ");
        }
    }

    void printFailure(const FileResult& file, const TestResult& test)
    {
        print(format("\n  {} {}\n", mark(Verdict::Failed), palette.bold(oneLine(file.fullName(test, " › ")))));
        if (file.repetition > 0 &&
            !explained.insert(format("{}\n{}\n{}", file.path, test.line, test.failures[0].message)).second)
            return;
        for (const Failure& failure : test.failures)
            print('\n' + indented(describeFailure(failure, palette, &sources), "    "));
        if (!test.output.empty())
            print(format("\n    {}\n", palette.dim("Output:")));
        printOutput(test.output, "    ");
    }

    void startParagraph()
    {
        if (printedAnything && !endsWithBlankLine)
            print("\n");
    }

    void printCoverage(const Coverage& coverage)
    {
        startParagraph();
        print(coverageTable(coverage, palette, output.isTerminal() ? output.columns() : 160, verbose));
        if (!coverage.unloaded.empty())
            print(
                palette.yellow(format(
                    "Never loaded, and not counted: {}. Set coverage.include to count them.",
                    counted(coverage.unloaded.size(), "source file")
                )) +
                '\n'
            );
        if (!coverageFile.empty())
            print(format("The coverage report is in {}\n", printable(coverageFile)));
    }

    void printSnapshotCounts(const SnapshotCounts& counts)
    {
        Strings parts;
        for (auto [name, field] : SnapshotCounts::kFields)
            if (counts.*field > 0)
                parts.push_back(format("{} {}", counts.*field, name));
        if (!parts.empty())
            print(format("Snapshots: {}\n", join(parts, ", ")));
    }

    void printSlowTests()
    {
        if (slow.empty())
            return;
        std::ranges::sort(slow, std::greater<>());
        slow.resize(std::min(slow.size(), kSlowTestsShown));
        startParagraph();
        print("Slowest:\n");
        for (const auto& [milliseconds, name] : slow)
            print(format("{:>9}  {}\n", duration(milliseconds), oneLine(name)));
    }

    Output output;
    Palette palette;
    Sources sources;
    bool verbose;
    std::string coverageFile;
    Strings documents;
    /// Under `--repeat`, so that one failure is explained once.
    std::set<std::string> explained;
    size_t totalFiles = 0;
    size_t hiddenOutputs = 0;
    std::vector<std::pair<double, std::string>> slow;
    bool progressShown = false;
    double drawnAt = monotonicSeconds();
    bool printedAnything = false;
    bool endsWithBlankLine = false;
};

} // namespace

std::unique_ptr<Reporter> makePrettyReporter(Output output, const ReportSettings& settings)
{
    return std::make_unique<PrettyReporter>(std::move(output), settings);
}

} // namespace mohs
