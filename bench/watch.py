#!/usr/bin/env python3
"""Time two runners in watch mode, from saving one small spec of the `wide` project to its verdict.

Usage: watch.py MOHS PEER [--saves N] [--scale N] [--peer-pause-ms N]

They take turns, and each save gets a new watcher: after its first save, Lest 0.5.0 on Linux keeps running everything.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import make_project

SETTLE_SECONDS = 0.5


def await_pass(process: subprocess.Popen[bytes], tests: int) -> None:
    summary = next((line for line in process.stdout or () if line.startswith(b'{"kind":"summary"')), b"")
    if f'"passed":{tests},"failed":0'.encode() not in summary:
        sys.exit(f"{process.args!r} did not pass {tests} tests")


def time_one_save(binary: Path, project: Path, tests: int) -> float:
    spec = project / "src/area0/unit0.spec.luau"
    text = spec.read_text() + "-- saved\n"
    command = [str(binary.resolve()), "--watch", "--reporter", "json"]
    with subprocess.Popen(
        command, cwd=project, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            await_pass(process, tests)
            time.sleep(SETTLE_SECONDS)
            start = time.perf_counter()
            spec.write_text(text)
            await_pass(process, 20)
            return (time.perf_counter() - start) * 1000
        finally:
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mohs", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("--saves", type=int, default=7)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--peer-pause-ms", type=float, default=200, help="how long the peer waits for quiet")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        project, tests = make_project(Path(scratch), "wide", args.scale, 1)
        rounds = [
            [time_one_save(binary, project, tests) for binary in (args.mohs, args.peer)] for _ in range(args.saves)
        ]

    mohs, peer = (statistics.median(times) for times in zip(*rounds, strict=True))
    unpaused = peer - args.peer_pause_ms
    print(f"Mohs {mohs:.1f} ms, peer {peer:.1f} ms: ratio {peer / mohs:.1f}")
    print(f"Without the peer's pause, {unpaused:.1f} ms: ratio {unpaused / mohs:.1f}")


if __name__ == "__main__":
    main()
