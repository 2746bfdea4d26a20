import pytest

EVERYTHING = {"alias", "computed", "folder", "link", "plain", "snap"}


@pytest.fixture
def repository(project):
    def spec(name, body):
        project.write(f"{name}.spec.luau", f'$HEAD it("{name}", function() {body} end)')

    for module in ("lib/leaf", "near", "pkg/near", "real/target", "other"):
        project.write(f"{module}.luau", "return 1")
    project.write("pkg/init.luau", 'return require("./near")')
    project.write("middle.luau", 'return require("@lib/leaf")')
    project.write(".luaurc", '{ "aliases": { "lib": "./lib" } }')
    project.write("README.md", "")
    (project.root / "linked").symlink_to("real")
    spec("alias", 'require("./middle")')
    spec("folder", 'require("./pkg")')
    spec("link", 'require("./linked/target")')
    spec("computed", 'require("./" .. "other")')
    spec("snap", "expect(1).toMatchSnapshot()")
    spec("plain", '-- require("./middle")\n')
    project.run()
    project.commit()
    return project


def selected(project, reference="HEAD", **options):
    return set(project.verdicts("--changed", reference, **options))


@pytest.mark.parametrize(
    ("file", "text", "wanted"),
    [
        ("lib/leaf.luau", "return 2", {"alias", "computed"}),
        ("real/target.luau", "return 2", {"link", "computed"}),
        ("new ż.spec.luau", '$HEAD it("new", print)', {"new", "computed"}),
        ("__snapshots__/snap.spec.luau.snap", "lest snapshot v1\n", {"snap"}),
        ("README.md", "words", set()),
        ("lib/.luaurc", "{}", EVERYTHING),
        ("mohs.toml", "", EVERYTHING),
        ("default.project.json", '{ "name": "x", "tree": { "$path": "lib" } }', EVERYTHING),
    ],
)
def test_what_a_change_selects(repository, file, text, wanted):
    repository.write(file, text)
    assert selected(repository) == wanted


def test_a_require_that_now_finds_something_else(repository):
    (repository.root / "near.luau").unlink()
    assert selected(repository) == {"folder", "computed"}
    repository.commit()
    repository.write("middle/init.luau", "return 1")
    assert selected(repository, code=1) == {"alias", "computed"}


def test_a_rename_selects_those_who_used_the_old_name(repository):
    repository.git("mv", "lib/leaf.luau", "lib/twig.luau")
    assert "alias" in selected(repository, code=1)


def test_an_ignored_module_may_be_built_from_anything(repository):
    repository.write(".gitignore", "lib/")
    repository.git("rm", "-r", "--cached", "lib")
    repository.commit()
    assert selected(repository) == set()
    repository.write("leaf.ts", "export = 2")
    assert selected(repository) == {"alias"}


def test_changes_count_from_the_merge_base(repository):
    repository.git("branch", "feature")
    repository.write("lib/leaf.luau", "return 2")
    repository.commit()
    repository.git("switch", "feature")
    repository.write("near.luau", "return 2")
    repository.commit()
    assert selected(repository, "main") == {"folder", "computed"}


def test_a_project_below_the_repositorys_top(project):
    project.write("shared.luau", "return 1")
    project.write("game/mohs.toml", "")
    project.write("game/a.spec.luau", '$HEAD it("a", function() require("../shared") end)')
    project.commit()
    project.write("shared.luau", "return 2")
    assert list(project.verdicts("--config", "game/mohs.toml", "--changed", "HEAD")) == ["a"]


def test_a_bad_reference_is_no_success(repository):
    assert "--output=x" in repository.run("--changed=--output=x", code=2).stderr


def test_what_a_jest_config_requires_selects_everything(project):
    project.write("jest.config.lua", 'return { testMatch = require("./patterns") }')
    project.write("patterns.lua", 'return { "**/*.spec" }')
    project.write("other.lua", "return 1")
    project.write("a.spec.lua", '$HEAD it("a", print)')
    project.write("b.check.lua", '$HEAD it("b", print)')
    project.commit()
    project.write("other.lua", "return 2")
    assert selected(project) == set()
    project.write("patterns.lua", 'return { "**/*.spec", "**/*.check" }')
    assert selected(project) == {"a", "b"}


def test_a_jest_snapshot_that_is_gone_selects_its_spec(project):
    project.write("a.spec.lua", '$HEAD it("a", print)')
    stored = project.write("__snapshots__/a.spec.snap.lua", "return {}")
    project.commit()
    stored.unlink()
    assert selected(project) == {"a"}


def test_specs_that_share_a_vm_run_together(repository):
    repository.write("lib/leaf.luau", "return 2")
    assert set(repository.verdicts("--changed", "HEAD", "--isolation", "run")) == EVERYTHING
