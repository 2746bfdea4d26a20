#!/usr/bin/env python3
"""Time commands, reporters, styles and backends on large inputs, and at a tenth of their size.

Usage: large.py MOHS [--peer LEST] [NAME...]
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generate import LUAURC

HEAD = 'local T = require("@lest") local describe, it, expect = T.describe, T.it, T.expect\n'
LEST_CONFIG = '[settings]\ntimeout_ms = 600000\n[suites.unit]\ninclude = ["**/*.spec.luau"]\n'
TURNS = 5
Files = dict[str, str]


@dataclass
class Job:
    name: str
    size: int
    files: Callable[[int], Files]
    args: str = ""
    code: int = 0
    before: str = ""
    has_peer: bool = False


def lines(count: int, line: str) -> str:
    return "".join(line.replace("N", str(number)) + "\n" for number in range(count))


def looped(count: int, body: str) -> Files:
    return {"a.spec.luau": f"{HEAD}for n = 1, {count} do it(`test {{n}}`, function() {body} end) end"}


def tests(count: int) -> Files:
    """Written out, in blocks of a hundred."""
    block = lines(100, '\tit("test N", function() expect(N + 1).toBe(1 + N) end)')
    return {
        "a.spec.luau": HEAD + "".join(f'describe("block {n}", function()\n{block}end)\n' for n in range(count // 100))
    }


def failures(count: int) -> Files:
    return {"a.spec.luau": HEAD + lines(count, 'it("test N", function() expect({ id = N }).toEqual({ id = -1 }) end)')}


def diff(step: int) -> Callable[[int], Files]:
    def files(count: int) -> Files:
        entry = f"a[`k{{n}}`] = n b[`k{{n}}`] = n % {step} == 0 and -n or n"
        fill = f"local a, b = {{}}, {{}} for n = 1, {count} do {entry} end"
        return {"a.spec.luau": f'{HEAD}it("diff", function() {fill} expect(a).toEqual(b) end)'}

    return files


def snapshots(count: int) -> Files:
    return looped(count, 'expect({ id = n, tags = { "a", "b" } }).toMatchSnapshot()')


def rojo_tree(count: int) -> Files:
    files = {f"src/f{n // 50}/m{n}.luau": f"return {n}" for n in range(count)}
    files["src/a.spec.luau"] = f'{HEAD}it("a", function() expect(require(script.Parent.f0.m1)).toBe(1) end)'
    tree = {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"}}
    return files | {"default.project.json": json.dumps({"name": "game", "tree": tree})}


def many_files(count: int) -> Files:
    spec = f'{HEAD}local add = require("./mN") it("a", function() expect(add(1)).toBe(2) end)'
    files = {f"f{n // 50}/m{n}.luau": "return function(x)\n\treturn x + 1\nend\n" for n in range(count)}
    return files | {f"f{n // 50}/m{n}.spec.luau": spec.replace("mN", f"m{n}") for n in range(count)}


def styled(opening: str, line: str, closing: str = "") -> Callable[[int], Files]:
    return lambda count: {"a.spec.luau": f"{opening} for n = 1, {count} do {line} end {closing}", "wally.toml": ""}


def stored_keys(count: int) -> Files:
    body = f"""local universe = require("@mohs/sim").universe({{ limits = {{ requests = false }} }})
local store = universe:server():GetService("DataStoreService"):GetOrderedDataStore("S")
universe.clock:run(function()
    for n = 1, {count} do store:SetAsync(n, n) end
    local pages = store:GetSortedAsync(true, 100)
    while not pages.IsFinished do pages:AdvanceToNextPageAsync() end
end)"""
    return looped(1, body)


def once_listeners(count: int) -> Files:
    body = f"""local event, calls = Instance.new("BindableEvent"), 0
for _ = 1, {count} do event.Event:Once(function() calls += 1 end) end
event:Fire()
expect(calls).toBe({count})"""
    return looped(1, body) | {"wally.toml": ""}


def disconnections(count: int) -> Files:
    body = f"""local event, connections = Instance.new("BindableEvent"), {{}}
