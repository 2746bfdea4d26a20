"""Each way to install Mohs, outside the checkout."""

import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import BINARY, IS_SANITIZED, REPOSITORY, environment

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="only the release build is packaged")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **{"env": environment()} | options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_runs_the_example(mohs, tmp_path):
    example = shutil.copytree(REPOSITORY / "examples/wallet", tmp_path / "wallet")
    assert re.search(r"wallet\.luau .*\d+", run(mohs, "--coverage", "--min", "80", cwd=example))


@pytest.fixture(scope="module")
def archive():
    run("cmake", "--build", "build/release", "--target", "archive", cwd=REPOSITORY)
    version = run(BINARY, "--version").split()[1]
    return REPOSITORY / f"build/release/mohs-{version}-linux-{os.uname().machine}.zip"


def test_archive(archive, tmp_path):
    run("unzip", archive, "-d", tmp_path / "tool")
    assert sorted(os.listdir(tmp_path / "tool")) == ["LICENSE", "THIRD-PARTY.md", "mohs"]
    assert_runs_the_example(tmp_path / "tool/mohs", tmp_path)


def test_npm_package(archive, tmp_path, typescript):
    packed = tmp_path / run(REPOSITORY / "scripts/pack-npm", tmp_path, archive).strip()
    assert packed.name == f"mohs-cli-{archive.name.split('-')[1]}.tgz"
    (tmp_path / "user").mkdir()
    (tmp_path / "user/package.json").write_text("{}")
    run("npm", "install", "--offline", "--no-audit", packed, cwd=tmp_path / "user")
    mohs = tmp_path / "user/node_modules/.bin/mohs"
    assert_runs_the_example(mohs, tmp_path / "user")
    assert subprocess.run([mohs, "--no-such-flag"], capture_output=True).returncode == 2

    shutil.copytree(tmp_path / "user/node_modules/@mohs/cli", typescript.root / "node_modules/@mohs/cli")
    for source in [*typescript.root.glob("src/**/*.ts"), typescript.root / "tsconfig.json"]:
        source.write_text(source.read_text().replace("@mohs/types", "@mohs/cli"))
    run("node_modules/.bin/rbxtsc", cwd=typescript.root)
    assert json.loads(run(mohs, "--json", cwd=typescript.root).splitlines()[-1])["passed"] > 0


def test_clone_and_cmake_install(tmp_path):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    run("git", "clone", "--quiet", REPOSITORY.as_uri(), clone)
    run("cmake", "--preset", "release", "-DMOHS_TESTS=OFF", cwd=clone)
    run("cmake", "--build", "--preset", "release", cwd=clone)
    run("cmake", "--install", "build/release", "--prefix", prefix, cwd=clone)
    shutil.rmtree(clone)
    assert_runs_the_example(prefix / "bin/mohs", tmp_path)
    assert (prefix / "share/doc/mohs/THIRD-PARTY.md").exists()
    assert "--seeds" in (prefix / "share/bash-completion/completions/mohs.bash").read_text()
    assert "0 failed" in run(REPOSITORY / "tests/cases/check.py", prefix / "bin/mohs")


def test_completions(tmp_path):
    for shell in ("bash", "zsh", "fish"):
        (tmp_path / shell).write_text(run(BINARY, "--completions", shell))

    def in_bash(word, before):
        return run(
            "bash", "-c", f'source ./bash; _mohs mohs "{word}" "{before}"; echo "${{COMPREPLY[*]}}"', cwd=tmp_path
        )

    assert in_bash("--see", "mohs") == "--seed --seeds\n"
    assert in_bash("j", "--reporter") == "json junit\n"
    fish = run(
        "fish",
        "--no-config",
        "-c",
        "source ./fish; complete -C 'mohs --backend lu'; complete -C 'mohs be'",
        cwd=tmp_path,
    )
    assert [line.split("\t")[0] for line in fish.splitlines()] == ["lune", "lute", "bench"]
    zsh = run("zsh", "-fc", '_arguments() { print -l -- "$@" }; source ./zsh', cwd=tmp_path)
    assert ":value:(file modules run)" in zsh
