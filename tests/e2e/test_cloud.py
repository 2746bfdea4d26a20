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
    cloud.patience, cloud.faults["logs"] = 3, [None, 503]
    verdicts = game.verdicts("--cloud", "--isolation", "modules", code=1, env=cloud.env)
    assert [event["kind"] for event in verdicts.values()] == ["test_pass", "test_fail", "test_pass"]
    assert len(cloud.calls["logs"]) > 1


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
