#!/usr/bin/env python3
"""Compare what Mohs and Lune read from model and place files. Usage: compare.py MOHS FILE_OR_FOLDER...

It prints each difference, and exits 1 if there is one. It also counts what needs the engine in Mohs.
"""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
ENDINGS = (".rbxm", ".rbxmx", ".rbxl", ".rbxlx")
UNREADABLE = "unreadable"
CLOCKS = {"DistributedGameTime"}
# One test for each piece, since a test's output is bounded.
SPEC = """
local T = require("@mohs")
local properties = game:GetService("HttpService"):JSONDecode(require("./properties"))
local lines = {}
T.it("reads", function()
	lines = require("./describe")(game:GetChildren(), function(className)
		return properties[className] or {}
	end)
end)
for first = 1, COUNT + 1000, 100 do
	T.it(`prints {first}`, function()
		print(table.concat(lines, "\\n", first, math.min(first + 99, #lines)))
	end)
end
"""

Values = dict[tuple[str, str], str]


@dataclass
class Comparison:
    instances: int = 0
    equal: int = 0
    differences: list[str] = field(default_factory=list)
    # `Class.Property`, where Lune has a value and Mohs needs the engine.
    unread: Counter[str] = field(default_factory=Counter)


def values_of(lines: list[str]) -> Values:
    return {(path, key): value for path, key, value in (line.split("\t") for line in lines if line)}


def read_with_mohs(mohs: str, file: Path, properties: object, count: int) -> Values:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(file, folder / f"game{file.suffix}")
        shutil.copy(HERE / "describe.luau", folder)
        (folder / "mohs.toml").write_text(f'[settings]\nglobals = "simulated"\n[place]\nfile = "game{file.suffix}"\n')
        (folder / "properties.luau").write_text(f"return [==[{json.dumps(properties)}]==]")
        (folder / "a.spec.luau").write_text(SPEC.replace("COUNT", str(count)))
        done = subprocess.run([mohs, "--json"], cwd=folder, capture_output=True, encoding="utf-8")
    events = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    values = values_of("".join(event.get("output", "") for event in events).split("\n"))
    if not values:
        raise RuntimeError(f"Mohs read nothing from {file}: {done.stdout[:2000]}{done.stderr}")
    return values


def is_same_word(first: str, second: str) -> bool:
    """Lune widens a float through its decimal digits, so numbers agree to a float's precision."""
    try:
        return first == second or math.isclose(float(first), float(second), rel_tol=2**-23)
    except ValueError:
        return False


def is_same(first: str, second: str) -> bool:
    words, others = first.split(" "), second.split(" ")
    return len(words) == len(others) and all(map(is_same_word, words, others))


def is_from_engine(path: str) -> bool:
    """A simulated game has some services, and these children of them, whatever its file holds."""
    return path.count("/") == 1 or (path.count("/") == 2 and path.startswith(("/Workspace#1/", "/StarterPlayer#1/")))


def compare(mohs: str, file: Path) -> Comparison:
    done = subprocess.run(["lune", "run", HERE / "read.luau", file], capture_output=True, encoding="utf-8", check=True)
    read = json.loads(done.stdout)
    theirs = values_of(read["lines"])
    ours = read_with_mohs(mohs, file, read["properties"], len(theirs))

    their_paths = [path for path, key in theirs if key == "ClassName"]
    added = {path for path, _ in ours if (path, "ClassName") not in theirs and is_from_engine(path)}
    result = Comparison(instances=len(their_paths))
    if [path for path, key in ours if key == "ClassName" and path not in added] != their_paths:
        result.differences.append("the trees differ")
    for path, key in theirs | ours:
        their, our = theirs.get((path, key), "missing"), ours.get((path, key), "missing")
        if their == UNREADABLE or path in added or key in CLOCKS:
            continue
        name = f"{theirs.get((path, 'ClassName'), '').strip(chr(34))}.{key}"
        if our == UNREADABLE:
            result.unread[name] += 1
        elif is_same(their, our):
            result.equal += 1
        else:
            result.differences.append(f"{name} of {path}: Lune has {their[:200]}, and Mohs {our[:200]}")
    return result


def main() -> int:
    mohs, *given = (Path(argument).resolve() for argument in sys.argv[1:])
    files = sorted(file for path in given for file in (path, *path.rglob("*")) if file.suffix in ENDINGS)
    total = Comparison()
    for file in files:
        try:
            result = compare(str(mohs), file)
        except subprocess.CalledProcessError:
            print(f"{file}: Lune cannot read it")
            continue
        total.instances += result.instances
        total.equal += result.equal
        total.unread += result.unread
        total.differences += [f"{file}: {difference}" for difference in result.differences]
    print(*total.differences, sep="\n")
    print(f"{len(files)} files, {total.instances} instances, {total.equal} equal, {len(total.differences)} different")
    print(f"{total.unread.total()} need the engine:", ", ".join(sorted(total.unread)))
    return 1 if total.differences else 0


if __name__ == "__main__":
    sys.exit(main())
