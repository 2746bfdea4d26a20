"""On generated projects and edits, `--changed` must run every test whose verdict a plain run shows to have changed."""

import random

import pytest

MODULES = 6
PLACE = '{"name": "g", "tree": {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"}}}'

# Each gives the value of the module NAME, or shows whether it exists.
WAYS = [
    'require("./lib/NAME")',
    'require("@lib/NAME")',
    'require("@game/ReplicatedStorage/lib/NAME")',
    "require(script.Parent.lib.NAME)",
    'require(game:GetService("ReplicatedStorage"):WaitForChild("lib").NAME)',
    'require("./lib/" .. "NAME")',
    'select(2, pcall(require, "./lib/NAME"))',
    'M.requireActual("./lib/NAME")',
    "M.requireActual(script.Parent.lib.NAME)",
    'M["requireActual"]("./lib/NAME")',
    '(function() local load = M.requireActual return load("./lib/NAME") end)()',
    '(function() local path = "./lib/NAME" return M.requireActual(path) end)()',
    'M.mock("./lib/NAME", print)',
    "M.mock(script.Parent.lib.NAME, print)",
    '(function() local mock = M.mock mock("./lib/NAME", print) end)()',
    "(function() local kept = script.Parent.lib.NAME end)()",
    'script.Parent.lib:FindFirstChild("NAME") ~= nil',
    "#script.Parent.lib:GetChildren()",
    "#game:GetDescendants()",
    '#game:FindFirstChildOfClass("ReplicatedStorage").lib:GetChildren()',
    "(function(folder) return #folder:GetDescendants() end)(script.Parent.lib)",
    'require("@mohs/sim").universe():server():require("./lib/NAME")',
]


def write_module(project, chance, number):
    """It may build on a later one. Its form is a file, a folder or data."""
    remove_module(project, number)
    value = chance.randrange(1000)
    form = chance.choice([".luau", ".luau", "/init.luau", ".json"])
    later = f" + require(script.Parent.m{chance.randint(number + 1, MODULES)})" if chance.random() < 0.3 else ""
    project.write(f"src/lib/m{number}{form}", str(value) if form == ".json" else f"return {value}{later}")


def remove_module(project, number):
    for form in (".luau", "/init.luau", ".json"):
        (project.root / f"src/lib/m{number}{form}").unlink(missing_ok=True)
    if (folder := project.root / f"src/lib/m{number}").exists():
        folder.rmdir()


def observed(project, *args):
    return {name: event["output"] for name, event in project.verdicts(*args).items()}


@pytest.mark.parametrize("seed", range(4))
def test_changed_runs_all_that_an_edit_alters(project, seed):
    chance = random.Random(seed)
    project.write("default.project.json", PLACE)
    project.write(".luaurc", '{"aliases": {"lib": "./src/lib"}}')
    project.write(f"src/lib/m{MODULES}.luau", "return 0")
    for number in range(MODULES):
        write_module(project, chance, number)
    for number, way in enumerate(WAYS * 2):
        code = f'local M = require("@mohs").modules return function() return {way} end'
        code = code.replace("NAME", f"m{chance.randrange(MODULES)}")
        project.write(f"src/helper{number}.luau", code)
        look = f'require("./helper{number}")' if chance.random() < 0.5 else f"(function() {code} end)()"
        body = f"local ran, value = pcall({look}) print(ran, ran and tostring(value))"
        project.write(f"src/s{number}.spec.luau", f'$HEAD it("{number}", function() {body} end)')
    project.write("src/apart.spec.luau", '$HEAD it("apart", function() print(game:GetService("RunService")) end)')
    project.commit()

    altered_in_all = 0
    before = observed(project)
    for step in range(8):
        if chance.random() < 0.25:
            remove_module(project, chance.randrange(MODULES))
        elif chance.random() < 0.25:
            project.write(f"src/lib/new{step}{chance.choice(['.luau', '.csv', '/x.json'])}", "1")
        else:
            write_module(project, chance, chance.randrange(MODULES))
        after = observed(project)
        altered = {name for name in after if after[name] != before[name]}
        selected = observed(project, "--changed", "HEAD")
        assert [WAYS[int(name) % len(WAYS)] for name in altered - set(selected)] == []
        assert "apart" not in selected
        altered_in_all += len(altered)
        project.git("add", "--all")
        project.git("commit", "--allow-empty", "--message=edit")
        before = after
    assert altered_in_all > 20
