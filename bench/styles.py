#!/usr/bin/env python3
"""Time what Roblox's ways cost: Instance requires against strings, and TestEZ and Jest assertions against our own.

Usage: styles.py MOHS [--runs N]
"""

import argparse
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from compare import Runner, alternate, make_project

ASSERTION_FILES = 20
STYLES = {
    "mohs": ('local it, expect = require("@mohs").it, require("@mohs").expect\n{}', "toBe", "never.toBeNil"),
    "TestEZ": ("return function()\n{}end\n", "to.equal", "to.be.ok"),
    "Jest": (
        'local G = require("@DevPackages/JestGlobals")\nlocal it, expect = G.it, G.expect\n{}',
        "toBe",
        "never.toBeNil",
    ),
}


def as_roblox(project: Path) -> None:
    (project / "lest.toml").rename(project / "mohs.toml")
    (project / "default.project.json").write_text('{ "name": "Lib", "tree": { "$path": "src" } }')


def with_instance_requires(project: Path) -> None:
    as_roblox(project)
    for file in project.rglob("*.luau"):
        text = re.sub(r'require\("\./(\w+)"\)', r"require(script.Parent.\1)", file.read_text())
        text = re.sub(r'require\("@self/(\w+)"\)', r"require(script.\1)", text)
        file.write_text(text.replace('require("../lib")', "require(script.Parent.Parent.lib)"))


def library(command: list[str], folder: Path, convert: Callable[[Path], None] | None) -> Runner:
    project, tests = make_project(folder, "library", 1, 1)
    if convert:
        convert(project)
    return Runner(command, project, tests, "json")


def assertions(command: list[str], folder: Path, style: str) -> Runner:
    frame, equal, exists = STYLES[style]
    checks = f"expect(x * 2).{equal}(x + x) expect(x).{exists}() expect(`{{x % 2}}`).never.{equal}('2')"
    tests = "".join(f'it("case {n}", function() for x = 1, 200 do {checks} end end)\n' for n in range(40))
    folder.mkdir()
    (folder / "wally.toml").touch()
    for number in range(ASSERTION_FILES):
        (folder / f"{number}.spec.luau").write_text(frame.replace("{}", tests))
    return Runner(command, folder, ASSERTION_FILES * 40, "json")


def report(runners: dict[str, Runner], runs: int) -> None:
    alternate(list(runners.values()), runs)
    base = next(iter(runners.values())).median_ms()
    for name, runner in runners.items():
        print(f"| {name} | {runner.median_ms():.1f} | {runner.median_ms() / base:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mohs", type=Path)
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    command = [str(args.mohs.resolve())]

    print("| Project | ms | Against the first of its group |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        forms = {
            "strings, Roblox globals": as_roblox,
            "Instances": with_instance_requires,
            "strings, plain globals": None,
        }
        report({name: library(command, Path(scratch, name), convert) for name, convert in forms.items()}, args.runs)
        report({style: assertions(command, Path(scratch, style), style) for style in STYLES}, args.runs)
        os.chdir("/")


if __name__ == "__main__":
    main()
