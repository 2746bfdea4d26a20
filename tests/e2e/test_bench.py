"""`mohs bench`. Where a test needs one thing to be slower than another, it is so many times over."""

import json
import math
import statistics
import subprocess

import pytest
from test_backends import configure

SUM = 'T.bench("sum", function() local sum = 0 for i = 1, SIZE do sum += i end return sum end)'


def write_sum(project, size, name="a.bench.luau"):
    project.write(name, "$HEAD " + SUM.replace("SIZE", str(size)))


def benches(project, *args, **options):
    return {event["name"]: event for event in project.events("bench", *args, **options) if event["kind"] == "bench"}


def test_statistics_agree_with_pythons(project):
    write_sum(project, 1000)
    found = benches(project)["sum"]
    samples = sorted(found["samplesNs"])
    count = len(samples)
    rank = max(k for k in range(count) if sum(math.comb(count, i) for i in range(k)) / 2**count <= 0.025)
    lower, median, upper = statistics.quantiles(samples, method="inclusive")
    reach = 1.5 * (upper - lower)
    expected = {"value": median, "low": samples[rank - 1], "high": samples[-rank]}
    assert found["medianNs"] == pytest.approx(expected, abs=1e-3)
    assert found["spreadNs"] == pytest.approx(upper - lower, abs=1e-3)
    assert found["outliers"] == sum(not lower - reach <= sample <= upper + reach for sample in samples)


def test_order_of_tests_hooks_and_cleanups(project):
    project.write(
        "a.bench.luau",
        """$HEAD
        T.cleanup(function() print("closed") end)
        local calls = 0
        T.bench("work", function() calls += 1 end, {
            iterations = 6, samples = 2,
            beforeSample = function() calls = 0 end,
            afterSample = function(planned) print(calls, planned) end,
        })
        it("correct", function() end)""",
    )
    verdicts = project.verdicts("bench", "-t", "work")
    assert list(verdicts) == ["correct", "work"]
    assert verdicts["work"]["output"] == "3\t3\n" * 4, "a warm-up, two samples, and one to count bytes"
    assert "closed" in project.run("bench", "-v").stdout


def test_bytes_and_ratios(project):
    project.write(
        "a.bench.luau",
        """$HEAD
        T.bench("none", function() end)
        T.bench("buffer", function() return buffer.create(4000) end)
        describe("apart", function() T.bench("alone", function() return table.create(100, 0) end) end)""",
    )
    found = benches(project)
    assert found["none"]["bytesPerCall"] == 0 and 4000 <= found["buffer"]["bytesPerCall"] <= 4032
    assert found["none"]["ratio"] == found["alone"]["ratio"] == 1 < found["buffer"]["ratio"]


def test_counting_bytes_does_not_keep_garbage(project):
    project.write("mohs.toml", "[settings]\nmemory_mb = 32")
    churn = "function() for _ = 1, 100 do buffer.create(1e6) end end"
    project.write("a.bench.luau", f'$HEAD T.bench("churn", {churn}, {{ iterations = 1 }})')
    assert benches(project)["churn"]["bytesPerCall"] == pytest.approx(1e8, rel=0.01)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('T.bench("a", print, { samples = 0 })', "whole number from 1"),
        ('T.bench("a", print, { sample = 3 })', 'unknown option "sample"'),
        ('T.bench("a", print) T.bench("a", print)', "two benchmarks are named"),
        ('T.bench("a", function() while true do end end, { timeout_ms = 50 })', "timed out"),
    ],
)
def test_bad_benchmarks_fail_with_the_cause(project, source, message):
    project.write("a.bench.luau", "$HEAD " + source)
    assert message in project.run("bench", code=1).stdout


def test_selection(project):
    write_sum(project, 10, "terrain.bench.luau")
    project.write("other.bench.luau", '$HEAD it("only a test", function() end)')
    assert list(benches(project, "rrai")) == ["sum"]
    assert "no benchmark was selected" in project.run("bench", "other", code=2).stderr
    assert "no bench file matches" in project.run("bench", "absent", code=2).stderr


