"""Seeds, shrinking, replays and timelines."""

import json
import re
import shlex
import subprocess
import sys

import pytest
from conftest import IS_SANITIZED, REPOSITORY
from terminal import Terminal
from test_sim import copy_of

BUGS = sorted(path.name for path in (REPOSITORY / "examples/bugs").glob("*.spec.luau"))

RETRY = """local T, Sim = require("@mohs"), require("@mohs/sim")
Sim.explore(NAME, { seeds = 300 }, function(universe)
    universe:chaos({ landed = 0.1, throttle = 0.3 })
    local store = universe:server({ jobId = JOB }):GetService("DataStoreService"):GetDataStore("S")
    while not pcall(WRITE) do end
    T.expect(universe:peek("S", "k")).toBe(1)
end)
"""

BUSY = """local Data, Sim = require("@mohs/data"), require("@mohs/sim")
require("@mohs").it("plain", function() end)
Sim.explore("busy", { seeds = 1000 }, function(universe)
    universe:chaos({ throttle = 0.1, landed = 0.1, crash = 0.02 })
    local set = {}
    for userId = 1, 3 do
        local server = universe:server()
        Data.players({ name = "P", template = { coins = 0 }, services = server })
        set[server:join(userId % 2)] = table.create(20000, 0)
        universe.clock:wait(math.random())
    end
    for player, value in set do print(player, value, os.clock()) end
    universe.clock:wait(5)
    assert(universe.seed ~= FAILING)
end)
"""


def write_retry(project, write="store.IncrementAsync, store, 'k'", name="retry", job="A"):
    text = RETRY.replace("WRITE", write).replace("NAME", json.dumps(name)).replace("JOB", json.dumps(job))
    project.write("a.spec.luau", text)


def failure_of(project, *args):
    (test,) = project.verdicts(*args, code=1).values()
    return test["failure"]


def replays(project):
    return sorted((project.root / "__replays__").iterdir())


@pytest.mark.parametrize("spec", BUGS)
def test_example_bug_is_found_and_shrunk_and_its_twin_holds(tmp_path, spec):
    project = copy_of(tmp_path, "examples/bugs")
    details = failure_of(project, spec, "-t", "broken")["details"]
    seed, faults = re.match(r"Seed (\d+) fails. Shrunk from .* to (\d+) fault", details).groups()
    assert int(seed) <= 500
    assert int(faults) <= 3
    seeds = 200 if IS_SANITIZED else 10000
    assert project.verdicts(spec, "-t", "mended", "--seeds", str(seeds))["mended"]["seeds"] == seeds


def test_printed_command_repeats_the_failure(project):
    write_retry(project, name='it\'s "$HOME" `x`')
    first = failure_of(project)
    command = re.search("Repeat: +(.*)", first["details"])[1]
    assert re.search(r"IncrementAsync S/k +a.spec.luau:5 +landed 50\d +nil → 1\n.* 1 → 2\n", first["details"])
    assert failure_of(project, *shlex.split(command)[1:]) == first
    assert len(replays(project)) == 1


def test_replay_is_tried_first_and_stays_after_the_mend(project):
    write_retry(project)
    failure_of(project)
    (replay,) = replays(project)
    assert [choice["what"] for choice in json.loads(replay.read_text())["choices"]] == ["landed"]
    assert "still fails" in failure_of(project, "--seeds", "1")["details"]

    write_retry(project, write="store.SetAsync, store, 'k', 1")
    project.run()
    assert replays(project) == [replay]


def test_replay_that_diverges_on_the_same_code_is_loud(project):
    write_retry(project)
    failure_of(project)
    (replay,) = replays(project)
    replay.write_text(json.dumps(json.loads(replay.read_text()) | {"choices": []}))
    assert "HAS DIVERGED" in failure_of(project)["message"]


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_replay_of_format_1_opens(project, start):
    write_retry(project)
    text = """{
  "mohsReplay": 1, "test": "retry", "seed": 900, "failure": "expected 3 to be 1", "code": "0", "history": "0",
  "choices": [
    { "at": "A IncrementAsync S/k", "turn": 1, "what": "landed", "value": 1 },
    { "at": "A IncrementAsync S/k", "turn": 2, "what": "landed", "value": 1 },
    { "at": "A IncrementAsync S/k", "turn": 3, "what": "delay 1", "value": 1000 }
  ]
}"""
    project.write("__replays__/a.spec.luau.retry-768b1f3a.900.replay", start + text.replace("\n", "\r\n"))
    failure = failure_of(project)
    assert failure["message"] == "expected 3 to be 1"
    assert re.search(r"1\.100 +A .* 2 → 3", failure["details"])


@pytest.mark.parametrize(
    ("text", "cause"), [('{"mohsReplay": 1, "se', "cannot read the replay"), ('{"mohsReplay": 9}', "newer")]
)
def test_unreadable_replay_is_refused_and_kept(project, text, cause):
    write_retry(project)
    failure_of(project)
    (replay,) = replays(project)
    replay.write_text(text)
    assert cause in project.run(code=2).stderr
    assert replay.read_text() == text


def test_changed_replay_selects_its_spec(project):
    write_retry(project)
    project.write("b.spec.luau", '$HEAD it("b", function() end)')
    project.commit()
    project.run(code=1)
    assert list(project.verdicts("--changed", "HEAD", code=1)) == ["retry"]


