"""The simulator's own specs, the contracts, the data library and public libraries."""

import re
import shutil
import subprocess

import pytest
from conftest import IS_SANITIZED, REPOSITORY, Project


def copy_of(tmp_path, *folders):
    for folder in folders:
        shutil.copytree(REPOSITORY / folder, tmp_path / folder, ignore=shutil.ignore_patterns("node_modules", ".mohs"))
    return Project(tmp_path / folders[0])


@pytest.mark.parametrize(
    ("folder", "least"), [("tests/sim", 100), ("tests/engine", 100), ("contracts", 40), ("packages/data", 25)]
)
@pytest.mark.threads
def test_specs(tmp_path, folder, least):
    summary = copy_of(tmp_path, *dict.fromkeys([folder, "contracts", "tests/framework"])).events(
        "--timeout-ms", "100000"
    )[-1]
    assert summary["passed"] > least
    assert summary["warnings"] == []


def test_random_misuse_crashes_nothing_and_repeats(tmp_path):
    project = copy_of(tmp_path, "tests/monkey")
    one, two = (project.verdicts("--seeds", "200", "-j", workers)["survives"] for workers in "12")
    assert (one["seeds"], one["history"]) == (200, two["history"])


def test_public_libraries_run_unedited(tmp_path):
    project = copy_of(tmp_path, "tests/libraries")
    subprocess.run(["npm", "ci", "--silent", "--prefer-offline", "--no-audit"], cwd=project.root, check=True)
    assert project.events("--timeout-ms", "100000")[-1]["passed"] == 18


def test_docs_list_the_assumed_contracts():
    names = [test["name"] for test in Project(REPOSITORY / "contracts").verdicts().values()]
    assumed = [name.removeprefix("assumed: ") for name in names if name.startswith("assumed: ")]
    page = " ".join((REPOSITORY / "docs/services.md").read_text(encoding="utf-8").lower().split())
    assert len(assumed) > 5
    assert [name for name in assumed if name.lower() not in page] == []


def test_no_other_backend_swaps_in_the_simulator(tmp_path, project):
    project.write("a.spec.luau", '$HEAD require("@mohs/sim") it("a", function() end)')
    assert "native backend only" in project.run("--backend", "lune", code=1).stdout
    # Lune has no `game`, so the contracts get as far as asking it for a service.
    events = copy_of(tmp_path / "other", "contracts").events("--backend", "lune", code=1)
    assert {event["path"][0] for event in events if event["kind"] == "test_fail"} == {"live"}
    assert events[-1]["passed"] == 0


def test_data_library_builds_with_rojo(tmp_path):
    model = tmp_path / "data.rbxmx"
    subprocess.run(["rojo", "build", "packages/data", "-o", model], cwd=REPOSITORY, check=True, capture_output=True)
    assert model.read_text(encoding="utf-8").count('class="ModuleScript"') == len(
        list((REPOSITORY / "packages/data/src").iterdir())
    )


@pytest.mark.skipif(IS_SANITIZED, reason="it tests Luau code, and takes minutes here")
def test_data_library_under_a_share_of_the_full_search(tmp_path):
    verdicts = copy_of(tmp_path, "packages/data").verdicts("tests/chaos.spec.luau", "--seeds", "5000")
    assert [test["seeds"] for test in verdicts.values()] == [5000, 5000]


@pytest.mark.parametrize(
    ("file", "sound", "broken", "symptom"),
    [
        ("record", "and stored.lease.id == leaseId", "", "is lost"),
        ("profile", "return table.find(self.receipts, purchaseId) ~= nil", "return false", "granted twice"),
        ("profile", "if granted.ok then self:save() else granted", "granted", "is lost"),
    ],
)
def test_that_search_finds_a_planted_bug(tmp_path, file, sound, broken, symptom):
    project = copy_of(tmp_path, "packages/data")
    source = (project.root / f"src/{file}.luau").read_text(encoding="utf-8")
    assert sound in source
    project.write(f"src/{file}.luau", source.replace(sound, broken))
    spec = (project.root / "tests/chaos.spec.luau").read_text(encoding="utf-8")
    project.write("tests/chaos.spec.luau", spec.replace("Data.players(", 'server:require("../src").players('))
    assert re.search(
        f"does not hold: .*{symptom}|^ .*{symptom}",
        project.run("tests/chaos.spec.luau", "--seeds", "3000", code=1).stdout,
        re.MULTILINE,
    )


def test_search_finds_a_holder_that_does_not_announce_its_slow_save(tmp_path):
    project = copy_of(tmp_path, "packages/data")
    source = (project.root / "src/handoff.luau").read_text(encoding="utf-8")
    project.write("src/handoff.luau", source.replace("while isSaving() do", "while false do"))
    spec = (project.root / "tests/handoff.spec.luau").read_text(encoding="utf-8")
    project.write("tests/handoff.spec.luau", spec.replace("Data.players(", 'server:require("../src").players('))
    assert "expected 0 to be 100" in project.run("tests/handoff.spec.luau", "-t", "no progress", code=1).stdout


def test_changed_follows_what_a_server_requires(project):
    project.write("shop.luau", "return 1")
    project.write(
        "a.spec.luau", '$HEAD it("a", function() require("@mohs/sim").universe():server():require("./shop") end)'
    )
    project.write("b.spec.luau", '$HEAD it("b", function() end)')
    project.commit()
    project.write("shop.luau", "return 2")
    assert list(project.verdicts("--changed", "HEAD")) == ["a"]


@pytest.mark.threads
def test_coverage_counts_each_server_and_seed_once(project):
    project.write("shop.luau", "local shop = {}\nreturn shop\n")
    project.write(
        "a.spec.luau",
        """require("./shop")
local Sim = require("@mohs/sim")
Sim.explore("a", { seeds = 10 }, function(universe) for _ = 1, 2 do universe:server():require("./shop") end end)""",
    )
    assert "DA:2,31\n" in project.run("--coverage", "--coverage-format", "lcov").stdout