def test_benchmarker_files_get_fresh_parameters_for_each_call(project):
    project.write(
        "a.bench.lua",
        """return {
            ParameterGenerator = function() return { 3, 1, 2 }, nil, "last" end,
            Functions = { sort = function(Profiler, list, _, last)
                Profiler.Begin("sort") assert(list[1] == 3 and last == "last") table.sort(list) Profiler.End()
            end },
        }""",
    )
    assert list(benches(project)) == ["sort"]


def test_code_runs_at_robloxs_optimization_level(project):
    # Only level 2 inlines, which leaves `inner` out of the stack.
    source = '$HEAD local function inner() return (debug.info(1, "n")) end it("a", function() print(inner()) end)'
    project.write("a.bench.luau", source + ' T.bench("b", function() end)')
    for backend in ("native", "lune"):
        assert "inner" not in project.verdicts("bench", "--backend", backend)["a"]["output"]


@pytest.mark.parametrize("kind", ["lune", "cloud", "studio", "gargantuan"])
def test_every_backend(project, cloud, kind):
    write_sum(project, 1000)
    backend, env = configure(project, kind, cloud)
    found = benches(project, "--backend", backend, env=env)["sum"]
    assert found["medianNs"]["value"] > 100 and found["bytesPerCall"] is None


def test_native_directive_that_a_bundle_cannot_keep_is_named(project):
    project.write("a.bench.luau", '--!native\n$HEAD T.bench("a", function() end, { samples = 1 })')
    assert "a.bench.luau says --!native" in project.run("bench", "--backend", "lune").stdout
    assert "--!native" not in project.run("bench").stdout


def test_baselines_keep_what_a_filtered_run_leaves_out_and_flag_other_conditions(project):
    write_sum(project, 1000)
    write_sum(project, 1000, "b ż.bench.luau")
    project.run("bench", "--save-baseline", "main")
    project.run("bench", "b ż", "--save-baseline", "main")
    stored = project.root / ".mohs/baselines/main.json"
    assert len(json.loads(stored.read_text())["benchmarks"]) == 2
    assert "the baseline is from native on" in project.run("bench", "--baseline", "main", "--codegen").stderr

    stored.write_text("{ damaged")
    assert "main.json" in project.run("bench", "--save-baseline", "main", code=2).stderr
    assert stored.read_text() == "{ damaged"
    assert "no baseline" in project.run("bench", "--baseline", "other", code=2).stderr
    assert "cannot name" in project.run("bench", "--save-baseline", "../x", code=2).stderr


def test_a_baseline_of_format_1_opens(project):
    write_sum(project, 1000)
    entry = '{"path":["a.bench.luau","sum"],"conditions":"elsewhere","samplesNs":[2,2,2,2,2,2]}'
    project.write(".mohs/baselines/old.json", f'\ufeff{{"mohsBaseline":1,"benchmarks":[{entry}]}}\r\n')
    assert "is slower than old" in project.run("bench", "--baseline", "old", "--max-regression", "5", code=1).stderr


def test_compare_gates_and_leaves_the_checkout_alone(project, tmp_path_factory):
    project.write(".gitignore", "Packages")
    project.write("game/Packages/size.luau", "return 1000")
    project.write("game/mohs.toml", "")
    write_sum(project, 'require("./Packages/size")', "game/a.bench.luau")
    project.commit()
    write_sum(project, 5000, "game/a.bench.luau")
    project.git("add", ".")
    write_sum(project, 10, "game/new.bench.luau")

    def state():
        return subprocess.run(["git", "status", "--porcelain"], cwd=project.root, capture_output=True).stdout

    before, temporary = state(), tmp_path_factory.mktemp("temporary")
    flags = ["bench", "--config", "game/mohs.toml", "--compare"]
    done = project.run(*flags, "HEAD", "--max-regression", "50", code=1, env={"TMPDIR": str(temporary)})
    assert "a.bench.luau › sum is slower than HEAD" in done.stderr and "Not gated: new.bench.luau" in done.stdout
    assert state() == before and list(temporary.iterdir()) == [] and (project.root / "game/Packages/size.luau").exists()
    project.run(*flags, "HEAD", "--max-regression", "5000")
    assert "checks nothing" in project.run(*flags, "HEAD", "--max-regression", "5", "new", code=2).stderr
    assert "no revision" in project.run(*flags, "nowhere", code=2).stderr


