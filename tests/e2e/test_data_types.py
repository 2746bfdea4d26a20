"""Operations on Roblox's data types, drawn from a seed, give in Mohs what they give in Lune."""

import math
import subprocess
from pathlib import Path

import pytest

OPERATIONS = Path(__file__).with_name("lune_types.luau")

# Where Lune departs from Roblox's reference, and what the reference says. tests/engine/ pins each of these.
SETTLED = {
    "Vector2int16/ Vector2int16": "a quotient is rounded down, not toward zero",
    "Vector3int16/ Vector3int16": "a quotient is rounded down, not toward zero",
    "CFrame.new Vector3 Vector3": "LookVector points at the target",
    "CFrame.lookAt Vector3 Vector3": "LookVector points at the target",
    "CFrame.lookAt Vector3 Vector3 Vector3": "LookVector points at the target",
    "CFrame.new number number number number number number number": "the quaternion is normalized",
    "Color3:ToHex": "the digits are in lower case",
    "BrickColor.new unusedBrickNumber": "an unknown number gives Medium stone grey",
    "BrickColor.new word": "an unknown name gives Medium stone grey",
    "BrickColor.new Color3": "the closest colour is the one with the least sum of differences",
    "BrickColor.palette paletteIndex": "the palette has the documented order, from zero",
    "NumberRange.new resolution fraction": "the minimum must not be above the maximum",
    "PhysicalProperties.new roundedMaterial": "these densities have three decimals",
}


def are_alike(ours, theirs):
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=1e-4, abs_tol=1e-4)
    except ValueError:
        return ours == theirs


def differences(our_lines, their_lines):
    """The first pair of lines that differ, for each operation that has one."""
    found = {}
    for ours, theirs in zip(our_lines, their_lines, strict=True):
        words = ours.split(), theirs.split()
        if len(words[0]) != len(words[1]) or not all(map(are_alike, *words)):
            found.setdefault(ours.partition(" | ")[0], (ours, theirs))
    return found


@pytest.mark.parametrize("seed", [1, 20260104, 987654321])
def test_operations_agree_with_lune(project, seed):
    project.write("operations.luau", OPERATIONS.read_text(encoding="utf-8"))
    project.write("lune.luau", f'print(table.concat(require("./operations")(require("@lune/roblox"), {seed}), "\\n"))')
    lune = subprocess.run(["lune", "run", "lune.luau"], cwd=project.root, capture_output=True, text=True, check=True)

    project.write(
        "types.spec.luau",
        f"""$HEAD
        local globals = setmetatable({{}}, {{ __index = getfenv() }})
        for index, line in require("./operations")(globals, {seed}) do
            it(`{{index}} {{line}}`, function() end)
        end
        """,
    )
    numbered = sorted((name.split(" ", 1) for name in project.verdicts("--simulate")), key=lambda pair: int(pair[0]))

    found = differences([line for _, line in numbered], lune.stdout.splitlines())
    assert {operation: pair for operation, pair in found.items() if operation not in SETTLED} == {}
