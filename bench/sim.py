#!/usr/bin/env python3
"""Time the simulator and the search. Usage: sim.py MOHS [--runs N]

It installs ProfileStore from npm, in a temporary folder.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import defaultdict
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests/cases"))
from check import HEAD  # noqa: E402


def prepare(folder: Path) -> None:
    libraries, project = folder / "libraries", folder / "project"
    shutil.copytree(REPOSITORY / "tests/libraries", libraries, ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(["npm", "ci", "--silent", "--ignore-scripts", "--no-audit"], cwd=libraries, check=True)
    shutil.copytree(REPOSITORY / "bench/sim", project)
    source = (libraries / "node_modules/@rbxts/profile-store/src/init.luau").read_text(encoding="utf-8")
    (project / "ProfileStore.luau").write_text(source, encoding="utf-8")
    spied = source.replace("RunService.Heartbeat:Connect(", "shared.connectHeartbeat(")
    (project / "SpiedProfileStore.luau").write_text(spied, encoding="utf-8")

    case = tomllib.loads((REPOSITORY / "tests/cases/explore.toml").read_text(encoding="utf-8"))["case"][0]
    (project / "seeds.spec.luau").write_text(case["files"]["a.spec.luau"].replace("$HEAD", HEAD), encoding="utf-8")


def reported(mohs: str, project: Path, spec: str) -> dict[str, float]:
    command = [mohs, spec, "--json", "--timeout-ms", "600000"]
    output = subprocess.run(command, cwd=project, check=True, capture_output=True, text=True).stdout
    lines = "".join(json.loads(event).get("output", "") for event in output.splitlines()).splitlines()
    return {name: float(value) for name, value in (line.split("\t") for line in lines)}


def search(mohs: str, project: Path, seeds: int, workers: int) -> tuple[float, float]:
    """Seeds a second, and peak megabytes."""
    command = [mohs, "seeds.spec.luau", "-t", "update once", "--seeds", str(seeds), "-j", str(workers)]
    started = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], cwd=project, check=True, capture_output=True, text=True)
    return seeds / (time.perf_counter() - started), int(done.stderr) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mohs", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    samples: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        project = Path(folder, "project")
        for _ in range(arguments.runs):
            figures = reported(arguments.mohs, project, "frames.spec.luau")
            figures |= reported(arguments.mohs, project, "scale.spec.luau")
            figures["oneWorker"], _ = search(arguments.mohs, project, 30000, 1)
            figures["twoWorkers"], _ = search(arguments.mohs, project, 30000, 2)
            _, figures["fewMb"] = search(arguments.mohs, project, 1000, 2)
            _, figures["manyMb"] = search(arguments.mohs, project, 100000, 2)
            for name, value in figures.items():
                samples[name].append(value)

    median = {name: statistics.median(values) for name, values in samples.items()}

    def compared(first: str, second: str, unit: str, digits: int = 0) -> str:
        ratio = median[first] / median[second]
        return f"{median[first]:,.{digits}f} against {median[second]:,.{digits}f} {unit} ({ratio:.2f}×)"

    print("| Measure | Result |\n|---|---|")
    print(f"| Two servers running ProfileStore | {median['virtualSecondsPerSecond']:,.0f} virtual seconds a second |")
    print(f"| Their idle frame, against a bare loop over its handlers | {compared('frameNs', 'bareFrameNs', 'ns')} |")
    print(f"| A save among 5,000 players, against 500 | {compared('eventUsWith100', 'eventUsWith10', 'µs')} |")
    print(f"| Seeds on two workers, against one | {compared('twoWorkers', 'oneWorker', 'a second')} |")
    print(f"| Peak memory for 100,000 seeds, against 1,000 | {compared('manyMb', 'fewMb', 'MB', 1)} |")


if __name__ == "__main__":
    main()
