import subprocess

import pytest

SIGN = """--!optimize 2
local function negative(n)
	return n < 0
end
local function unused()
	local text = "</script><script>alert(1)</script>"
	return text
end
return function(n)
	if negative(n) then
		return unused()
	end
	return 1
end
"""
LCOV = """TN:
SF:src/sign.luau
FN:2,negative
FN:5,unused
FN:9,anonymous@9
FNDA:{0},negative
FNDA:0,unused
FNDA:{0},anonymous@9
FNF:3
FNH:2
DA:2,{1}
DA:3,{0}
DA:5,{1}
DA:6,0
DA:7,0
DA:9,{1}
DA:10,{0}
DA:11,0
DA:13,{0}
LF:9
LH:6
end_of_record
"""


@pytest.fixture
def covered(project):
    project.write("src/sign.luau", SIGN)
    project.write("src/idle.luau", "return 1")
    project.write("Packages/theirs.luau", "return 1")
    for name in "abc":
        body = 'require("../Packages/theirs") for n = 1, 3e5 do require("./sign")(n) end'
        project.write(f"src/{name}.spec.luau", f'$HEAD it("{name}", function() {body} end)')
    return project


@pytest.mark.parametrize(("isolation", "loads"), [("file", 3), ("modules", 3), ("run", 1)])
def test_hits_add_up_over_files_and_machine_code(covered, isolation, loads):
    done = covered.run("--coverage", "--coverage-format", "lcov", "--isolation", isolation)
    assert done.stdout == LCOV.format(900000, loads)
    assert "3 passed" in done.stderr


def test_genhtml_accepts_the_tracefile(covered):
    covered.run("--coverage-format", "lcov", "--coverage-output", "lcov.info")
    done = subprocess.run(
        ["genhtml", "lcov.info", "-o", "html"], cwd=covered.root, capture_output=True, text=True, check=True
    )
    assert "(6 of 9 lines)" in done.stdout and "(2 of 3 functions)" in done.stdout and done.stderr == ""


def test_the_table_and_the_gate(covered):
    report = covered.run("--min", "66.6").stdout
    assert "src/sign.luau   66.6% 6/9            66.6% 2/3           6-7, 11\n" in report
    assert "Never loaded, and not counted: 1 source file" in report
    covered.write("mohs.toml", "[coverage]\ninclude = ['src/**']\nmin = 66")
    assert "line coverage is 60.0% (6 of 10), below the minimum of 66%" in covered.run(code=1).stderr
    assert 'failures="1"' in covered.run("--reporter", "junit", code=1).stdout


def test_a_gate_over_nothing_or_over_a_broken_file_cannot_pass(covered):
    covered.write("mohs.toml", "[coverage]\ninclude = ['lib/**']")
    assert "no file was measured" in covered.run("--min", "0", code=2).stderr
    covered.write("lib/broken.luau", "local = 1")
    assert "lib/broken.luau:1" in covered.run("--coverage").stderr
    covered.run("--min", "0", code=2)


def test_the_page_shows_source_as_text(covered, page):
    covered.write("src/<img src=x>.luau", "return 1")
    covered.write("mohs.toml", "[coverage]\ninclude = ['src/**']")
    covered.run("--coverage-format", "html")
    assert (covered.root / ".mohs/.gitignore").read_text() == "*\n"

    page.goto((covered.root / ".mohs/coverage.html").as_uri())
    assert page.locator("#files a").all_inner_texts() == ["src/<img src=x>.luau", "src/idle.luau", "src/sign.luau"]
    page.get_by_role("link", name="src/sign.luau").click()
    page.get_by_role("link", name="6–7").click()
    missed = page.locator(".miss:visible").all_inner_texts()
    assert len(missed) == 3 and '"</script><script>alert(1)</script>"' in missed[0]
    page.get_by_role("link", name="All files").click()
    assert page.locator("#files").is_visible()


DROPPED = """local DEBUG = false
if DEBUG then
	local function trace()
		print(1)
	end
elseif true then
	print(2)
else
	print(3)
end
while DEBUG do
	print(4)
end
for n = 1, 2 do
	if n == 1 then
		continue
	end
	if n == 3 then
		break
	end
end
do return 1 end
print(5)
"""


@pytest.mark.parametrize(("backend", "padding"), [("native", 0), ("native", 40000), ("lune", 0)])
def test_code_that_the_compiler_drops_counts(project, backend, padding):
    project.write("m.luau", DROPPED + "-" * padding)
    project.write("a.spec.luau", '$HEAD it("a", function() require("./m") end)')
    # A large module's second run uses its kept bytecode.
    for _ in range(2):
        (file,) = (event for event in project.events("--coverage", "--backend", backend) if event["kind"] == "coverage")
        assert [line for line, hits in file["lines"] if hits == 0] == [3, 4, 9, 12, 19, 23]
        assert [line for line, hits in file["lines"] if hits > 0] == [1, 2, 6, 7, 11, 14, 15, 16, 18, 22]
        assert file["functions"] == [{"name": "trace", "line": 3, "hits": 0}]
