#!/usr/bin/env python3
"""Time the simulated engine against Lune's `@lune/roblox`, and against itself.

Usage: engine.py MOHS [LUNE] [--runs N]

Both run bench/engine/shapes.luau as whole processes, in turns, and must give the same checksum.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import compare

ROUNDS = {"vectors": 2_000_000, "frames": 1_000_000, "properties": 1_000_000, "trees": 200_000}

ON_MOHS = """
local globals = { Vector3 = Vector3, CFrame = CFrame, Color3 = Color3, UDim2 = UDim2, Enum = Enum, Instance = Instance }
require("@mohs").it("shape", function() print("checksum", require("./shapes")(globals).%s(%d)) end)
"""
ON_LUNE = 'print("checksum", require("./shapes")(require("@lune/roblox")).%s(%d))'
MANY_INSTANCES = """
require("@mohs").it("many", function()
    local root = Instance.new("Model", workspace)
    for index = 1, %d do
        local part = Instance.new("Part")
        part.Name, part.Anchored, part.Parent = `Part{index}`, true, root
        assert(root:FindFirstChild(part.Name) == part)
    end
    print("checksum", #root:Clone():GetDescendants())
    root:Destroy()
end)
"""


def run(command: list[str], folder: Path) -> tuple[float, str, float]:
    """Returns the seconds, the checksum and the peak megabytes."""
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, capture_output=True, text=True)
    elapsed = time.perf_counter() - start
    checksum = re.search(r"checksum\s+(\S+)", done.stdout)
    if done.returncode != 0 or not checksum:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return elapsed, checksum[1], int(done.stderr.split()[-1]) / 1024


def against_lune(mohs: list[str], lune: str, folder: Path, runs: int) -> None:
    shutil.copy(Path(__file__).parent / "engine/shapes.luau", folder)
    print("| Shape | Rounds | Mohs ms | Lune ms | Ratio |\n|---|--:|--:|--:|--:|")
    for shape, rounds in ROUNDS.items():
        (folder / "shape.spec.luau").write_text(ON_MOHS % (shape, rounds))
        (folder / "on_lune.luau").write_text(ON_LUNE % (shape, rounds))
        pairs = [(run(mohs, folder), run([lune, "run", "on_lune.luau"], folder)) for _ in range(runs)]
        if len({each[1] for pair in pairs for each in pair}) != 1:
            sys.exit(f"the checksums of {shape} differ: {pairs}")
        ours, theirs = (statistics.median(pair[side][0] for pair in pairs) * 1000 for side in (0, 1))
        print(f"| `{shape}` | {rounds:,} | {ours:.0f} | {theirs:,.0f} | {theirs / ours:.1f} |", flush=True)


def growth(mohs: list[str], folder: Path, runs: int) -> None:
    print("\n| Parts made, found, cloned and destroyed | ms | MB |\n|--:|--:|--:|")
    for count in (100_000, 1_000_000):
        (folder / "shape.spec.luau").write_text(MANY_INSTANCES % count)
        seconds, _, megabytes = min(run(mohs, folder) for _ in range(runs))
        print(f"| {count:,} | {seconds * 1000:,.0f} | {megabytes:,.0f} |", flush=True)


def against_plain(binary: str, folder: Path, runs: int) -> None:
    project = compare.make_project(folder, "wide", 1, 1)
    plain, simulated = (compare.Runner([binary, *flags], *project, "json") for flags in ([], ["--simulate"]))
    compare.alternate([plain, simulated], runs)
    os.chdir("/")
    print(f"\n`wide` takes {simulated.median_ms() / plain.median_ms():.2f} times as long with --simulate.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mohs", type=Path)
    parser.add_argument("lune", nargs="?", default="lune")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    binary = str(args.mohs.resolve())
    mohs = [binary, "--simulate", "--timeout-ms", "600000", "--verbose"]
    with tempfile.TemporaryDirectory() as scratch:
        against_lune(mohs, args.lune, Path(scratch), args.runs)
        growth(mohs, Path(scratch), args.runs)
        against_plain(binary, Path(scratch), args.runs)


if __name__ == "__main__":
    main()
