"""The same suites on every backend. Lune is real, Lute is real where it is installed, and the others are stand-ins."""

import json
import shutil
from functools import partial

import pytest
from conftest import REPOSITORY, Project, install_stand_in

NEEDS_LUTE = pytest.mark.skipif(not shutil.which("lute"), reason="lute is not on PATH")
RUNTIMES = ["lune", pytest.param("lute", marks=NEEDS_LUTE)]
PLACE = "[place]\nuniverse_id = 11\nplace_id = 22\n"

LIBRARY = """local bag = {}
function bag.add(items, item)
	if item == nil then
		error("no item")
	elseif #items >= 2 then
		return false
	end
	table.insert(items, item)
	return true
end
function bag.unused()
	return 1
end
return bag
"""
SPEC = """$HEAD
local bag = require("./bag")
describe("bag", function()
	it("adds", function() print("é\\t%|", 1) expect(bag.add({}, 1)).toBe(true) end)
	it("differs", function()
		expect({ bag.add({}, 1) }).toEqual({ false })
	end)
	it("raises", function()
		bag.add({})
	end)
	it("stored", function() expect({ a = 1, b = "x\\ny" }).toMatchSnapshot() end)
	it("waits", function() task.wait(0.01) T.cleanup(function() print("cleaned") end) end)
	it("strays", function() task.spawn(function() error("stray") end) end)
	it.skip("later", function() end)
end)
"""


def configure(project, kind, cloud):
    """Returns the backend's name and the environment that it needs."""
    install_stand_in(project, kind)
    place = PLACE if kind == "cloud" else ""
    project.write("mohs.toml", f'[studio]\nexecutable = "bin/{kind}"\n[gargantuan]\nbinary = "bin/{kind}"\n{place}')
    return kind.removesuffix("-old"), cloud.env if kind == "cloud" else {}


def outcome(project, backend, env, has_lines):
    events = project.events("--backend", backend, "--coverage", code=1, env=env)
    keep = ["kind", "name", "output", *(["line"] if has_lines else [])]
    tests = [
        {key: event.get(key) for key in keep} | (event.get("failure", {}) if has_lines else {}) | {"trace": None}
        for event in events
        if event["kind"] in ("test_pass", "test_fail", "test_skip")
    ]
    covered = [(line, hits > 0) for event in events if event["kind"] == "coverage" for line, hits in event["lines"]]
    return tests, events[-1]["snapshots"], covered


@pytest.mark.parametrize("kind", [*RUNTIMES, "cloud", "studio", "gargantuan", "gargantuan-old"])
def test_verdicts_lines_and_coverage_agree_with_native(project, cloud, kind):
    project.write("bag.luau", LIBRARY)
    project.write("bag.spec.luau", SPEC)
    backend, env = configure(project, kind, cloud)
    project.run(code=1)
    expected = outcome(project, "native", {}, backend != "gargantuan")
    assert len(expected[0]) == 7 and expected[2]
    assert outcome(project, backend, env, backend != "gargantuan") == expected
    assert list((project.root / ".mohs/run").glob("*")) == []


def verdicts(events):
    return {event["name"]: event["kind"] == "test_pass" for event in events if event["kind"].startswith("test_")}


@pytest.mark.parametrize("kind", [*RUNTIMES, "cloud", "studio", "gargantuan"])
def test_setup_and_scripts(project, cloud, kind):
    backend, env = configure(project, kind, cloud)
    suites = 'setup = ["setup.luau"]\nsuites.specs.include = ["*.spec.luau"]\n'
    suites += 'suites.scripts = { include = ["scripts/*"], style = "script" }\n'
    project.write("mohs.toml", suites + (project.root / "mohs.toml").read_text())
    project.write("setup.luau", "$HEAD T.beforeEach(function() _G.on = 1 end) T.afterEach(function() _G.on = nil end)")
    project.write("a.spec.luau", '$HEAD it("a", function() expect(_G.on).toBe(1) end)')
    project.write("b.spec.luau", 'return function() it("b", function() expect(_G.on).to.equal(1) end) end')
    project.write("scripts/exit.luau", "pcall(os.exit, 1)")
    project.write("scripts/good.luau", "assert(_G.on == 1) task.wait() os.exit(0) error('went on')")
    project.write("scripts/late.luau", "task.delay(0.05, error, 'late')")
    wanted = {"a": True, "b": True, "exit.luau": False, "good.luau": True, "late.luau": False}
    for isolation in ("modules", "run"):
        assert verdicts(project.events("--backend", backend, "--isolation", isolation, code=1, env=env)) == wanted