def test_page(project, page):
    name = "<img src=x onerror=alert(1)>"
    project.write("a.bench.luau", f'$HEAD T.bench("{name}", function() return {{}} end, {{ samples = 9 }})')
    project.run("bench", "--html", "out/bench.html")
    page.goto((project.root / "out/bench.html").as_uri())
    assert page.locator("td").first.inner_text() == name
    assert page.locator("svg circle").count() == 9


@pytest.mark.parametrize("command", ["bench", "test"])
def test_profile(project, page, command):
    project.write(
        f"a.{command}.luau",
        f"""$HEAD local M = {{}}
        function M.hot() local start = os.clock() repeat until os.clock() - start > 0.03 end
        function M.outer() M.hot() end
        T.{command}("a", function() M.outer() end)""",
    )
    project.run(command, "--profile")
    stored = json.loads((project.root / ".mohs/profile.speedscope.json").read_text())
    profile = stored["profiles"][0]
    _, heaviest = max(zip(profile["weights"], profile["samples"], strict=True))
    names = [stored["shared"]["frames"][index]["name"] for index in heaviest]
    assert names[2:4] == [f"outer a.{command}.luau:3", f"hot a.{command}.luau:2"]
    assert sum(profile["weights"]) == pytest.approx(profile["endValue"], abs=0.1)

    page.goto((project.root / ".mohs/profile.html").as_uri())
    outer, hot = (page.get_by_text(name).bounding_box() for name in names[2:4])
    assert hot["y"] > outer["y"] and 0 < hot["width"] <= outer["width"]


def write_benchmarks(project, file, size, *names):
    project.write(
        file, "$HEAD " + " ".join(SUM.replace('"sum"', f'"{name}"').replace("SIZE", str(size)) for name in names)
    )


@pytest.mark.parametrize("against", [["--compare", "HEAD"], ["--baseline", "main"]])
@pytest.mark.parametrize(
    ("file", "names", "code", "text"),
    [
        ("moved/b.bench.luau", ["sum"], 1, "moved/b.bench.luau › sum is slower"),
        ("a.bench.luau", ["total"], 1, "a.bench.luau › total is slower"),
        ("b.bench.luau", ["total"], 2, "cannot tell whether they were renamed"),
        ("a.benchmark.luau", ["sum"], 0, "gone: a.bench.luau › sum"),
    ],
)
def test_the_gate_follows_a_rename_or_fails(project, against, file, names, code, text):
    write_benchmarks(project, "a.bench.luau", 200, "sum")
    write_benchmarks(project, "steady.bench.luau", 200, "steady")
    project.commit()
    project.run("bench", "--save-baseline", "main")
    (project.root / "a.bench.luau").unlink()
    write_benchmarks(project, file, 40000, *names)
    assert text in project.run("bench", *against, "--max-regression", "1000", code=code).stderr


def test_a_benchmark_that_left_a_baseline_is_no_old_name(project):
    write_benchmarks(project, "a.bench.luau", 200, "steady", "old")
    project.run("bench", "--save-baseline", "main")
    write_benchmarks(project, "a.bench.luau", 200, "steady")
    project.run("bench", "--save-baseline", "main")
    write_benchmarks(project, "a.bench.luau", 200, "steady", "new")
    assert (
        "Not gated: a.bench.luau › new" in project.run("bench", "--baseline", "main", "--max-regression", "5000").stdout
    )


def test_the_gate_fails_when_every_benchmark_is_skipped(project):
    project.write("a.bench.luau", '$HEAD T.bench("b", print, { skip = true })')
    project.commit()
    assert "checks nothing" in project.run("bench", "--compare", "HEAD", "--max-regression", "5", code=2).stderr
