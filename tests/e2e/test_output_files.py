import json
import os
import subprocess
import time
from xml.etree import ElementTree

import pytest
from conftest import BINARY, environment

FLAGS = [["-o"], ["--coverage-format", "html", "--coverage-output"], ["bench", "--html"]]


@pytest.fixture
def game(project):
    project.write("default.project.json", '{"name": "p", "tree": {"$path": "src"}}')
    project.write("src/a.spec.luau", '$HEAD it("a", function() expect(1).toMatchSnapshot() end)')
    project.write("src/prices.json", '{"sword": 3}')
    project.write("mohs.toml", "# mine")
    project.write(".luaurc", "{}")
    (project.root / "link.out").symlink_to("src/a.spec.luau")
    project.run()
    return project


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize(
    "name",
    ["src/a.spec.luau", "link.out", "src/prices.json", "mohs.toml", ".luaurc", "src/__snapshots__/a.spec.luau.snap"],
)
def test_no_report_replaces_what_the_user_wrote(game, flags, name):
    before = (game.root / name).read_bytes()
    assert "write the report elsewhere" in game.run(*flags, name, code=2).stderr
    assert (game.root / name).read_bytes() == before


@pytest.mark.parametrize("name", ["README.md", "tools/build.py", "Makefile"])
def test_no_report_replaces_a_script_or_a_document(game, name):
    written = game.write(name, "mine")
    assert "is a source file" in game.run("-o", name, code=2).stderr
    assert written.read_text() == "mine"


def test_a_report_in_markdown_replaces_an_earlier_one(game):
    for _ in range(2):
        game.run("-o", "summary.md")
    assert (game.root / "summary.md").read_text().count("Tests:") == 1


def test_two_reports_do_not_share_a_file(game):
    assert "two reports" in game.run("-o", "r", "--coverage-format", "lcov", "--coverage-output", "./r", code=2).stderr


@pytest.mark.parametrize("reporter", ["json", "junit", "github", "pretty"])
def test_a_report_replaces_an_earlier_one_even_in_the_place(game, reporter):
    for _ in range(2):
        game.run("--reporter", reporter, "-o", "src/report.json")
    text = (game.root / "src/report.json").read_text()
    assert text.count({"json": '"summary"', "junit": "</testsuites>"}.get(reporter, "Tests:")) == 1
    assert reporter != "github" or text.splitlines()[-1].startswith("::mohs-")


def test_a_killed_run_leaves_the_old_report(project):
    project.write("a.spec.luau", '$HEAD it("a", function() while true do end end)')
    report = project.write("r.json", "old")
    with subprocess.Popen([BINARY, "--json", "-o", "r.json"], cwd=project.root, env=environment()) as run:
        time.sleep(0.5)
        run.kill()
    assert report.read_text() == "old"


def test_streams_and_links_are_written_through(game):
    assert json.loads(game.run("--json", "-o", "/dev/stdout").stdout.splitlines()[-1])["passed"] == 1

    log = game.write("log", "first\n")
    with log.open("a") as redirected:
        game.run("--json", "-o", "/dev/fd/1", stdout=redirected)
    assert log.read_text().startswith('first\n{"kind"')

    os.mkfifo(game.root / "pipe")
    with subprocess.Popen(["cat", game.root / "pipe"], stdout=subprocess.PIPE) as reader:
        game.run("--coverage-format", "html", "--coverage-output", "pipe")
        assert b"<html" in reader.stdout.read()

    (game.root / "latest").symlink_to("log")
    game.run("--reporter", "junit", "-o", "latest")
    assert (game.root / "latest").is_symlink() and log.read_text().startswith("<?xml")


def test_no_two_junit_cases_share_their_names(project):
    project.write("mohs.toml", 'suites.one.include = ["*.luau"]\nsuites.two.include = ["*.luau"]')
    names = ['"x (2)"', '"x"', '"x"', '"x (3)"', r'"\1"', r'"\2"']
    tests = " ".join(f"G.it({name}, function() end)" for name in names)
    for file in "ab":
        project.write(f"{file}.spec.luau", f'local G = require("@DevPackages/JestGlobals") {tests}')
    report = ElementTree.fromstring(project.run("--reporter", "junit", "--repeat", "2").stdout)
    keys = [(case.get("classname"), case.get("name")) for case in report.iter("testcase")]
    assert len(set(keys)) == len(keys) == 48
    assert keys[:3] == [("a.spec.luau", "x (2)"), ("a.spec.luau", "x"), ("a.spec.luau", "x (3)")]
