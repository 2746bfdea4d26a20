"""Our tree against the real Rojo's, on generated projects."""

import json
import random
import subprocess

import pytest

DUMP = """$HEAD
it("tree", function()
	for _, instance in game:GetDescendants() do
		print(`{instance:GetFullName()} {instance.ClassName}`)
	end
end)
"""
FILES = {
    ".luau": "return 1", ".lua": "return 1", ".spec.lua": "return 1", ".server.luau": "", ".client.lua": "", ".plugin.lua": "",
    ".json": "{}", ".jsonc": "{} // note", ".toml": "a = 1", ".yml": "a: 1", ".txt": "", ".md": "", ".cfg": "return 1",
    ".csv": "Key,Source\n", ".meta.json": "{}",
    ".model.json": '{ "className": "Folder", "children": [{ "name": "Inner", "className": "IntValue" }] }',
}  # fmt: skip
INITS = {
    "init.luau": "", "init.lua": "", "init.server.lua": "", "init.client.luau": "", "init.spec.lua": "", "other.lua": "",
}  # fmt: skip


def rules(rng):
    chosen = {
        "globIgnorePaths": rng.sample(["**/*.spec.lua", "**/n1", "*/n2*", "src/*.txt", "!**/n1"], rng.randrange(3))
    }
    if rng.random() < 0.4:
        chosen["syncRules"] = [
            {"pattern": "*.cfg", "use": "moduleScript", "exclude": "**/n0.cfg"},
            {"pattern": "*.toml", "use": "ignore"},
        ]
    return chosen | {"emitLegacyScripts": rng.random() < 0.7}


def grow(project, rng, folder, depth):
    if rng.random() < 0.2:
        project.write(f"{folder}/init.meta.json", '{ "className": "Configuration" }')
    else:
        for name in rng.sample(sorted(INITS), rng.randint(1, 2)):
            project.write(f"{folder}/{name}", INITS[name])

    for number in range(rng.randrange(1, 7)):
        path, kind = f"{folder}/n{number}", rng.random()
        if depth == 0 or kind < 0.6:
            ending = rng.choice(sorted(FILES))
            project.write(path + ending, FILES[ending])
        elif kind < 0.85:
            grow(project, rng, path, depth - 1)
        else:
            named = {"name": f"named{number}"} if rng.random() < 0.5 else {}
            project.write(f"{path}/default.project.json", json.dumps(named | rules(rng) | {"tree": {"$path": "src"}}))
            grow(project, rng, f"{path}/src", depth - 1)


def flatten(node, prefix=""):
    for child in node.get("children", []):
        yield f"{prefix}{child['name']} {child['className']}"
        yield from flatten(child, f"{prefix}{child['name']}.")


@pytest.mark.parametrize("seed", range(25))
def test_the_tree_is_rojos(project, seed):
    rng = random.Random(seed)
    for folder in ("src", "lib"):
        grow(project, rng, folder, 3)
    project.write("one.lua", "return 1")
    tree = {
        "$className": "DataModel",
        "ReplicatedStorage": {
            "Shared": {"$path": "src", "Added": {"$path": "one.lua"}},
            "Absent": {"$path": {"optional": "nowhere"}, "Lost": {"$className": "Folder"}},
            "Kept": {"$className": "Folder", "$path": {"optional": "nowhere"}},
        },
        "StarterPlayer": {"StarterPlayerScripts": {"Client": {"$path": "lib"}}},
    }
    project.write("default.project.json", json.dumps({"name": "game", "tree": tree} | rules(rng)))
    project.write("dump.spec.luau", DUMP)

    rojo = subprocess.run(
        ["rojo", "sourcemap", "--include-non-scripts"], cwd=project.root, capture_output=True, text=True
    )
    assert rojo.returncode == 0, rojo.stderr
    ours = project.verdicts("dump.spec.luau")["tree"]["output"].splitlines()
    ours.remove("Workspace Workspace")  # The global `workspace` is always there.
    assert sorted(ours) == sorted(flatten(json.loads(rojo.stdout)))


def test_a_project_that_leads_back_to_itself_is_refused(project):
    project.write("default.project.json", '{ "name": "loop", "tree": { "$path": "." } }')
    project.write("a.spec.luau", DUMP)
    assert "default.project.json leads back to itself" in project.run(code=2).stderr
