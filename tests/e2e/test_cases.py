"""The small projects of tests/cases, the framework's own suite, and the examples."""

import re
import subprocess
import sys
import tomllib

import check
import pytest
from conftest import BINARY, REPOSITORY, Project

CASES = [
    pytest.param(case, id=f"{file.stem}: {case['name']}")
    for file in sorted((REPOSITORY / "tests/cases").glob("*.toml"))
    for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]
]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.threads
def test_case(case):
    problem = check.run_case(BINARY, case)
    assert problem is None, problem


def test_framework_suite():
    assert Project(REPOSITORY / "tests/framework").events()[-1]["passed"] > 80


def test_example():
    assert Project(REPOSITORY / "examples/wallet").events()[-1]["passed"] > 0
    assert Project(REPOSITORY / "examples/wallet").events("bench")[-1]["passed"] > 0


def test_benchmark_runs_and_checks_its_counts(tmp_path):
    compare = [sys.executable, REPOSITORY / "bench/compare.py", BINARY]
    table = subprocess.run([*compare, BINARY, "one", "--runs", "1"], capture_output=True, text=True, check=True).stdout
    assert "| `one` | 5 |" in table
    idle = subprocess.run([*compare, "/bin/true", "one"], capture_output=True, text=True)
    assert "passed 0 of 5" in idle.stderr


DOC_SPECS = [
    pytest.param(page.name, code, id=f"{page.name} {number}")
    for page in [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
    for number, code in enumerate(re.findall(r"```luau\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1)
]


@pytest.mark.parametrize(("page", "code"), DOC_SPECS)
def test_example_in_the_docs(project, page, code):
    project.write("example.spec.luau", code)
    assert project.events(*(["--simulate"] if page == "engine.md" else []))[-1]["passed"] > 0
