"""Model and place files that Lune and Rojo write."""

import json
import subprocess

import pytest
from conftest import BINARY
from models.compare import HERE, compare

# Lune gives these a value that no file holds.
UNREAD = {"AssemblyRootPart", "InputSink"}


def write_with_lune(file, seed):
    file.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["lune", "run", HERE / "write.luau", str(seed), file], check=True, capture_output=True)


@pytest.mark.parametrize("ending", ["rbxm", "rbxmx", "rbxl", "rbxlx"])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_tree_is_what_lune_reads(tmp_path, seed, ending):
    file = tmp_path / f"tree.{ending}"
    write_with_lune(file, seed)
    result = compare(BINARY, file)
    assert result.differences == []
    assert result.instances > 60 and result.equal > 1000
    assert {name.split(".")[1] for name in result.unread} <= UNREAD


GAME = """$HEAD
it("boots", function()
	local server = require("@mohs/sim").universe():server()
	local storage = server:GetService("ReplicatedStorage")
	expect(server:require(storage.Shop).price).toBe(7)
	expect(storage.Pointer.Value).toBe(server:GetService("Workspace").Spawn)
	expect(storage.Pointer.Value.Size.Y).toBe(3)
end)
it("fails", function()
	require(game.ReplicatedStorage.Shop).sell()
end)
"""


@pytest.mark.parametrize("file", ["game.rbxl", "game.rbxlx"])
def test_a_place_that_rojo_built_needs_no_project(project, tmp_path_factory, file):
    source = type(project)(tmp_path_factory.mktemp("source"))
    source.write(
        "Shop/init.luau", "return {\n\tprice = require('@self/Prices').sword,\n\tsell = require(script.Till),\n}"
    )
    source.write("Shop/Prices.luau", "return { sword = 7 }")
    source.write("Shop/Till.luau", "return function()\n\n\terror('no change')\nend")
    tree = {
        "$className": "DataModel",
        "ReplicatedStorage": {
            "Shop": {"$path": "Shop"},
            "Pointer": {"$className": "ObjectValue", "$attributes": {"Rojo_Target_Value": "spawn"}},
        },
        "Workspace": {"Spawn": {"$className": "Part", "$id": "spawn", "$properties": {"Size": [1, 3, 5]}}},
    }
    source.write("default.project.json", json.dumps({"name": "game", "tree": tree}))
    subprocess.run(["rojo", "build", "-o", project.root / file], cwd=source.root, check=True, capture_output=True)
    project.write("mohs.toml", f'[place]\nfile = "{file}"')
    project.write("tests/a.spec.luau", GAME)

    verdicts = project.verdicts(code=1)
    assert verdicts["boots"]["kind"] == "test_pass", verdicts["boots"]
    assert f"{file}/ReplicatedStorage/Shop/Till:3: no change" in json.dumps(verdicts["fails"])


def test_a_changed_model_selects_the_specs(project):
    write_with_lune(project.root / "map/Tree.rbxm", 1)
    tree = {"$className": "DataModel", "Workspace": {"$path": "map"}}
    project.write("default.project.json", json.dumps({"name": "game", "tree": tree}))
    project.write("a.spec.luau", '$HEAD it("a", function() require("@mohs/sim").universe():server() end)')
    project.commit()
    assert project.verdicts("--changed", "HEAD") == {}
    write_with_lune(project.root / "map/Tree.rbxm", 2)
    assert list(project.verdicts("--changed", "HEAD")) == ["a"]
