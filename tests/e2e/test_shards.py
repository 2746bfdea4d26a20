import json
import re

import pytest
from test_reporters import MIXED

SHARDS = ["1.json", "2.json", "3.json"]


@pytest.fixture
def sharded(project):
    project.write(
        "mohs.toml",
        "[suites.b]\ninclude = ['*.spec.luau']\n[suites.a]\ninclude = ['0.spec.luau']\n[coverage]\ninclude = ['src/**']",
    )
    project.write("src/idle.luau", "return 1")
    project.write("mixed.spec.luau", MIXED + 'print("loading") T.afterAll(error) it.only("x", print, { skip = true })')
    project.write("broken.spec.luau", "local = 1")
    for n in range(6):
        project.write(f"src/{n}.luau", "return function()\n\treturn 1\nend")
        project.write(
            f"{n}.spec.luau", f'$HEAD it("t{n}", function() expect(require("./src/{n}")()).toMatchSnapshot() end)'
        )
    project.run(code=1)
    for index, name in enumerate(SHARDS, 1):
        project.run("--shard", f"{index}/3", "--min", "99", "--json", "--output", name, code=None)
    return project


@pytest.mark.parametrize("reporter", ["pretty", "junit", "json"])
def test_a_merge_reads_like_a_run_that_was_never_split(sharded, reporter):
    def timeless(*args):
        report = sharded.run(*args, "--reporter", reporter, code=1).stdout
        return re.sub(
            r'time="[\d.]+"|Time: .*|"durationMs":[\d.]+|\{"kind":"file_end".*\n|Slowest:\n(  .*\n)+\n', "", report
        )

    assert timeless("merge", *reversed(SHARDS)) == timeless("--min", "99")


def test_only_the_merge_applies_the_gate(sharded):
    assert all(json.loads((sharded.root / name).read_text().splitlines()[-1])["failedGates"] == [] for name in SHARDS)
    assert "92.3% (12 of 13), below the minimum of 99%" in sharded.run("merge", *SHARDS, code=1).stderr
    assert sharded.run("merge", *SHARDS, "--min", "90", code=1).stderr == ""


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda lines: lines[:-1], "cut off"),
        (lambda lines: [*lines[:-1], lines[-1][:20]], "cut off"),
        (lambda lines: [], "cut off"),
        (lambda lines: lines + lines, "second report"),
        (lambda lines: [line for line in lines if '"test_pass"' not in line], "lost lines"),
        (lambda lines: lines[1:], "not from a run with --shard"),
    ],
)
def test_a_damaged_shard_is_refused(sharded, damage, says):
    sharded.write("2.json", "\n".join(damage((sharded.root / "2.json").read_text().splitlines())))
    assert says in sharded.run("merge", *SHARDS, code=2).stderr


def test_shards_must_be_all_of_one_run(sharded):
    assert "shard 2/3 is missing" in sharded.run("merge", "1.json", "3.json", code=2).stderr
    assert "shard 1/3 is repeated" in sharded.run("merge", *SHARDS, "1.json", code=2).stderr
    sharded.write("new.spec.luau", '$HEAD it("new", print)')
    sharded.run("--shard", "2/3", "--coverage", "--json", "--output", "2.json", code=None)
    assert "different runs" in sharded.run("merge", *SHARDS, code=2).stderr


def test_a_filter_that_no_shard_matches_fails_at_the_merge(project):
    project.write("a.spec.luau", '$HEAD it("a", print)')
    for index in "12":
        assert (
            "no tests to run"
            in project.run("--shard", f"{index}/2", "-t", "typo", "--json", "-o", f"{index}.json").stderr
        )
    assert "no shard ran any test" in project.run("merge", "1.json", "2.json", code=2).stderr


def test_timings_give_a_slow_file_a_shard_to_itself(project):
    for n in range(8):
        project.write(f"{n}.spec.luau", f'$HEAD it("t{n}", print)')
    events = project.events()
    for event in events:
        event["durationMs"] = 1000 if event.get("name") == "t3" else 1
    project.write("times.json", "\n".join(map(json.dumps, events)))
    assert list(project.verdicts("--shard", "1/2", "--timings", "times.json")) == ["t3"]


def test_github_annotations_cannot_be_forged(project):
    project.write("game/mohs.toml", "")
    project.write(
        "game/a,b.spec.luau", '$HEAD\nit("50%::x", function() print("::error::forged") error("one\\n::two") end)'
    )
    args = ("--config", "game/mohs.toml", "--reporter", "github")
    lines = project.run(*args, code=1, env={"GITHUB_WORKSPACE": str(project.root)}).stdout.splitlines()
    token = lines[0].removeprefix("::stop-commands::")
    assert lines[lines.index(f"::{token}::") + 1 :] == [
        "::error file=game/a%2Cb.spec.luau,line=2,title=50%25%3A%3Ax::a,b.spec.luau:2: one%0A::two%0A%0Aat a,b.spec.luau:2"
    ]


@pytest.mark.parametrize(
    ("file", "text", "is_same"),
    [
        ("a.spec.luau", '$HEAD it("a", print)', False),
        ("unused.luau", "return 2", False),
        ("Packages/dep.luau", "return 2", False),
        ("src/prices.json", "[2]", False),
        ("mohs.toml", "settings.timeout_ms = 5000", False),
        (".luaurc", "{}", False),
        ("__snapshots__/a.spec.luau.snap", "lest snapshot v1\n\na 1 1\n2\n", False),
        ("__replays__/a.spec.luau.a.1.replay", "{}", False),
        ("unused.luau", "return 1\r\n", True),
        ("machine.log", "anything", True),
        (".env", "SECRET=2", True),
    ],
)
def test_shards_must_have_run_the_same_code(project, file, text, is_same):
    project.write("default.project.json", '{"name": "p", "tree": {"$path": "src"}}')
    project.write("a.spec.luau", '$HEAD it("a", function() expect(require("./Packages/dep")).toMatchSnapshot() end)')
    project.write("b.spec.luau", '$HEAD it("b", print)')
    for name in ("unused.luau", "Packages/dep.luau"):
        project.write(name, "return 1\n")
    project.write("src/prices.json", "[1]")
    project.run()

    project.run("--shard", "1/2", "--json", "-o", "1.json")
    project.write(file, text)
    project.run("--shard", "2/2", "--json", "-o", "2.json", code=None)
    assert ("different runs" in project.run("merge", "1.json", "2.json", code=0 if is_same else 2).stderr) != is_same


def test_shards_in_one_folder_may_write_snapshots(project):
    for name in "abcd":
        project.write(f"{name}.spec.luau", f'$HEAD it("{name}", function() expect(1).toMatchSnapshot() end)')
    for index in "12":
        project.run("--shard", f"{index}/2", "--json", "-o", f"{index}.json")
    assert project.events("merge", "1.json", "2.json")[-1]["snapshots"]["written"] == 4
