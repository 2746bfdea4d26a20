"""Suites compiled by the real roblox-ts, and its real Promise library."""

import json
import os
import re
import shutil
import xml.etree.ElementTree as xml

import pytest
from conftest import REPOSITORY, compile_suites, copy_typescript

SAMPLES = REPOSITORY / "tests/e2e/typescript"
LCOV = ("--coverage", "--coverage-format", "lcov")

# Adds statements and rewrites calls, as Flamework does, so that roblox-ts compiles a print with other lines.
OTHER_TRANSFORMER = """
module.exports = (program, config, { ts }) => (context) => (file) => {
	const { factory } = context;
	const added = () => factory.createExpressionStatement(
		factory.createCallExpression(factory.createIdentifier("tostring"), undefined, [factory.createNumericLiteral(1)]),
	);
	const visit = (node) => {
		node = ts.visitEachChild(node, visit, context);
		if (ts.isBlock(node) && node.statements.length > 1) return factory.updateBlock(node, [added(), ...node.statements]);
		if (!ts.isCallExpression(node) || !ts.isIdentifier(node.expression) || node.expression.text !== "error") return node;
		return factory.updateCallExpression(node, node.expression, undefined, [...node.arguments, factory.createNumericLiteral(1)]);
	};
	file = ts.visitEachChild(file, visit, context);
	return factory.updateSourceFile(file, [added(), ...file.statements]);
};
"""


def marked(word):
    """The file and line of each `// word name` in the samples, by name, or by line where it has none."""
    return {
        found[1] or number: (f"src/{file.name}", number)
        for file in SAMPLES.glob("*.ts")
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (found := re.search(rf"// {word} ?(\w*)$", line))
    }


def failures(project, *args, **options):
    verdicts = project.verdicts("src/shapes.spec.ts", *args, code=1, **options).items()
    return {name: (each["failure"]["file"], each["failure"]["line"]) for name, each in verdicts if "failure" in each}


def add_samples(project):
    for file in SAMPLES.glob("*.ts"):
        project.write(f"src/{file.name}", file.read_text())


@pytest.fixture(scope="session")
def compiled_samples(compiled_example, tmp_path_factory):
    project = copy_typescript(compiled_example, tmp_path_factory.mktemp("samples"))
    add_samples(project)
    compile_suites(project)
    return project.root


@pytest.fixture
def samples(compiled_samples, tmp_path):
    return copy_typescript(compiled_samples, tmp_path)


@pytest.mark.parametrize("flags", [[], ["--simulate"], ["--coverage"]])
def test_failures_name_their_typescript_lines(samples, flags):
    assert len(marked("boom")) == 7
    assert failures(samples, *flags) == marked("boom")


def test_failures_in_the_cloud_name_their_typescript_lines(samples, cloud):
    place = '[place]\nuniverse_id = 11\nplace_id = 22\nrojo = "default.project.json"'
    samples.write("mohs.toml", f"[settings]\ntimeout_ms = 15000\n{place}")
    assert failures(samples, "--cloud", env=cloud.env) == marked("boom")


def test_every_report_speaks_of_typescript_alone(samples):
    file, line = marked("boom")["assertion"]
    pretty, github, junit, events = (
        samples.run("--simulate", "--coverage", "--reporter", name, code=1).stdout
        for name in ("pretty", "github", "junit", "json")
    )
    listing = samples.run("list").stdout
    for report in (pretty, github, junit, events, listing):
        assert not re.search(r"\.luau?\b", report)
    assert re.search(rf"> {line} \| +expect\(value\)\.toBe\(2\);", pretty)
    assert f"::error file={file},line={line}," in github
    case = xml.fromstring(junit).find(".//testcase[@name='assertion']")
    assert (case.get("file"), case.get("line")) == (file, str(line - 3))
    assert f"{file}:{line - 3}  shapes assertion" in listing


def test_a_typescript_line_picks_its_test_or_describe(samples):
    lines = (SAMPLES / "shapes.spec.ts").read_text().splitlines()

    def picked(text, offset=0):
        number = next(number for number, line in enumerate(lines, 1) if text in line) + offset
        return list(samples.verdicts(f"src/shapes.spec.ts:{number}", code=None))

    assert [picked('it("assertion"', offset) for offset in range(5)] == [["assertion"]] * 5
    assert picked('it("field"') == ["field"]
    assert len(picked("Lines between tests")) == 8


def read_lcov(text):
    files = {}
    for record in text.split("end_of_record")[:-1]:
        hits = re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE)
        files[re.search(r"SF:(.*)", record)[1]] = {int(line): int(count) for line, count in hits}
    return files


def test_coverage_is_of_typescript_lines_without_the_runtime(samples):
    lcov = samples.run("--simulate", *LCOV, code=1).stdout
    files = read_lcov(lcov)
    assert list(files) == ["src/retry.ts", "src/shapes.ts"]
    assert all(files["src/retry.ts"].values())
    assert [line for line, hits in files["src/shapes.ts"].items() if not hits] == list(marked("missed"))
    assert re.findall(r"FNDA:0,(\w+)", lcov) == ["unused"]

    samples.run("--simulate", "--coverage-format", "html", code=1)
    assert "export class Shape" in (samples.root / ".mohs/coverage.html").read_text()

    for shard in "12":
        samples.run(
            "--simulate", "--coverage", "--shard", f"{shard}/2", "--json", "--output", f"{shard}.json", code=None
        )
    assert samples.run("merge", "1.json", "2.json", "--coverage-format", "lcov", code=1).stdout == lcov


