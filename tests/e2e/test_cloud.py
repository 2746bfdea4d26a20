"""The cloud backend, against the stand-in on loopback."""

import pytest
from stand_ins.open_cloud import KEY, OpenCloud
from test_backends import PLACE


@pytest.fixture
def game(project):
    project.write("mohs.toml", PLACE)
    project.write("a.spec.luau", '$HEAD it("a", function() expect(game.PlaceVersion).toBe(1) end)')
    return project


def write_files(project, count):
    for number in range(count):
        project.write(f"f{number}.spec.luau", f'$HEAD it("f{number}", function() end)')


def test_setbacks_that_are_safe_to_repeat_are_retried(game, cloud):
    cloud.faults |= {"create": [429, 429], "get": [500, "cut", "lost", 503]}
    assert game.events("--cloud", env=cloud.env)[-1]["passed"] == 1
    assert len(cloud.tasks) == 1 and cloud.faults["get"] == []


@pytest.mark.parametrize("fault", ["lost", "cut", 500])
def test_task_that_may_exist_is_not_sent_again(game, cloud, fault):
    cloud.faults["create"] = [fault]
    assert "not sent again" in game.run("--cloud", code=2, env=cloud.env).stderr
    assert len(cloud.tasks) == (fault != 500)


def test_hang_is_found_in_paged_logs_and_later_files_still_run(game, cloud):
    game.write("a.spec.luau", '$HEAD it("before", function() end) it("hangs", function() while true do end end)')
    write_files(game, 1)
    cloud.patience, cloud.log_page, cloud.faults["logs"] = 3, 2, [None, 503]
    verdicts = game.verdicts("--cloud", "--isolation", "modules", code=1, env=cloud.env)
    assert [event["kind"] for event in verdicts.values()] == ["test_pass", "test_fail", "test_pass"]
    assert len(cloud.calls["logs"]) > 1


HANGS = 'describe("last", function() it("hangs", function() print("stuck") while true do %s end end) end)'
MIXED = """$HEAD
for group = 1, %d do
	describe(`group {group}`, function()
		T.beforeAll(function() assert(group ~= 7, "no setup") end)
		for n = 1, 20 do it(`test {n} of {group}, whose name is not short`, function() %s end) end
		it(`fails {group}`, function() print("why") expect(group %% 3).never.toBe(1) end)
		it(`strays {group}`, function() task.spawn(assert, group ~= 2, "stray") end)
		it.skip(`skipped {group}`, function() end)
	end)
end
"""


def outline(events):
    return [(event["kind"], event["path"], event["name"]) for event in events if event["kind"].startswith("test_")]


@pytest.mark.parametrize(
    ("groups", "body", "loop", "tasks"),
    [
        (3, 'print(string.rep("é", 20000))', "", 1),
        (3, "", 'print(string.rep("x", 1e6))', 1),
        (600, "", "", 2),
    ],
)
def test_results_outlast_a_log_that_overflows(game, cloud, groups, body, loop, tasks):
    game.write("a.spec.luau", MIXED % (groups, body) + 'describe("last", function() it("hangs", error) end)')
    expected = outline(game.events(code=1))
    game.write("a.spec.luau", MIXED % (groups, body) + HANGS % loop)
    cloud.patience = 8
    events = game.events("--cloud", code=1, env=cloud.env)
    assert outline(events) == expected
    assert len(cloud.tasks) == tasks
    failed = {event["name"]: event for event in events if event["kind"] == "test_fail"}
    assert failed["fails 1"]["failure"]["message"] == "expected 1 to not be 1"
    assert failed["fails 1"]["output"] == "why\n"
    assert "stray" in failed["strays 2"]["failure"]["message"]
    assert "did not run" in failed["hangs"]["failure"]["message"] and failed["hangs"]["output"].startswith("stuck")


def test_snapshot_that_a_log_has_lost_does_not_pass(game, cloud):
    snapshots = 'for n = 1, 3 do it(`s{n}`, function() expect(string.rep("x", if n > 1 then 4e5 else 1)).toMatchSnapshot() end) end'
    game.write("a.spec.luau", f"$HEAD {snapshots}")
    game.run()
    game.write("a.spec.luau", f"$HEAD {snapshots} {HANGS % ''}")
    cloud.patience = 3
    verdicts = game.verdicts("--cloud", code=1, env=cloud.env)
    assert verdicts["s1"]["kind"] == "test_pass" and "was lost" in verdicts["s2"]["failure"]["message"]


@pytest.mark.parametrize(("before", "pause", "code"), [(1, "", 1), (200, "task.wait()", 1), (200, "", 2)])
def test_log_that_the_place_fills_still_names_the_test(game, cloud, before, pause, code):
    game.write(
        "a.spec.luau",
        f"""$HEAD local noisy = Instance.new("ModuleScript")
noisy.Source = 'for _ = 1, 600 do print(string.rep("x", 1000)) end return 1'
for n = 1, {before} do it(`t{{n}}`, function() end) end
it("floods", function() require(noisy) {pause} end)
{HANGS % ""}""",
    )
    cloud.patience = 3
    done = game.run("--cloud", code=code, env=cloud.env)
    assert f"{before + 1} passed" in done.stdout if code == 1 else '"hangs" was the last test' in done.stderr