@pytest.mark.threads
def test_histories_are_the_same_on_any_workers_and_under_load(project):
    project.write("a.spec.luau", BUSY.replace("FAILING", "0"))
    seeds = ["--seeds", "100"] if IS_SANITIZED else []

    def history(*args):
        return project.verdicts(*seeds, *args)["busy"]["history"]

    histories = {history("-j", "1"), history("-j", "2"), history("-j", "3", "-t", "busy", "--shuffle")}
    load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3)]
    try:
        histories.add(history("-j", "2"))
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert len(histories) == 1
    assert history("--seeds", "99") not in histories


@pytest.mark.parametrize("failing", [0, 41, 42, 43])
@pytest.mark.threads
def test_shards_share_the_seeds(project, failing):
    project.write("a.spec.luau", BUSY.replace("FAILING", str(failing)))
    shares = []
    for index in (1, 2, 3):
        project.run("--seeds", "50", "--shard", f"{index}/3", "--json", "-o", f"{index}.json", code=None)
        events = map(json.loads, (project.root / f"{index}.json").read_text().splitlines())
        shares += [event["seeds"] for event in events if "seeds" in event]

    events = project.events("merge", "1.json", "2.json", "3.json", code=1 if failing else 0)
    assert (events[-1]["passed"], events[-1]["failed"]) == ((1, 1) if failing else (2, 0))
    (merged,) = (event for event in events if "seeds" in event)
    if failing:
        assert f"--seed {failing}" in merged["failure"]["details"]
    else:
        assert shares == [17, 17, 16]
        assert (merged["seeds"], merged["history"]) == (50, project.verdicts("--seeds", "50")["busy"]["history"])


def test_flags_widen_and_narrow_the_search(project):
    project.write(
        "a.spec.luau",
        'require("@mohs/sim").explore("a", { seeds = 3 }, function(universe) assert(universe.seed ~= 1e9) end)',
    )
    assert project.verdicts()["a"]["seeds"] == 3
    assert project.verdicts("--shuffle", "--seed", "8")["a"]["seeds"] == 3
    assert project.verdicts("--seed", "8")["a"]["seeds"] == 1
    assert project.verdicts("--explore-for", "0.5s")["a"]["seeds"] > 3
    project.run("--seed", "1000000000", code=1)
    assert "takes a time such as" in project.run("--explore-for", "soon", code=2).stderr


@pytest.mark.threads
def test_terminal_shows_progress_and_ctrl_c_is_no_pass(project):
    project.write("a.spec.luau", 'require("@mohs/sim").explore("long", function() end)')
    with Terminal(project, "--seeds", "1000000000") as terminal:
        terminal.wait_for("long: seed", "of 1000000000")
        terminal.type("\x03")
        assert terminal.exit_code() == 2


def test_a_seed_that_needs_the_engine_leaves_no_replay(project):
    project.write("a.spec.luau", 'require("@mohs/sim").explore("s", function(u) u:server().workspace:Blockcast() end)')
    assert failure_of(project)["type"] == "engine"
    assert not (project.root / "__replays__").exists()


def test_timeline_folds_a_polling_loop_and_keeps_its_columns(project):
    library = "Packages/_Index/someone_a-long-library-name@1.2.3/a-long-library-name/src/poll.luau"
    project.write(library, "return function(store) for _ = 1, 25 do store:UpdateAsync('k', function() end) end end")
    project.write(
        "a.spec.luau",
        f"""require("@mohs/sim").explore("polls", function(universe)
            local store = universe:server():GetService("DataStoreService"):GetDataStore("S")
            for value = 1, 2 do store:SetAsync("k", value) require("./{library.removesuffix(".luau")}")(store) end
            error("stuck")
        end)""",
    )
    header, *rows = failure_of(project)["details"].split("\n\n")[1].splitlines()
    assert [row[header.index("result") :] for row in rows] == [
        "nil → 1",
        "25 times until 1.275: reads 1",
        "1 → 2",
        "25 times until 2.575: reads 2",
    ]
    assert "…/src/poll.luau:1 from a.spec.luau:3" in rows[1]


def test_timeline_has_a_lane_for_each_server(tmp_path, page):
    project = copy_of(tmp_path, "examples/bugs")
    details = failure_of(project, "queued_twice.spec.luau", "-t", "broken")["details"]
    page.goto((project.root / re.search("Timeline: (.*)", details)[1]).as_uri())
    lanes = {lane.inner_text(): lane.bounding_box() for lane in page.locator("thead th").all()}
    assert list(lanes) == ["Seconds", "test", "job-1", "job-2", "job-3"]
    crash = page.locator(".fault").bounding_box()
    assert lanes["job-2"]["x"] <= crash["x"] < lanes["job-3"]["x"]

    reads = page.get_by_text("reads { coins = 25 }")
    assert reads.is_visible()
    page.get_by_label("Only writes and faults").check()
    assert not reads.is_visible()
    assert page.get_by_text("coins: 25 → 50").is_visible()


def test_names_stay_text_in_a_timeline(project, page):
    hostile = "</td><script>alert(1)</script>"
    write_retry(project, name=hostile, job=hostile)
    page.goto((project.root / re.search("Timeline: (.*)", failure_of(project)["details"])[1]).as_uri())
    assert page.locator("h1").inner_text() == page.locator("thead th").nth(1).inner_text() == hostile
