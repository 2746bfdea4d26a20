import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import check
import pytest

REPOSITORY = Path(__file__).parents[2]
BINARY = str(Path(os.environ.get("MOHS", REPOSITORY / "build/release/mohs")).resolve())


def environment(**extra):
    return {name: value for name, value in os.environ.items() if name not in (*check.HIDDEN, "NO_COLOR")} | extra


@dataclass
class Project:
    root: Path

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("$HEAD", check.HEAD), encoding="utf-8")
        return path

    def run(self, *args, code=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
        done = subprocess.run(
            [BINARY, *args], cwd=self.root, env=environment(**env or {}), encoding="utf-8", timeout=120, **options
        )
        assert done.returncode == code, f"{done.stdout}\n{done.stderr}"
        return done

    def events(self, *args, **options):
        return [json.loads(line) for line in self.run(*args, "--json", **options).stdout.split("\n")[:-1]]

    def verdicts(self, *args, **options):
        events = self.events(*args, **options)
        return {event["name"]: event for event in events if event["kind"] in check.KINDS.values()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
