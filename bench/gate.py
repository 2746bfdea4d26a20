#!/usr/bin/env python3
"""Count how often `mohs bench --compare HEAD --max-regression 3` is right, on a quiet machine and on a loaded one.

Usage: gate.py MOHS [--runs N] [WORKLOAD...]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

WORKLOADS = {
    "arithmetic": "local sum = 0 for i = 1, SIZE do sum += math.sqrt(i) * 3 end return sum",
    "allocating": "local last for i = 1, SIZE do last = { i, tostring(i) } end return last",
}


def write_benchmark(root: Path, workload: str, size: int) -> None:
    body = WORKLOADS[workload].replace("SIZE", str(size))
    (root / "work.bench.luau").write_text(f'require("@mohs").bench("work", function() {body} end)')


def count_alarms(mohs: Path, root: Path, runs: int) -> tuple[int, float]:
    """Also returns the longest run's seconds."""
    alarms, longest = 0, 0.0
    for _ in range(runs):
        start = time.perf_counter()
        command = [str(mohs), "bench", "--compare", "HEAD", "--max-regression", "3"]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True)
        longest = max(longest, time.perf_counter() - start)
        if done.returncode != 0 and "is slower than" not in done.stderr:
            sys.exit(done.stdout + done.stderr)
        alarms += done.returncode != 0
    return alarms, longest


@contextmanager
def load_on_a_core(is_loaded: bool) -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", f"while {is_loaded}: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mohs", type=Path)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--runs", type=int, default=20)
    args = parser.parse_intermixed_args()

    print("| Workload | Machine | False alarms | 10% more work caught | Longest run |\n|---|---|--:|--:|--:|")
    for workload in args.workloads or WORKLOADS:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            write_benchmark(root, workload, 1000)
            for step in (["init"], ["add", "."], ["commit", "--message=before"]):
                git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *step]
                subprocess.run(git, cwd=root, check=True, capture_output=True)
            for is_loaded in (False, True):
                outcomes = []
                with load_on_a_core(is_loaded):
                    for size in (1000, 1100):
                        write_benchmark(root, workload, size)
                        outcomes.append(count_alarms(args.mohs.resolve(), root, args.runs))
                counts = " | ".join(f"{alarms} of {args.runs}" for alarms, _ in outcomes)
                longest = max(seconds for _, seconds in outcomes)
                machine = "one core loaded" if is_loaded else "quiet"
                print(f"| `{workload}` | {machine} | {counts} | {longest:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
