"""The Windows release archive, under Wine."""

import os
import shutil
import subprocess
import time
import tomllib
import zipfile

import check
import conftest
import pytest
from conftest import REPOSITORY, Project, cloud, project, tls_cloud  # noqa: F401
from stand_ins.open_cloud import KEY
from terminal import Terminal
from test_backends import PLACE


@pytest.fixture(scope="module", autouse=True)
def wine(tmp_path_factory):
    """Makes `mohs.exe` the binary under test, and returns the folder that it and its helpers are in."""
    folder = tmp_path_factory.mktemp("wine")
    (archive,) = (REPOSITORY / "build/windows").glob("mohs-*-windows-x86_64.zip")
    zipfile.ZipFile(archive).extractall(folder)
    for name in ("git.exe", "lune.exe", "trust.exe"):
        shutil.copy(REPOSITORY / "build/windows/wine_helper.exe", folder / name)
    launcher = folder / "launch"
    launcher.write_text(f'#!/bin/sh\nexec wine {folder}/mohs.exe "$@"\n')
    launcher.chmod(0o755)

    with pytest.MonkeyPatch.context() as patch:
        settings = {
            "WINEPREFIX": folder / "prefix",
            "WINEPATH": f"Z:{folder}",
            "WINEDEBUG": "-all",
            "LC_ALL": "C.UTF-8",
        }
        for name, value in (settings | {"WINEDLLOVERRIDES": "mscoree,mshtml="}).items():
            patch.setenv(name, str(value))
        patch.setattr(conftest, "BINARY", str(launcher))
        (folder / "prefix").mkdir()
        # Wine's own services would otherwise start with each run, and hold its pipes open.
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wineserver", "-p"], check=True, **quiet)
        subprocess.run(["wineboot", "-i"], check=True, **quiet)
        yield folder
        subprocess.run(["wineserver", "-k"], check=True)


CASES = [
    pytest.param(case, id=f"{group}: {case['name']}")
    for group in ("core", "loop", "roblox", "bench", "sim", "explore", "search")
    for case in tomllib.loads((REPOSITORY / f"tests/cases/{group}.toml").read_text(encoding="utf-8"))["case"]
    # Checking out another revision hands git a Windows path, which the host's git cannot take.
    if "--compare" not in str(case)
]


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    assert check.run_case(conftest.BINARY, case) is None


@pytest.mark.parametrize("folder", ["tests/framework", "tests/sim", "packages/data"])
def test_specs(folder):
    assert Project(REPOSITORY / folder).events("--timeout-ms", "60000")[-1]["passed"] > 20


def test_wide_arguments_and_backslash_paths(tmp_path):
    inner = Project(tmp_path / "проект 🎲")
    inner.write(
        "тесты/żółć.spec.luau", '$HEAD it("日本語", function() expect(1).toMatchSnapshot() end) it("other", error)'
    )
    absolute = str(inner.root / "тесты").replace("/", "\\")
    for path in ("тесты\\żółć.spec.luau", ".\\тесты\\", f"z:{absolute}", absolute):
        assert inner.verdicts(path, "-t", "本")["日本語"]["file"] == "тесты/żółć.spec.luau"
    inner.run("-t", "本", "--reporter", "junit", "-o", "отчёт\\a.xml")
    assert "日本語" in (inner.root / "отчёт/a.xml").read_text(encoding="utf-8")
    assert b"\r" not in (inner.root / "тесты/__snapshots__/żółć.spec.luau.snap").read_bytes()


def test_hot_functions_and_deep_recursion_raise_errors_that_can_be_caught(project):
    project.write(
        "a.spec.luau",
        """$HEAD
local function hot(n) local sum = 0 for i = 1, 1000 do sum += i end return sum + n end
local function deep() return string.gsub("a", "a", deep) end
it("a", function()
    for i = 1, 200000 do hot(i) end
    expect(function() hot({}) end).toThrow("arithmetic")
    expect(deep).toThrow("stack overflow")
    expect(loadstring(string.rep("(", 5000))).toBeNil()
end, 60000)""",
    )
    project.run()


def test_console_gets_utf8_and_colour_and_watch_sees_a_save(project):
    project.write("sub/a.spec.luau", '$HEAD it("żółć", function() end)')
    with Terminal(project, "--watch") as terminal:
        terminal.wait_for("✓ żółć", "Watching")
        assert terminal.screen.buffer[0][0].fg == "green"
        project.write("sub/a.spec.luau", '$HEAD it("second", function() end)')
        terminal.wait_for("second")


def test_what_a_host_started_is_killed_with_it(project):
    project.write("a.spec.luau", '$HEAD it("a", function() end)')
    assert "exit code 1" in project.run("--backend", "lune", code=2).stderr
    time.sleep(0.3)
    beats = os.path.getsize(project.root / "beats")
    time.sleep(0.5)
    assert os.path.getsize(project.root / "beats") == beats


def cloud_project(project, url):
    project.write("mohs.toml", PLACE)
    project.write("a.spec.luau", '$HEAD it("a", function() expect(game.PlaceVersion).toBe(1) end)')
    return {"MOHS_CLOUD_URL": url, "ROBLOX_API_KEY": KEY}


def test_cloud_run_retries_a_reply_that_is_cut(project, cloud):
    cloud.faults["get"] = ["cut"]
    assert project.events("--cloud", env=cloud_project(project, cloud.env["MOHS_CLOUD_URL"]))[-1]["passed"] == 1
    assert cloud.faults["get"] == []


def test_https_checks_the_certificate(project, tls_cloud, wine):
    env = cloud_project(project, tls_cloud.url)
    assert "certificate" in project.run("--cloud", code=2, env=env).stderr
    assert tls_cloud.tasks == []
    subprocess.run(["wine", wine / "trust.exe", f"Z:{tls_cloud.certificate}"], check=True)
    assert project.events("--cloud", env=env)[-1]["passed"] == 1