def test_output_is_cut_to_what_a_task_may_return(game, cloud):
    game.write(
        "a.spec.luau",
        """$HEAD it("quiet", function() print("whole") end)
for n = 1, 12 do it(`t{n}`, function() for _ = 1, 90 do print(string.rep('"\\0', 5000)) end end) end""",
    )
    verdicts = game.verdicts("--cloud", env=cloud.env)
    assert len(verdicts) == 13 and verdicts["quiet"]["output"] == "whole\n"
    assert verdicts["t1"]["output"].endswith("4 MB at most]\n") and not cloud.calls["logs"]


def test_task_that_never_ends_is_given_up(game, cloud):
    cloud.can_boot = False
    assert "still PROCESSING" in game.run("--cloud", code=2, env=cloud.env).stderr


def test_quota_is_kept_and_packing_is_suggested(game, cloud):
    write_files(game, 6)
    done = game.run("--cloud", env=cloud.env)
    assert "--isolation modules" in done.stdout + done.stderr
    assert (len(cloud.tasks), cloud.throttled) == (7, 0)


def test_hundred_files_fit_in_one_minutes_quota(game, cloud):
    write_files(game, 99)
    assert game.events("--cloud", "--isolation", "modules", env=cloud.env)[-1]["passed"] == 100
    assert (len(cloud.tasks), cloud.throttled) == (5, 0)


def test_versions_and_places(game, cloud):
    cloud.places.append(None)
    game.run("--cloud", "--version", "1", env=cloud.env)
    game.run("--cloud", "--published", "--isolation", "run", code=1, env=cloud.env)
    assert [task.version for task in cloud.tasks] == [1, 2]
    assert "--isolation run" in game.run("--cloud", "--published", code=2, env=cloud.env).stderr
    assert "no such version" in game.run("--cloud", "--version", "9", code=2, env=cloud.env).stderr
    game.write(
        "mohs.toml", "[places.lobby]\nuniverse_id = 11\nplace_id = 5\n[environments.dev.places.lobby]\nplace_id = 22"
    )
    assert "no such place" in game.run("--cloud", "--place", "lobby", code=2, env=cloud.env).stderr
    game.run("--cloud", "--place", "lobby", "--environment", "dev", "--version", "1", env=cloud.env)


@pytest.mark.parametrize("in_file", [False, True])
def test_key_is_in_no_output_no_file_and_no_childs_environment(game, cloud, in_file):
    game.write("mohs.toml", PLACE + 'file = "p.rbxl"\nbuild = ["sh", "-c", "env > seen.txt; rojo build -o p.rbxl"]')
    game.write("default.project.json", '{"name": "p", "tree": {"$className": "DataModel"}}')
    game.write("a.spec.luau", '$HEAD it("a", function() error("shown") end)')
    game.write("env.luau", '$HEAD it("a", function() for _, v in require("@lune/process").env do print(v) end end)')
    env = cloud.env | {"MOHS_API_KEY": KEY, "LEST_API_KEY": KEY, "FAKETIME": "+0 x5"}
    if in_file:
        game.write(".env", f"ROBLOX_API_KEY={env.pop('ROBLOX_API_KEY')}")
    runs = [game.run("--cloud", "--verbose", code=1, env=env)]
    (game.root / "env.luau").rename(game.root / "a.spec.luau")
    runs.append(game.run("--backend", "lune", "--verbose", env=env))
    assert env["MOHS_CLOUD_URL"] in runs[1].stdout and env["MOHS_CLOUD_URL"] in (game.root / "seen.txt").read_text()
    assert "***" not in runs[1].stdout, "the child had the key, and only its output was masked"

    texts = [done.stdout + done.stderr for done in runs] + [task.script for task in cloud.tasks]
    texts += [path.read_text("latin-1") for path in game.root.rglob("*") if path.is_file() and path.name != ".env"]
    assert not any(KEY in text for text in texts)


def test_refused_key_is_not_repeated(game, cloud):
    said = game.run("--cloud", code=2, env=cloud.env | {"ROBLOX_API_KEY": "wrong-key-0123456789"}).stderr
    assert "HTTP 401" in said and "wrong-key" not in said


def test_project_files_cannot_choose_the_host(game, cloud, tmp_path_factory):
    with OpenCloud(tmp_path_factory.mktemp("other"), cloud.speed) as other:
        game.write(".env", f"MOHS_CLOUD_URL=http://127.0.0.1:{other.server_port}")
        game.run("--cloud", env=cloud.env)
    assert len(cloud.tasks) == 1


def test_certificate_is_checked(game, cloud, tls_cloud):
    env = cloud.env | {"MOHS_CLOUD_URL": tls_cloud.url, "no_proxy": "*", "FAKETIME": "+0 x5"}
    said = game.run("--cloud", code=2, env=env).stderr
    assert "certificate" in said and tls_cloud.tasks == []
