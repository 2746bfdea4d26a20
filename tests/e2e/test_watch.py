import json
import queue
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import BINARY, IS_SANITIZED, Project, environment
from terminal import Terminal

pytestmark = pytest.mark.threads


def spec(name, body=""):
    return f'$HEAD it("{name}", function() {body} end)'


class Watch:
    """Watch mode with the JSON reporter, read pass by pass."""

    def __init__(self, project, *args):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        self.process = subprocess.Popen(
            [BINARY, "--watch", "--json", *args], cwd=project.root, env=environment(), **options
        )
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def line_with(self, text):
        while text not in (line := self.lines.get(timeout=20)):
            pass
        return line

    def next_pass(self):
        verdicts = {}
        while (event := json.loads(self.line_with('{"kind"')))["kind"] != "summary":
            if event["kind"] in ("test_pass", "test_fail"):
                verdicts[event["name"]] = event["kind"] == "test_pass"
        return verdicts

    def until(self, wanted):
        """A change made in several steps may take several passes, and none of them may run anything else."""
        while (verdicts := self.next_pass()) != wanted:
            assert set(verdicts) <= {*wanted, "(load)"}


@pytest.fixture
def watched(project):
    project.write("lib/value.luau", "return 1")
    project.write("a.spec.luau", spec("a", 'expect(require("./lib/value")).toBe(1)'))
    project.write("b.spec.luau", spec("b"))
    return project


def test_a_save_of_setup_reruns_its_suite_from_a_subfolder(watched):
    suites = 'suites.a = { include = ["a.spec.luau"], setup = ["lib/setup.luau"] }\n'
    watched.write("mohs.toml", suites + 'suites.b = { include = ["check.luau"], style = "script" }\n')
    watched.write("lib/setup.luau", "")
    watched.write("check.luau", 'assert(require("./lib/other"))')
    watched.write("lib/other.luau", "return true")
    with Watch(Project(watched.root / "lib")) as watch:
        assert watch.next_pass() == {"a": True, "check.luau": True}
        watched.write("lib/setup.luau", 'require("@mohs").beforeEach(error)')
        watch.until({"a": False})
        watched.write("lib/other.luau", "return false")
        watch.until({"check.luau": False})


def test_saves_rerun_only_what_they_affect(watched):
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True, "b": True}
        watched.write("lib/value.luau", "return 2")
        watch.until({"a": False})

        watched.write("lib/.value.luau.swp", "return 1").rename(watched.root / "lib/value.luau")
        watch.until({"a": True})

        shutil.rmtree(watched.root / "lib")
        watch.until({"a": False})
        watched.write("lib/value/init.luau", "return 1")
        watch.until({"a": True})
        watched.write("lib/value/init.luau", "return 3")
        watch.until({"a": False})

        watched.write("new/deep/c.spec.luau", spec("c", 'require("../../other")'))
        watch.until({"c": False})
        watched.write("other.luau", "return 1")
        watch.until({"c": True})
        (watched.root / "new").rename(watched.root / "moved")
        watch.until({"c": True})
        watched.write("moved/deep/c.spec.luau", spec("c", "error()"))
        watch.until({"c": False})


def test_a_save_during_a_run_is_not_lost(watched):
    watched.write("b.spec.luau", spec("b", "local start = os.clock() repeat until os.clock() - start > 0.5"))
    watched.write("mohs.toml", "[suites.one]\ninclude = ['a.*']\n[suites.two]\ninclude = ['b.*']")
    with Watch(watched, "--workers", "1") as watch:
        watch.line_with('"test_pass"')
        watched.write("lib/value.luau", "return 2")
        assert watch.next_pass() == {"b": True}
        watch.until({"a": False})


def test_a_half_typed_configuration_keeps_the_last_good_one(watched):
    watched.write("mohs.toml", "[suites.unit]\ninclude = ['a.*']\n[suites.live]\ninclude = ['b.*']\nbackend = 'cloud'")
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True}
        watched.write("draft", "[suites.unit]\ninclude = ['b").rename(watched.root / "mohs.toml")
        assert "mohs.toml:2" in watch.line_with("Warning")
        watched.write("lib/value.luau", "return 2")
        watch.until({"a": False})
        watched.write("draft", "[suites.unit]\ninclude = ['b.*']").rename(watched.root / "mohs.toml")
        watch.until({"b": True})


def test_its_own_writes_start_no_pass(watched):
    watched.write("b.spec.luau", spec("b", "expect(1).toMatchSnapshot()"))
    with Watch(watched, "--coverage-format", "html") as watch:
        watch.next_pass()
        watched.write("lib/value.luau", "return 2")
        watch.until({"a": False})
        watched.write("__snapshots__/b.spec.luau.snap", "lest snapshot v1\n\nb 1 1\n2\n")
        watch.until({"b": False})


def test_keys_on_a_terminal(watched):
    watched.write("b.spec.luau", spec("b", "expect(2).toMatchSnapshot()"))
    watched.write("__snapshots__/b.spec.luau.snap", "lest snapshot v1\n\nb 1 1\n1\n")
    with Terminal(watched, "--watch") as terminal:
        terminal.wait_for("Tests: 1 failed, 1 passed", "q quit")
        watched.write("lib/value.luau", "return 1 -- saved")
        terminal.wait_for("Tests: 1 passed, 1 total", "Still failing from an earlier pass: 1 file", "q quit")
        terminal.type("\x1b[Af")
        terminal.wait_for("Tests: 1 failed, 1 total", "q quit")
        terminal.type("u")
        terminal.wait_for("Snapshots: 1 updated", "q quit")
        terminal.type("a")
        terminal.wait_for("Tests: 2 passed", "q quit")
        terminal.type("taż\x7f")
        terminal.wait_for("(empty for none): a")
        terminal.type("\r")
        terminal.wait_for('Only tests with "a"', "Tests: 1 passed", "q quit")
        terminal.type("q")
        assert terminal.exit_code() == 0