@pytest.mark.parametrize("backend", RUNTIMES)
def test_a_script_exits_through_its_runtime(project, backend):
    project.write("mohs.toml", 'suites.scripts = { include = ["*.luau"], style = "script" }')
    for code in (0, 1):
        project.write(f"exit{code}.luau", f'require("@{backend}/process").exit({code})')
    assert verdicts(project.events("--backend", backend, code=1)) == {"exit0.luau": True, "exit1.luau": False}


@pytest.mark.parametrize("backend", RUNTIMES)
def test_framework_suite(backend):
    assert Project(REPOSITORY / "tests/framework").events("--backend", backend)[-1]["passed"] > 80


def test_missing_runtime_prints_its_install_command(project):
    project.write("a.spec.luau", '$HEAD it("a", function() end)')
    assert "rokit add lune-org/lune" in project.run("--backend", "lune", code=2, env={"PATH": "/nowhere"}).stderr


def write_styles(project, settings="", place=PLACE):
    tree = {"$className": "DataModel", "ReplicatedStorage": {"Game": {"$path": "src"}}}
    project.write("default.project.json", json.dumps({"name": "game", "tree": tree}))
    project.write("mohs.toml", f'{settings}\n[studio]\nexecutable = "bin/studio"\n{place}rojo = "default.project.json"')
    install_stand_in(project, "studio")
    project.write("src/Sum.luau", "return function(a, b) return a + b end")
    engine = 'local part = Instance.new("Part") local sum = require(script.Parent.Sum)'
    project.write(
        "src/Old.spec.luau",
        f'return function() it("testez", function() {engine} expect(sum(1, 2)).to.equal(3) end) end',
    )
    project.write(
        "src/New.spec.luau",
        'local J = require(game:GetService("ReplicatedStorage").DevPackages.JestGlobals)\n'
        f'J.it("jest", function() {engine} J.expect(sum(1, 2)).toBe(3) end)',
    )


@pytest.mark.parametrize("engine", ["cloud", "studio"])
@pytest.mark.parametrize("falls_back", [False, True])
def test_testez_and_jest_run_in_the_engine(project, cloud, engine, falls_back):
    write_styles(project, f'fallback = "{engine}"' if falls_back else "", PLACE if engine == "cloud" else "[place]\n")
    flags = [] if falls_back else ["--backend", engine]
    verdicts = project.verdicts(*flags, env=cloud.env if engine == "cloud" else {})
    assert [(name, event["backend"]) for name, event in verdicts.items()] == [("jest", engine), ("testez", engine)]


@pytest.mark.parametrize("falls_back", [False, True])
def test_compiled_typescript_runs_in_the_cloud(typescript, cloud, falls_back):
    retry = "src/retry.spec.ts"
    expected = typescript.events(retry)[-1]["passed"]
    typescript.write(
        "mohs.toml", f'[settings]\nfallback = "cloud"\ntimeout_ms = 15000\n{PLACE}rojo = "default.project.json"'
    )
    spec = typescript.root / "out/retry.spec.luau"
    spec.write_text('Instance.new("Part")\n' + spec.read_text())
    assert typescript.events(retry, *[] if falls_back else ["--cloud"], env=cloud.env)[-1]["passed"] == expected > 0
    assert len(cloud.tasks) == 1