for n = 1, {count} do connections[n] = event.Event:Connect(error) end
for _, connection in connections do connection:Disconnect() end
event:Fire()"""
    return looped(1, body) | {"wally.toml": ""}


def profile_changes(change: str) -> Callable[[int], Files]:
    def files(count: int) -> Files:
        body = f"""local universe = require("@mohs/sim").universe()
local server = universe:server()
local options = {{ name = "P", template = {{ items = {{}} }}, replicate = {{ items = "owner" }}, services = server }}
local players = require("@mohs/data").players(options)
universe.clock:run(function()
    local profile = players:waitFor(server:join(1))
    for n = 1, {count} do assert(profile:{change}.ok) end
    assert(profile:save().ok)
end)"""
        return looped(1, body)

    return files


def jest_test(body: str) -> Callable[[int], Files]:
    opening = 'local J = require("@pkg/JestGlobals") local jest = J.jest'
    return lambda count: {
        "a.spec.luau": f'{opening} J.it("a", function() local count = {count} {body} end)',
        "wally.toml": "",
    }


def jest_configs(count: int) -> Files:
    spec = 'local J = require("@pkg/JestGlobals") J.it("a", function() J.expect(1).toBe(1) end)'
    files = {f"src/p{n}/jest.config.luau": 'return { testMatch = { "**/*.spec" } }' for n in range(count)}
    return files | {f"src/p{n}/a.spec.luau": spec for n in range(count)} | {"wally.toml": ""}


SIM = 'local Sim = require("@mohs/sim")'
PROPERTIES = styled(SIM, "Sim.property(`p{n}`, { Sim.gen.integer(1, 9) }, function(x) return x > 0 end)")
SCENARIOS = styled(SIM, "Sim.explore(`s{n}`, function(universe) universe.clock:wait(1) end)")
QUEUED_RETURNS = jest_test(
    "local mock = jest.fn() for n = 1, count do mock.mockReturnValueOnce(n) end "
    "for n = 1, count do assert(mock() == n) end"
)
FAKE_TIMERS = jest_test(
    "jest.useFakeTimers() local fired = 0 "
    "for n = 1, count do task.delay(n * 7919 % count, function() fired += 1 end) end "
    "jest.runAllTimers() J.expect(fired).toBe(count)"
)
SHARDS = "$MOHS --shard 1/2 --json -o 1.json; $MOHS --shard 2/2 --json -o 2.json"
COMMIT = "git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm a; echo >>f0/m1.luau"
HEXAGON = styled("return function(t)", "t.test(`t{n}`, function() t.expect(n).toBe(n) end)", "end")
TESTEZ = styled("return function()", "it(`t{n}`, function() expect(n).to.equal(n) end)", "end")
JEST = styled('local J = require("@pkg/JestGlobals")', "J.it(`t{n}`, function() J.expect(n).toBe(n) end)")
JOBS = [
    Job("tests in one file", 50000, tests, has_peer=True),
    Job("tests, json", 50000, tests, "--reporter json", has_peer=True),
    Job("tests, junit", 50000, tests, "--reporter junit", has_peer=True),
    Job("tests, verbose", 50000, tests, "--verbose"),
    Job("tests, list", 50000, tests, "list"),
    Job("tests, on Lune", 50000, tests, "--backend lune", has_peer=True),
    Job("tests, Hexagon", 50000, HEXAGON),
    Job("tests, TestEZ", 50000, TESTEZ),
    Job("tests, Jest", 50000, JEST),
    Job("failures", 5000, failures, code=1, has_peer=True),
    Job("failures, json", 5000, failures, "--reporter json", 1, has_peer=True),
    Job("failures, junit", 5000, failures, "--reporter junit", 1, has_peer=True),
    Job("failures, github", 5000, failures, "--reporter github", 1),
    Job("entries in a diff, few changed", 100000, diff(5000), code=1, has_peer=True),
    Job("entries in a diff, half changed", 100000, diff(2), code=1, has_peer=True),
    Job("snapshots written", 10000, snapshots, has_peer=True),
    Job("snapshots checked", 10000, snapshots, before="$MOHS", has_peer=True),
    Job("files in a Rojo tree", 20000, rojo_tree),
    Job("spec files", 10000, many_files, has_peer=True),
    Job("spec files, HTML coverage", 10000, many_files, "--coverage-format html"),
    Job("spec files, changed", 10000, many_files, "--changed HEAD", before=COMMIT, has_peer=True),
    Job("spec files, merge", 10000, many_files, "merge 1.json 2.json", before=SHARDS),
    Job("spec files, init", 10000, many_files, "init"),
    Job("simulated keys, written and listed", 100000, stored_keys),
    Job("Once listeners", 100000, once_listeners),
    Job("listeners disconnected", 100000, disconnections),
    Job("items appended to a profile", 100000, profile_changes('append("items", n)')),
    Job("fields set in a profile", 100000, profile_changes('set({ "items", `k{n}` }, n)')),
    Job("properties in one file", 500, PROPERTIES),
    Job("scenarios in one file", 500, SCENARIOS),
    Job("queued mockReturnValueOnce", 100000, QUEUED_RETURNS),
    Job("fake timers", 50000, FAKE_TIMERS),
    Job("jest.config files", 2000, jest_configs),
]


@dataclass
class Subject:
    """One binary on its own copy of a job's project, and the least times that it has taken."""

    binary: str
    job: Job
    root: Path
    first_ms: float = math.inf
    later_ms: float = math.inf

    def prepare(self, size: int) -> Self:
        config = {"lest.toml": LEST_CONFIG, ".luaurc": LUAURC} if self.job.has_peer else {"mohs.toml": LEST_CONFIG}
        for name, text in (self.job.files(size) | config).items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")
        self.run(["bash", "-ec", self.job.before or ":"], 0)
        return self

    def run(self, command: list[str], code: int) -> float:
        env = {name: value for name, value in os.environ.items() if name != "CI"} | {"MOHS": self.binary}
        started = time.perf_counter()
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True)
        if done.returncode != code:
            raise SystemExit(f"{self.job.name}: exit {done.returncode}\n{done.stderr[-500:]!r}\n{done.stdout[-500:]!r}")
        return (time.perf_counter() - started) * 1000

    def time(self) -> float:
        if not self.job.before:
            shutil.rmtree(self.root / "__snapshots__", ignore_errors=True)
        return self.run([self.binary, *self.job.args.split()], self.job.code)

    def take_turn(self) -> None:
        shutil.rmtree(self.root / ".mohs", ignore_errors=True)
        self.first_ms = min(self.first_ms, self.time())
        self.later_ms = min(self.later_ms, self.time())


