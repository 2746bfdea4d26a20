#!/usr/bin/env python3
"""Time two test runners as whole processes on the projects of generate.py.

Usage: compare.py MOHS PEER [SHAPE...] [--scale N] [--seed N] [--runs N] [--reporter NAME] [--coverage WHO]
                  [--backend NAME]

The two take turns, so that a noisy machine slows both alike. Each has its own copy of the project and writes its
report to a file, whose test count is checked. Mohs's state folder is removed before every run.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import generate

MIN_SECONDS_PER_SHAPE = 2.0
MAX_RUNS = 300


def passed_count(report: str, reporter: str) -> int:
    if reporter == "json":
        return report.count('"kind":"test_pass"')
    if reporter == "junit":
        return report.count("<testcase ") - report.count("<failure") - report.count("<skipped")
    summary = re.search(r"Tests: .*?(\d+) passed", report)
    return int(summary[1]) if summary else 0


def make_project(folder: Path, shape: str, scale: int, seed: int) -> tuple[Path, int]:
    command = [sys.executable, generate.__file__, str(folder), shape, "--scale", str(scale), "--seed", str(seed)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / shape, json.loads((folder / shape / "expected.json").read_text())["tests"]


@dataclass
class Runner:
    command: list[str]
    project: Path
    tests: int
    reporter: str
    seconds: list[float] = field(default_factory=list)

    def run(self, wrapper: tuple[str, ...] = ()) -> float:
        shutil.rmtree(self.project / ".mohs", ignore_errors=True)
        os.chdir(self.project)
        command = [*wrapper, *self.command, "--reporter", self.reporter]
        with tempfile.TemporaryFile() as report:
            start = time.perf_counter()
            actions = [(os.POSIX_SPAWN_DUP2, report.fileno(), 1)]
            _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ, file_actions=actions), 0)
            elapsed = time.perf_counter() - start
            report.seek(0)
            passed = passed_count(report.read().decode(), self.reporter)
        if status != 0 or passed != self.tests:
            sys.exit(f"{command[0]} passed {passed} of {self.tests} tests in {self.project.name}, with status {status}")
        return elapsed

    def peak_megabytes(self) -> float:
        """GNU time measures it, since a child of this process would inherit Python's own peak."""
        with tempfile.NamedTemporaryFile("r") as usage:
            self.run(("/usr/bin/time", "--format=%M", f"--output={usage.name}"))
            return int(usage.read()) / 1024

    def median_ms(self) -> float:
        return statistics.median(self.seconds) * 1000


def alternate(runners: list[Runner], runs: int) -> None:
    start = time.perf_counter()
    while len(runners[0].seconds) < runs or (
        time.perf_counter() - start < MIN_SECONDS_PER_SHAPE and len(runners[0].seconds) < MAX_RUNS
    ):
        for runner in runners:
            runner.seconds.append(runner.run())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mohs", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(generate.SHAPES))
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=7, help="the least number of timed runs of each")
    parser.add_argument("--reporter", choices=["pretty", "json", "junit"], default="json")
    parser.add_argument("--coverage", choices=["both", "mohs", "peer"], help="which of the two measure coverage")
    parser.add_argument("--backend", default="native", help="where both run the tests")
    args = parser.parse_intermixed_args()
    commands = [
        [str(binary.resolve()), "--backend", args.backend, *(["--coverage"] if args.coverage in (side, "both") else [])]
        for side, binary in (("mohs", args.mohs), ("peer", args.peer))
    ]

    print("| Shape | Tests | Mohs ms | Peer ms | Ratio | Mohs µs/test | Mohs MB | Peer MB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for shape in args.shapes or generate.SHAPES:
        with tempfile.TemporaryDirectory() as scratch:
            mohs, peer = (
                Runner(command, *make_project(Path(scratch, str(side)), shape, args.scale, args.seed), args.reporter)
                for side, command in enumerate(commands)
            )
            # These first runs also fill the file cache, and let Lest write its framework into the project.
            memory = f"{mohs.peak_megabytes():.1f} | {peer.peak_megabytes():.1f}"
            alternate([mohs, peer], args.runs)
            os.chdir("/")
        ratios.append(peer.median_ms() / mohs.median_ms())
        times = f"{mohs.median_ms():.2f} | {peer.median_ms():.2f} | {ratios[-1]:.1f}"
        print(
            f"| `{shape}` | {mohs.tests} | {times} | {mohs.median_ms() * 1000 / mohs.tests:.1f} | {memory} |",
            flush=True,
        )
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