def test_modules_of_the_place_are_shared_with_it_and_not_measured(project, cloud):
    write_styles(project)
    project.write("src/Sum.luau", "return function(a, b) return if script.Name == 'Sum' then a + b else 0 end")
    with (project.root / "mohs.toml").open("a") as config:
        config.write('\nfile = "out.rbxlx"\nbuild = ["rojo", "build", "-o", "out.rbxlx"]')
    events = partial(project.events, "--cloud", "--coverage", env=cloud.env)
    assert "src/Sum.luau" in next(event for event in events() if event["kind"] == "coverage_summary")["unmeasured"]
    events()
    assert [task.version for task in cloud.tasks] == [2] * 4, "an unchanged place is saved once"
    project.write("src/Sum.luau", "return function() return 3 end")
    events()
    assert cloud.tasks[-1].version == 3


def test_studio_opens_a_copy_and_is_ended_when_it_stays(project):
    write_styles(project)
    with (project.root / "mohs.toml").open("a") as config:
        config.write('\nfile = "out.rbxl"\nbuild = ["rojo", "build", "-o", "out.rbxl"]')
    assert project.events("--backend", "studio", env={"STUDIO_QUIRK": "stays"})[-1]["passed"] == 2
    assert list(project.root.rglob("*.lock")) == []


@pytest.mark.parametrize("falls_back", [False, True])
def test_studio_never_opens_the_real_place(project, falls_back):
    write_styles(project, 'fallback = "studio"' if falls_back else "")
    project.write("bin/studio", "#!/bin/sh\ntouch launched")
    done = project.run(*[] if falls_back else ["--backend", "studio"], code=2)
    assert "Set place.file" in done.stdout + done.stderr
    assert not (project.root / "launched").exists()


def test_studio_that_stops_early_is_not_green_and_ci_is_refused(project):
    write_styles(project, place="[place]\n")
    assert "studio backend ended" in project.run("--backend", "studio", code=2, env={"STUDIO_QUIRK": "crashes"}).stderr
    assert "under CI" in project.run("--backend", "studio", code=2, env={"CI": "1"}).stderr


def test_names_paths_and_output_stay_text_in_a_bundle(project):
    hostile = "]]]=]\"'`{error()}` \\ %1 --[[ \t|~"
    literal = json.dumps(hostile)
    project.write(
        f"{hostile.replace(chr(92), '')}.spec.luau",
        f'$HEAD it({literal}, function() print({literal}) end) it("other", error)',
    )
    native, bundled = (project.verdicts("--backend", backend, "-t", hostile)[hostile] for backend in ("native", "lune"))
    assert (bundled["file"], bundled["output"]) == (native["file"], hostile + "\n")


def test_a_script_on_lune_waits_for_its_threads_in_io(project):
    suite = 'suites.scripts = { include = ["t/*"], style = "script" }'
    project.write("mohs.toml", f'setup = ["setup.luau"]\nsettings.timeout_ms = 2000\n{suite}')
    project.write("setup.luau", '_G.process = require("@lune/process")')
    read = 'require("@lune/fs").readFile("mohs.toml")'
    project.write("t/exits.luau", "_G.process.exit(0)")
    project.write("t/good.luau", f"task.spawn(function() {read} end)")
    project.write("t/late.luau", f"task.spawn(function() for _ = 1, 20 do {read} end error('late') end)")
    project.write("t/made.luau", f"task.spawn(coroutine.create(function() for _ = 1, 20 do {read} end error() end))")
    project.write("t/stuck.luau", "task.spawn(function()\ncoroutine.yield()\nend)")

    verdicts = project.verdicts("--backend", "lune", code=1)
    assert {name for name, each in verdicts.items() if "failure" in each} == {"late.luau", "made.luau", "stuck.luau"}
    assert verdicts["stuck.luau"]["failure"]["line"] == 2


def test_hooks_that_setup_requires_reach_every_file_on_lune(project):
    project.write("mohs.toml", 'setup = ["setup.luau"]')
    project.write("setup.luau", 'require("./hooks")')
    project.write("hooks.luau", 'require("@mohs").afterEach(function() assert(not _G.bad) end)')
    project.write("a.spec.luau", '$HEAD it("a", function() end)')
    project.write("b.spec.luau", '$HEAD it("b", function() _G.bad = true end)')

    verdicts = project.verdicts("--backend", "lune", "--isolation", "run", code=1)
    assert [name for name, each in verdicts.items() if "failure" in each] == ["b"]
