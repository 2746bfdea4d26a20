import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
from terminal import Terminal

MIXED = """$HEAD
describe("bag", function()
	it("opens", function() end)
	it("counts", function()
		print("counting", 3)
		T.cleanup(function() error("still open", 0) end)
		expect({ items = { "a", "b" }, n = 2 }).toEqual({ items = { "a", "c" }, n = 2 })
	end)
	it.skip("later", function() end, "not yet")
end)
"""


def test_pretty_failure(project):
    project.write("bag.spec.luau", MIXED.replace("$HEAD", "$HEAD\n\n\n"))
    report = re.sub(r"Time: .*", "Time:", project.run(code=1).stdout.split("Slowest")[0])
    assert report.startswith("""\
✗ bag.spec.luau (3 tests, 1 failed, 1 skipped)
  bag
    ✓ opens
    ✗ counts
    ○ later (not yet)

  ✗ bag › counts

    expected { items = { "a", "b" }, n = 2 } to equal { items = { "a", "c" }, n = 2 }

    - expected  + received   first difference at .items[2]

      {
        items = {
          "a",
    -     "c",
    +     "b",
        },
        n = 2,
      }

       8 |         print("counting", 3)
       9 |         T.cleanup(function() error("still open", 0) end)
    > 10 |         expect({ items = { "a", "b" }, n = 2 }).toEqual({ items = { "a", "c" }, n = 2 })
      11 |     end)
      12 |     it.skip("later", function() end, "not yet")

    at bag.spec.luau:10

    In cleanup: still open
""")
    assert "    Output:\n    │ counting\t3\n" in report
    assert "@mohs" not in report


def test_a_large_green_run_is_a_few_lines(project):
    for number in range(50):
        project.write(f"{number}.spec.luau", '$HEAD for i = 1, 20 do it(`t{i}`, function() print("noise") end) end')
    lines = project.run().stdout.splitlines()
    assert "Tests: 1000 passed, 1000 total" in lines and len(lines) < 12
    assert project.run("--verbose").stdout.count("noise") == 1000


def test_json_follows_lests_stream(project):
    project.write("bag.spec.luau", MIXED)
    events = project.events(code=1)
    verdicts = ["test_start", "test_pass", "test_start", "test_fail", "test_start", "test_skip"]
    assert [event["kind"] for event in events] == ["run_start", "suite_start", *verdicts, "run_end", "summary"]
    failed = events[5]
    assert list(failed)[:5] == ["kind", "path", "name", "durationMs", "failure"]
    assert list(failed)[-2:] == ["suite", "backend"]
    assert (failed["path"], failed["file"], failed["line"]) == (["bag"], "bag.spec.luau", 4)
    assert (failed["output"], failed["failure"]["line"]) == ("counting\t3\n", 7)
    assert [(other["origin"], other["message"]) for other in failed["otherFailures"]] == [("cleanup", "still open")]


def test_results_keep_file_order_when_an_early_file_is_slow(project):
    project.write(
        "a/z.spec.luau", '$HEAD it("1", function() local t = os.clock() repeat until os.clock() - t > 0.1 end)'
    )
    project.write("a.spec.luau", '$HEAD it("2", function() end)')
    project.write("b.spec.luau", '$HEAD it("3", function() end)')
    assert list(project.verdicts("--workers", "3")) == ["1", "2", "3"]


def test_an_unfinished_expect_is_found_in_the_source(project):
    project.write(
        "a.spec.luau", '$HEAD\nit("a", function()\n\texpect(1).never.toBe(2)\n\texpect(2).never.toBe = nil\nend)'
    )
    assert project.verdicts(code=1)["a"]["failure"]["line"] == 4


def test_output_is_cut_at_its_limit(project):
    project.write("a.spec.luau", '$HEAD it("a", function() for _ = 1, 1e4 do print(string.rep("x", 1e3)) end end)')
    output = project.verdicts()["a"]["output"]
    assert output.endswith("[output cut at 1 MiB]\n") and len(output) < 1.1e6


def test_junit_keeps_users_text_as_text(project):
    project.write(
        "bag.spec.luau",
        MIXED + r'it("<a b=\"&\">\n]]>\27\255", function() print("</system-out>\0") error("]]><x>") end)',
    )
    done = project.run("--reporter", "junit", "--output", "out/report.xml", code=1)
    assert done.stdout == "" and "Tests: 2 failed" in done.stderr
    subprocess.run(["xmllint", "--noout", project.root / "out/report.xml"], check=True)
    root = ElementTree.parse(project.root / "out/report.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "skipped", "errors")] == ["4", "2", "1", "0"]
    cases = root.findall("testsuite/testcase")
    assert (cases[1].get("classname"), cases[2].find("skipped").get("message")) == ("bag.spec.luau › bag", "not yet")
    assert "still open" in cases[1].findtext("failure")
    assert cases[3].get("name") == '<a b="&">\n]]>\ufffd\ufffd'


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [("a.spec.luau", '$HEAD it.only("a", function() end)', 1), ("mohs.toml", "= broken", 2), ("empty.txt", "", 2)],
)
def test_every_reporter_agrees_with_the_exit_code(project, name, text, code):
    project.write(name, text)
    root = ElementTree.fromstring(project.run("--reporter", "junit", code=code).stdout)
    assert root.get("failures" if code == 1 else "errors") == "1"
    assert project.events(code=code)[-1]["exitCode"] == code


def test_a_report_that_cannot_be_written_is_no_success(project):
    project.write("a.spec.luau", '$HEAD it("a", function() end)')
    reader, writer = os.pipe()
    os.close(reader)
    assert "cannot write the report" in project.run("--json", stdout=writer, code=2).stderr
    os.close(writer)


def test_list_runs_nothing(project):
    project.write("bag.spec.luau", MIXED)
    listed = "bag.spec.luau:3  bag opens\nbag.spec.luau:4  bag counts\nbag.spec.luau:9  bag later (skipped)\n"
    assert project.run("list").stdout == listed
    assert [(event["name"], event["line"]) for event in project.events("list", "-t", "opens")] == [("opens", 3)]
    project.write("broken.spec.luau", "local = 1")
    assert "broken.spec.luau  cannot be loaded" in project.run("list", code=1).stdout


def test_a_terminal_shows_progress_and_ctrl_c_reports_what_finished(project):
    project.write("a.spec.luau", '$HEAD it("quick", function() print("\\27[2J") end)')
    project.write(
        "b.spec.luau", '$HEAD it("done", function() end) it("endless", function() while true do pcall(print) end end)'
    )
    project.write("c.spec.luau", '$HEAD it("never", function() end)')
    with Terminal(project, "--workers", "1", "--timeout-ms", "600000", "--verbose") as terminal:
        terminal.wait_for("✓ a.spec.luau", "\\x1B[2J", "Running 1/3 files, 1 passed")
        assert terminal.screen.buffer[0][0].fg == "green"
        terminal.type("\x03")
        assert terminal.exit_code() == 2
        terminal.wait_for("interrupted", "1 file did not run")
        assert "Running" not in terminal.text and "never" not in terminal.text
