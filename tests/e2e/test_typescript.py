"""Suites compiled by the real roblox-ts, and its real Promise library."""

import json
import os
import shutil

from conftest import compile_suites


def test_the_example_runs_by_its_source_path(typescript):
    assert len(typescript.verdicts("src/retry.spec.ts")) == 2


def test_output_that_is_stale_or_missing_says_what_to_run(typescript):
    os.utime(typescript.root / "src/retry.ts")
    assert "out/retry.luau is older than src/retry.ts; run `npx rbxtsc`" in typescript.run(code=2).stderr
    typescript.write("src/new.spec.ts", "")
    assert "src/new.spec.ts has not been compiled" in typescript.run(code=2).stderr


def test_a_package_gets_its_runtime_and_an_async_failure_its_line(typescript):
    (typescript.root / "default.project.json").unlink()
    shutil.rmtree(typescript.root / "include")
    manifest = json.loads((typescript.root / "package.json").read_text())
    typescript.write("package.json", json.dumps(manifest | {"name": "@rbxts/example"}))
    body = 't.test("late", async () => { await Promise.delay(1); t.expect(1).toBe(2); })'
    typescript.write(
        "src/late.spec.ts",
        f'import type {{ SuiteContext }} from "@mohs/types";\nexport default (t: SuiteContext) => {body};',
    )
    compile_suites(typescript)

    verdicts = typescript.verdicts(code=1)
    failure = verdicts["late"]["failure"]
    assert verdicts["gives up"]["kind"] == "test_pass"
    assert "toBe(2)" in (typescript.root / failure["file"]).read_text().splitlines()[failure["line"] - 1]


def test_jest_waits_for_promises_even_when_the_test_drops_them(typescript):
    typescript.write(
        "out/promises.spec.luau",
        """
local Promise = require(game.ReplicatedStorage.rbxts_include.Promise)
local G = require(game.ReplicatedStorage.DevPackages.JestGlobals)
local it, expect = G.it, G.expect
it("resolves", function() return expect(Promise.delay(5):andThenReturn(1)).resolves.never.toBe(2) end)
it("rejects", function() return expect(Promise.reject("no funds")).rejects.toThrow("funds") end)
it("fake time", function()
	G.jest.useFakeTimers()
	local delayed = Promise.delay(3)
	G.jest.advanceTimersByTime(3020).useRealTimers()
	expect(delayed:getStatus()).toBe("Resolved")
end)
it("dropped", function() expect(Promise.delay(5):andThenReturn(1)).resolves.toBe(2) end)
it("wrong way", function() return expect(Promise.resolve(1)).rejects.toBe(1) end)
""",
    )
    verdicts = typescript.verdicts("out/promises.spec.luau", code=1)
    assert [name for name, event in verdicts.items() if event["kind"] == "test_fail"] == ["dropped", "wrong way"]


def test_a_snapshot_outlasts_builds(typescript):
    def build(value):
        body = f't.test("snap", () => t.expect({value}).toMatchSnapshot())'
        typescript.write(
            "src/snap.spec.ts",
            f'import type {{ SuiteContext }} from "@mohs/types";\nexport default (t: SuiteContext) => {body};',
        )
        shutil.rmtree(typescript.root / "out")
        compile_suites(typescript)

    build(1)
    typescript.run()
    build(2)
    assert "does not match" in typescript.verdicts(code=1)["snap"]["failure"]["message"]
    assert typescript.events("-u")[-1]["snapshots"]["updated"] == 1
    assert (typescript.root / "src/__snapshots__/snap.spec.ts.snap").read_text().endswith("\n2\n")
