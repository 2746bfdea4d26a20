import pytest

SNAP = "__snapshots__/a.spec.luau.snap"


def spec(project, *bodies):
    project.write(
        "a.spec.luau", "$HEAD\n" + "\n".join(f'it("t{n}", function() {body} end)' for n, body in enumerate(bodies))
    )


def test_keys_count_across_hints_and_hooks(project):
    project.write(
        "a.spec.luau",
        r"""$HEAD
describe("bag", function()
	T.afterEach(function() expect(nil).toMatchSnapshot() end)
	it("lists", function()
		expect(vector.create(1, 2.5, 3)).toMatchSnapshot()
		expect("top\nbottom").toMatchSnapshot("h")
	end)
end)""",
    )
    project.run()
    stored = (
        'lest snapshot v1\n\nbag > lists 1 1\n1, 2.5, 3\n\nbag > lists 3 1\nnil\n\nbag > lists h 2\n"top\\\nbottom"\n'
    )
    assert (project.root / SNAP).read_bytes() == stored.encode()


def test_a_mismatch_is_a_structural_diff(project):
    spec(project, "expect({ a = { 1, 2 }, b = true }).toMatchSnapshot()")
    project.run()
    spec(project, "expect({ a = { 1, 3 }, b = true }).toMatchSnapshot()")
    assert "    -     2,\n    +     3,\n" in project.run(code=1).stdout
    failure = project.verdicts(code=1)["t0"]["failure"]
    assert (failure["type"], failure["line"], failure["mismatches"][0]["key"]) == ("snapshot", 2, "t0 1")
    assert "-     2,\n+     3," in failure["mismatches"][0]["detail"]


def test_a_matching_run_leaves_a_crlf_file_alone(project):
    spec(project, r'expect("a\nb\r").toMatchSnapshot()')
    project.run()
    converted = b"\xef\xbb\xbf" + (project.root / SNAP).read_bytes().replace(b"\n", b"\r\n")
    (project.root / SNAP).write_bytes(converted)
    project.run("-u")
    assert (project.root / SNAP).read_bytes() == converted


def test_obsolete_keys_and_files_are_reported_then_removed(project):
    spec(project, "expect(1).toMatchSnapshot()", "expect(2).toMatchSnapshot()")
    gone = project.write("b.spec.luau", '$HEAD it("b", function() expect(3).toMatchSnapshot() end)')
    project.run()
    spec(project, "expect(1).toMatchSnapshot()")
    gone.unlink()

    project.run("-u", "-t", "t0")
    report = project.run().stdout
    assert '1 obsolete snapshot, which -u removes: "t1 1"' in report and "b.spec.luau.snap is obsolete" in report
    assert "Snapshots: 2 removed, 1 passed" in project.run("-u").stdout
    assert [file.read_text() for file in (project.root / "__snapshots__").iterdir()] == [
        "lest snapshot v1\n\nt0 1 1\n1\n"
    ]


@pytest.mark.parametrize("change", ["error('while loading')", "it.only('x', print)", "T.beforeAll(error)"])
def test_updating_keeps_what_did_not_run(project, change):
    spec(project, "expect(1).toMatchSnapshot()")
    project.run()
    stored = (project.root / SNAP).read_text()
    project.write("a.spec.luau", (project.root / "a.spec.luau").read_text() + "\n" + change)
    project.run("-u", code=1)
    assert (project.root / SNAP).read_text() == stored


def test_a_damaged_file_is_named_and_left(project):
    spec(project, "expect(1).toMatchSnapshot()")
    damaged = project.write(SNAP, "lest snapshot v1\n\n<<<<<<< HEAD\n")
    assert f"{SNAP}:3" in project.run("-u", code=2).stderr
    assert damaged.read_text() == "lest snapshot v1\n\n<<<<<<< HEAD\n"


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("expect(1).toMatchSnapshot('h') expect(1).toMatchSnapshot('h')", "taken twice"),
        (r"expect('\255').toMatchSnapshot()", "not UTF-8"),
        ("expect(1).never.toMatchSnapshot()", "cannot be negated"),
        ("expect({ [{}] = 1 }).toMatchSnapshot()", "keys must be"),
        ("expect(math.random()).toMatchSnapshot()", "differs between runs"),
    ],
)
def test_what_cannot_be_stored_fails_even_when_updating(project, body, says):
    spec(project, body)
    assert says in project.run("-u", "--repeat", "2", code=1).stdout


def test_a_snapshot_that_cannot_be_written_is_no_success(project):
    spec(project, "expect(1).toMatchSnapshot()")
    project.write("__snapshots__", "a file where the folder should be")
    assert "cannot write" in project.run(code=2).stderr
