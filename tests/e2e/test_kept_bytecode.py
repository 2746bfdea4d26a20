"""A large module's bytecode is kept between runs, and that never changes a result."""

import os

PADDING = "\n--" + "x" * 40000


def kept(project):
    return list((project.root / ".mohs/bytecode").iterdir())


def test_edit_that_keeps_the_size_and_date_is_seen(project):
    module = project.write("m.luau", "return 1" + PADDING)
    project.write("a.spec.luau", '$HEAD it("a", function() expect(require("./m")).toBe(1) end)')
    project.run()
    (file,) = kept(project)
    inode, before = file.stat().st_ino, module.stat()
    project.run()
    assert file.stat().st_ino == inode

    project.write("m.luau", "return 2" + PADDING)
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    project.run(code=1)


def test_damaged_file_is_not_believed(project):
    project.write("a.spec.luau", '$HEAD it("first", function() end)' + PADDING)
    project.run()
    (file,) = kept(project)
    for damaged in (file.read_bytes().replace(b"first", b"other"), file.read_bytes()[:30], b""):
        file.write_bytes(damaged)
        assert list(project.verdicts()) == ["first"]


def test_what_the_source_says_is_kept_with_it(project):
    project.write("wally.toml", "")
    project.write("clock.luau", "return function() return os.clock() end")
    project.write(
        "a.spec.luau",
        '$HEAD local clock = require(script.Parent.clock) it("a", function() os.clock = function() return 7 end expect(clock()).toBe(7) end)'
        + PADDING,
    )
    for _ in range(2):
        project.run()
        assert "clock.luau" in project.run("--coverage").stdout
    assert len(kept(project)) == 1
