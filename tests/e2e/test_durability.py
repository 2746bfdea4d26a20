"""Whatever happens to a run, what the project has stored stays whole."""

import json
import os
import resource
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import BINARY, IS_SANITIZED, Project, environment

SNAPSHOTS = '$HEAD for n = 1, 50 do it(`t{n}`, function() expect(string.rep("VALUE", 40)).toMatchSnapshot() end) end'
BENCH = "$HEAD for n = 1, 30 do T.bench(`VALUE {n}`, function() end, { samples = 10, iterations = 10 }) end"
SEARCH = 'require("@mohs/sim").explore("s", function() error(string.rep("VALUE", 900)) end)'

# The spec, its text, the flags that store something, and where.
STORES = {
    "snapshot": ("a.spec.luau", SNAPSHOTS, ["-u"], "__snapshots__/*.snap"),
    "baseline": ("a.bench.luau", BENCH, ["bench", "--save-baseline", "b"], ".mohs/baselines/*.json"),
    "replay": ("a.spec.luau", SEARCH, ["--seed", "1"], "__replays__/*.replay"),
}


@pytest.fixture(params=STORES)
def stored(request):
    """A project that anyone may enter, whose next run would rewrite what the last one stored."""
    name, text, args, pattern = STORES[request.param]
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.root.chmod(0o755)
        project.write(name, text.replace("VALUE", "old"))
        project.run(*args, code=None)
        project.write(name, text.replace("VALUE", "new"))
        project.args, project.read = args, lambda: [path.read_bytes() for path in project.root.glob(pattern)]
        project.before = project.read()
        assert len(project.before[0]) > 2000
        yield project


def files_stop_at_1000_bytes(action):
    def limit():
        signal.signal(signal.SIGXFSZ, action)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    return limit


def test_killed_in_the_middle_of_a_write(stored):
    stored.run(*stored.args, code=-signal.SIGXFSZ, preexec_fn=files_stop_at_1000_bytes(signal.SIG_DFL))
    assert stored.read() == stored.before
    stored.run(*stored.args, code=None)
    assert b"new" in stored.read()[0]


def assert_says_why_and_loses_nothing(project, command, cause, **options):
    done = subprocess.run(command, cwd=project.root, env=environment(), capture_output=True, text=True, **options)
    assert done.returncode in (1, 2)
    assert cause in done.stderr
    assert project.read() == project.before
    assert list(project.root.rglob("*.tmp")) == []


def test_no_room_for_the_write(stored):
    limit = files_stop_at_1000_bytes(signal.SIG_IGN)
    assert_says_why_and_loses_nothing(stored, [BINARY, *stored.args], "too large", preexec_fn=limit)


def test_read_only_project(stored):
    binary = shutil.copy(BINARY, stored.root / "mohs")
    for path in [stored.root, *stored.root.rglob("*")]:
        path.chmod(0o555)
    user = {"user": 65534} if os.getuid() == 0 else {}
    assert_says_why_and_loses_nothing(stored, [binary, *stored.args], "permission denied", **user)


def test_stdout_closed_early(stored):
    reader, writer = os.pipe()
    os.close(reader)
    assert "cannot write the report" in stored.run(*stored.args, code=2, stdout=writer).stderr
    os.close(writer)
    assert b"new" in stored.read()[0]
    stored.run(*stored.args, code=None)


def test_report_on_a_full_disk(project):
    project.write("a.spec.luau", '$HEAD it("a", function() end)')
    assert "no space left" in project.run("--json", "-o", "/dev/full", code=2).stderr


def run_together(project, *commands):
    runs = [
        subprocess.Popen([BINARY, *args], cwd=project.root, env=environment(), stdout=subprocess.DEVNULL)
        for args in commands
    ]
    assert [run.wait() for run in runs] == [0] * len(runs)


BUSY = "local stop = os.clock() + 0.5 while os.clock() < stop do end"


def test_two_runs_keep_each_others_snapshots(project):
    project.write(
        "a.spec.luau",
        '$HEAD for _, name in { "one", "two" } do it(name, function() expect(name).toMatchSnapshot() end) end',
    )
    project.write("b.spec.luau", f'$HEAD it("one two", function() {BUSY} end)')
    run_together(project, ["-t", "one"], ["-t", "two"])
    assert project.events(env={"CI": "1"})[-1]["snapshots"]["passed"] == 2


def test_two_runs_keep_each_others_baselines(project):
    for name in ("one", "two"):
        project.write(
            f"{name}.bench.luau", f'$HEAD {BUSY} T.bench("{name}", function() end, {{ samples = 10, iterations = 10 }})'
        )
    run_together(project, *(["bench", name, "--save-baseline", "b"] for name in ("one", "two")))
    assert len(json.loads((project.root / ".mohs/baselines/b.json").read_text())["benchmarks"]) == 2


NESTED = 100000
PAST_A_LIMIT = {
    "a source file": ({"a.spec.luau": 300 << 20}, 1, "larger than the limit"),
    "nested code": ({"a.spec.luau": "return " + "{" * NESTED}, 1, "recursion"),
    "a chain of operators": ({"a.spec.luau": "local x = f() return " + "x + " * NESTED + "x"}, 1, "a.spec.luau"),
    "a chain of calls": ({"a.spec.luau": "return f" + "().x" * NESTED}, 1, "a.spec.luau"),
    "nested JSON": ({"default.project.json": "[" * NESTED}, 2, "levels deep"),
    "nested TOML": ({"mohs.toml": "a = " + "[" * NESTED}, 2, "depth"),
    "a dotted TOML key": ({"mohs.toml": "a." * NESTED * 30 + "b = 1"}, 2, "dotted parts"),
    "nested YAML": ({"wally.toml": "", "b.yaml": "[" * NESTED, "a.spec.luau": "require(script.Parent.b)"}, 1, "deep"),
    "a glob's braces": ({"mohs.toml": '[suites.a]\ninclude = ["' + "{a,b}" * 100 + '"]'}, 2, "brace"),
    "a doubling .env": ({".env": "V0=xx\n" + "".join(f"V{n + 1}=$V{n}$V{n}\n" for n in range(100))}, 2, ".env"),
    "endless output": (
        {"a.spec.luau": '$HEAD it("a", function() for _ = 1, 2e6 do print("0123456789") end error() end)'},
        1,
        "output cut",
    ),
    "a deep value": (
        {"a.spec.luau": '$HEAD it("a", function() local t for _ = 1, 1e5 do t = { t } end expect(t).toBe(1) end)'},
        1,
        "...",
    ),
    "a value that doubles": (
        {
            "a.spec.luau": '$HEAD it("a", function() local t = {} for _ = 1, 60 do t = { t, t } end require("@mohs/sim").universe():put("S", "k", t) end)'
        },
        1,
        "105: ",
    ),
    "nested describes": ({"a.spec.luau": '$HEAD local function nest() describe("d", nest) end nest()'}, 1, "describe"),
    "a huge message": ({"a.spec.luau": '$HEAD it("a", function() error(string.rep("x", 2e8)) end)'}, 1, "cut"),
}


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers need terabytes of address space")
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_or_cut_under_a_cap(project, name):
    files, code, says = PAST_A_LIMIT[name]
    for path, content in ({"a.spec.luau": '$HEAD it("a", function() end)'} | files).items():
        if isinstance(content, int):
            os.truncate(project.write(path, ""), content)
        else:
            project.write(path, content)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = project.run("-j", "1", code=code, preexec_fn=cap)
    assert says in done.stdout + done.stderr
    assert len(done.stdout) < 4 << 20