def measure(job: Job, mohs: str, peer: str | None) -> str:
    """A row of the table. The subjects take turns, since a machine's speed drifts."""
    wanted = [(mohs, job.size), (mohs, job.size // 10)] + ([(peer, job.size)] if peer and job.has_peer else [])
    with tempfile.TemporaryDirectory() as folder:
        subjects = [Subject(binary, job, Path(folder, str(n))).prepare(size) for n, (binary, size) in enumerate(wanted)]
        os.sync()
        for subject in subjects * TURNS:
            subject.take_turn()

    whole, tenth, *peers = subjects
    first, later, against = whole.first_ms, whole.later_ms, " | "
    if peers:
        best = min(peers[0].first_ms, peers[0].later_ms)
        against = f"{best:,.0f} | {best / first:.1f}, {best / later:.1f}"
    return f"| {job.size:,} {job.name} | {first:,.0f} | {first / tenth.first_ms:.1f}× | {later:,.0f} | {against} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mohs", type=os.path.abspath)
    parser.add_argument("--peer", type=os.path.abspath)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_intermixed_args()

    print(
        "| Input | First run ms | Against a tenth of it | Later runs ms | Lest ms | Ratios |\n|---|--:|--:|--:|--:|--:|"
    )
    for job in JOBS:
        if not arguments.names or any(name in job.name for name in arguments.names):
            print(measure(job, arguments.mohs, arguments.peer), flush=True)


if __name__ == "__main__":
    main()