def test_coverage_globs_name_sources(samples):
    samples.write("mohs.toml", '[coverage]\ninclude = ["src/**/*.ts"]\nexclude = ["src/retry.ts", "**/*.spec.ts"]')
    done = samples.run("src/retry.spec.ts", *LCOV)
    files = read_lcov(done.stdout)
    assert list(files) == ["src/shapes.ts"]
    assert not any(files["src/shapes.ts"].values())
    assert "matches no module" not in done.stderr


def test_edited_output_gives_the_lines_of_the_luau(samples):
    samples.write("out/shapes.luau", "\n" + (samples.root / "out/shapes.luau").read_text())
    file, line = failures(samples)["field"]
    assert file == "out/shapes.luau"
    assert "other.size" in (samples.root / file).read_text().splitlines()[line - 1]
    assert "has changed" in samples.run("src/shapes.spec.ts", code=1).stderr


def test_mohs_modules_can_be_imported(samples):
    summary = samples.events("src/api.spec.ts", "src/coins.spec.ts", "--simulate")[-1]
    assert (summary["passed"], summary["skipped"]) == (10, 1)


def test_lines_survive_another_transformer_a_bom_and_crlf(typescript):
    add_samples(typescript)
    shapes = typescript.root / "src/shapes.ts"
    shapes.write_bytes(b"\xef\xbb\xbf" + shapes.read_bytes().replace(b"\n", b"\r\n").replace(b"never", "né".encode()))
    typescript.write("other.js", OTHER_TRANSFORMER)
    config = json.loads((typescript.root / "tsconfig.json").read_text())
    config["compilerOptions"]["plugins"].append({"transform": "./other.js"})
    config["compilerOptions"]["removeComments"] = True
    typescript.write("tsconfig.json", json.dumps(config))
    compile_suites(typescript)
    assert "tostring(1)" in (typescript.root / "out/shapes.luau").read_text()
    assert failures(typescript) == marked("boom")


def test_jsx_has_its_lines(typescript):
    config = json.loads((typescript.root / "tsconfig.json").read_text())
    config["compilerOptions"] |= {"jsx": "react", "jsxFactory": "Ui.create"}
    typescript.write("tsconfig.json", json.dumps(config))
    typescript.write(
        "src/view.spec.tsx",
        """import { it } from "@mohs";
const Ui = { create: (...values: unknown[]) => values };
const Box = (props: { size?: number }) => props;
it("renders", () => (
	<Box>

		<Box
			size={error("line 8")}
		/>
	</Box>
));
""",
    )
    compile_suites(typescript)
    failure = typescript.verdicts("src/view.spec.tsx:8", code=1)["renders"]["failure"]
    assert failure["message"] == "src/view.spec.tsx:8: line 8"


def test_init_sets_up_a_plugin_that_changes_no_code(typescript):
    with_plugin = (typescript.root / "out/retry.luau").read_text()
    config = json.loads((typescript.root / "tsconfig.json").read_text())
    del config["compilerOptions"]["plugins"]
    typescript.write("tsconfig.json", json.dumps(config, indent=2))
    for file in [*typescript.root.glob("src/*.spec.ts"), typescript.root / "src/mohs.d.ts"]:
        file.unlink()
    compile_suites(typescript)
    assert with_plugin.split("--# sourceMappingURL")[0] == (typescript.root / "out/retry.luau").read_text()

    typescript.run("init")
    compile_suites(typescript)
    assert typescript.verdicts()["adds"]["file"] == "src/example.spec.ts"


def test_the_example_runs_by_its_source_path(typescript):
    assert len(typescript.verdicts("src/retry.spec.ts")) == 2


def test_output_that_is_stale_or_missing_says_what_to_run(typescript):
    os.utime(typescript.root / "src/retry.ts")
    assert "out/retry.luau is older than src/retry.ts; run `npx rbxtsc`" in typescript.run(code=2).stderr
    typescript.write("src/new.spec.ts", "")
    assert "src/new.spec.ts has not been compiled" in typescript.run(code=2).stderr


def test_a_source_is_known_by_its_bytes_and_not_its_date(typescript):
    source = typescript.root / "src/retry.spec.ts"
    source.write_bytes(source.read_bytes() + b"// caf\xe9\n")
    compile_suites(typescript)
    assert {each["file"] for each in typescript.verdicts("src/retry.spec.ts").values()} == {"src/retry.spec.ts"}

    source.write_bytes(source.read_bytes() + b"// edited\n")
    os.utime(source, (1, 1))
    assert "src/retry.spec.ts has changed since it was compiled" in typescript.run(code=2).stderr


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
    assert failure["file"] == "src/late.spec.ts"
    assert "toBe(2)" in (typescript.root / failure["file"]).read_text().splitlines()[failure["line"] - 1]


def test_jest_waits_for_promises_even_when_the_test_drops_them(typescript):
    typescript.write(
        "out/promises.spec.luau",
        """
local Promise = require(game.ReplicatedStorage.rbxts_include.Promise)
local G = require(game.ReplicatedStorage.DevPackages.JestGlobals)
local it, expect = G.it, G.expect
it("resolves", function() return expect(Promise.delay(1):andThenReturn(1)).resolves.never.toBe(2) end)
it("rejects", function() return expect(Promise.reject("no funds")).rejects.toMatch("funds") end)
it("fake time", function()
	G.jest.useFakeTimers()
	local delayed = Promise.delay(3)
	G.jest.advanceTimersByTime(3020)
	G.jest.useRealTimers()
	expect(delayed:getStatus()).toBe("Resolved")
end)
it("dropped", function() expect(Promise.delay(1):andThenReturn(1)).resolves.toBe(2) end)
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
