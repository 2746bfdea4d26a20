import re

import pytest

pytestmark = pytest.mark.threads


def test_a_shuffle_repeats_from_its_printed_seed(project):
    project.write(
        "a.spec.luau",
        "$HEAD for d = 1, 4 do describe(`d{d}`, function() for t = 1, 5 do it(`{d}.{t}`, print) end end) end",
    )
    events = project.events("--shuffle")
    order = [event["name"] for event in events if event["kind"] == "test_pass"]
    seed = re.search(r"--shuffle --seed (\d+)", events[-2]["message"])[1]
    assert order != sorted(order) == list(project.verdicts())
    assert list(project.verdicts("--shuffle", "--seed", seed)) == order
    assert list(project.verdicts("--shuffle", "--seed", seed, "-t", "d2")) == [name for name in order if name[0] == "2"]


def test_files_that_share_a_vm_are_shuffled_too(project):
    for name in "abcdefghij":
        project.write(f"{name}.spec.luau", f'$HEAD it("{name}", print)')
    assert "".join(project.verdicts("--shuffle", "--seed", "1", "--isolation", "run")) != "abcdefghij"


def test_repeat_finds_a_flaky_test_and_explains_it_once(project):
    project.write("count.luau", "return { n = 0 }")
    project.write(
        "a.spec.luau",
        '$HEAD it("coin", function() assert(math.random(2) == 1, "tails") end) it("fresh", function() local c = require("./count") c.n += 1 expect(c.n).toBe(1) end)',
    )
    report = project.run("--repeat", "100", code=1).stdout
    assert re.findall(r"Flaky: (.*) failed \d+ of 100 runs", report) == ["a.spec.luau › coin"]
    assert report.count(": tails") == 1 and "200 total" in report
