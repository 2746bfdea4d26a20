#!/usr/bin/env python3
"""Run clang-tidy on every C++ file of the repository, skipping those that passed before and have not changed.

Usage: tidy.py CACHE_FOLDER BUILD_FOLDER...

Each file is checked as the first build that has it compiles it.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = "clang-tidy-22"


def with_our_headers(file: Path, found: set[Path]) -> set[Path]:
    found.add(file)
    for name in re.findall(r'^#include "(.*)"', file.read_text(encoding="utf-8"), re.MULTILINE):
        for header in (file.parent / name, ROOT / "src" / name):
            if header.is_file() and header not in found:
                with_our_headers(header, found)
    return found


def fingerprint(file: Path, command: str, version: bytes) -> str:
    """The command names the libraries' folders, and Luau's holds its version."""
    digest = hashlib.sha256(version + command.replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in file.parents if folder.is_relative_to(ROOT)]
    for part in sorted(with_our_headers(file, {path for path in settings if path.exists()})):
        digest.update(part.read_bytes())
    return digest.hexdigest()


def main() -> int:
    cache, builds = Path(sys.argv[1]), [Path(folder).resolve() for folder in sys.argv[2:]]
    cache.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout
    commands = {
        Path(entry["file"]): (build, entry["command"])
        for build in reversed(builds)
        for entry in json.loads((build / "compile_commands.json").read_text())
        if not Path(entry["file"]).is_relative_to(build)
    }

    def check(file: Path) -> bool:
        build, compilation = commands[file]
        stamp = cache / fingerprint(file, compilation, version)
        if stamp.exists():
            return True
        # The standard library itself uses a deprecated function, in `stable_sort`.
        quiet = ["--quiet", "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-deprecated-declarations"]
        command = [TIDY, *quiet, "-p", str(build), str(file)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0:
            stamp.touch()
        else:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(check, commands))
    print(f"clang-tidy accepts {sum(passed)} of {len(passed)} files")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