def test_leaving_while_a_file_fails_is_no_success(watched):
    watched.write("lib/value.luau", "return 2")
    with Terminal(watched, "--watch") as terminal:
        terminal.wait_for("1 failed", "q quit")
        terminal.type("\x03")
        assert terminal.exit_code() == 1


@pytest.mark.skipif(IS_SANITIZED, reason="ASan holds freed memory back")
def test_memory_is_flat_over_a_thousand_saves(watched):
    with Watch(watched) as watch:
        watch.next_pass()

        def kilobytes_after(saves):
            for number in saves:
                watched.write("draft", spec(number, 'require("./lib/value")')).rename(watched.root / "a.spec.luau")
                watch.until({str(number): True})
            return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{watch.process.pid}/status").read_text())[1])

        warm = kilobytes_after(range(50))
        assert kilobytes_after(range(50, 1050)) - warm < 256


def test_lune_suites_are_watched_and_engine_suites_are_not(project):
    suites = (f'[suites.{name}]\ninclude = ["{name}.spec.luau"]\nbackend = "{name}"\n' for name in ("lune", "studio"))
    project.write("mohs.toml", "".join(suites))
    project.write("studio.spec.luau", spec("studio"))
    project.write("lune.spec.luau", spec("lune", 'require("@lune/fs")'))
    with Watch(project) as watch:
        assert watch.next_pass() == {"lune": True}
        project.write("lune.spec.luau", spec("lune", 'error("broken")'))
        watch.until({"lune": False})


def test_a_replay_that_arrives_runs_its_spec_and_one_that_is_saved_does_not(watched, tmp_path_factory):
    watched.write("limit.luau", "return 777777")
    holds = 'function(n) return n < require("./limit") end'
    watched.write(
        "p.spec.luau", f'local S = require("@mohs/sim") S.property("p", {{ S.gen.integer(0, 1e6) }}, {holds})'
    )
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True, "b": True, "p": False}
        watched.write("b.spec.luau", spec("b", "print()"))
        assert watch.next_pass() == {"b": True}

        aside = shutil.move(watched.root / "__replays__", tmp_path_factory.mktemp("aside"))
        watch.until({"p": False})
        watched.write("limit.luau", "return 1e9")
        watch.until({"p": True})
        shutil.copy(next(Path(aside).iterdir()), watched.root / "__replays__/p.spec.luau.gone.1.replay")
        assert watch.next_pass() == {"p": True}


def test_what_a_jest_config_requires_plans_again(watched):
    watched.write("jest.config.lua", 'return { testMatch = require("./patterns") }')
    watched.write("patterns.lua", 'return { "**/a.spec" }')
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True}
        watched.write("patterns.lua", "return {")
        watch.line_with("cannot load jest.config.lua")
        watched.write("patterns.lua", 'return { "**/*.spec" }')
        watch.until({"a": True, "b": True})


def test_a_spec_that_reads_the_tree_sees_files_come(watched):
    watched.write("wally.toml", "")
    watched.write("c.spec.luau", spec("c", "expect(#script.Parent.lib:GetChildren()).toBe(1)"))
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True, "b": True, "c": True}
        watched.write("lib/Sword.rbxm", "")
        watch.until({"c": False})


@pytest.mark.parametrize("request_", ["./linked", "../outside/dist"])
def test_a_folder_outside_the_project_that_is_made_again(project, request_):
    project.write("game/mohs.toml", "")
    project.write("game/a.spec.luau", spec("a", f'expect(require("{request_}")).toBe(1)'))
    (project.root / "game/linked").symlink_to("../outside/dist")
    with Watch(project, "--config", "game/mohs.toml") as watch:
        assert watch.next_pass() == {"a": False}
        for _ in range(2):
            project.write("outside/dist/init.luau", "return 1")
            watch.until({"a": True})
            shutil.rmtree(project.root / "outside")
            watch.until({"a": False})


def test_a_snapshot_that_is_put_back_as_a_pass_wrote_it_counts(watched):
    watched.write("b.spec.luau", spec("b", "expect(7).toMatchSnapshot()"))
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True, "b": True}
        stored = watched.root / "__snapshots__/b.spec.luau.snap"
        written = stored.read_text()
        stored.write_text(written.replace("7", "8"))
        watch.until({"b": False})
        stored.write_text(written)
        watch.until({"b": True})


def test_a_changed_model_is_read_again(watched):
    model = '<roblox version="4"><Item class="ModuleScript"><Properties><string name="Source">return {}</string></Properties></Item></roblox>'
    watched.write("wally.toml", "")
    watched.write("Limit.rbxmx", model.format(1))
    watched.write("c.spec.luau", spec("c", "expect(require(script.Parent.Limit)).toBe(1)"))
    with Watch(watched) as watch:
        assert watch.next_pass() == {"a": True, "b": True, "c": True}
        watched.write("Limit.rbxmx", model.format(2))
        watch.until({"a": True, "b": True, "c": False})
