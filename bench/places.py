#!/usr/bin/env python3
"""Time reading a place, beside Lune's `deserializePlace`. Usage: places.py MOHS [--instances N] [--runs N]

Lune writes a place of models, parts, labels and scripts. Each reader is timed as a whole process, less the same process
when it does not come to the place. The two take turns, so that a noisy machine slows both alike.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

WRITE = """
local fs, process, roblox = require("@lune/fs"), require("@lune/process"), require("@lune/roblox")
local random = math.random
math.randomseed(1)
local game = roblox.Instance.new("DataModel")
local function add(className, name, parent)
	local instance = roblox.Instance.new(className)
	for property, value in roblox.getReflectionDatabase():GetClass(className).DefaultProperties do
		-- Studio saves every property.
		pcall(function() instance[property] = value end)
	end
	instance.Name, instance.Parent = name, parent
	return instance
end
for index = 1, tonumber(process.args[1]) // 20 do
	local model = add("Model", `House{index}`, game:GetService("Workspace"))
	model:SetAttribute("Price", random(1000))
	model:AddTag("House")
	for number = 1, 17 do
		local part = add("Part", `Wall{number}`, model)
		part.Anchored = true
		part.Size = roblox.Vector3.new(random(20), random(20), random())
		local place = roblox.CFrame.new(random() * 999, random(99), random() * 999)
		part.CFrame = place * roblox.CFrame.Angles(0, random(), 0)
		part.Color = roblox.Color3.new(random(), random(), random())
	end
	add("TextLabel", "Sign", model).Text = `House {index}`
	add("ModuleScript", "Door", model).Source = string.rep(`-- the door of house {index}\\n`, 40) .. "return 1"
end
fs.writeFile(process.args[2], roblox.serializePlace(game, string.sub(process.args[2], -1) == "x"))
"""

# What each does once it has `game`.
JOBS = {
    "nothing": "",
    "Read": "assert(game.Workspace.House1.Wall1.Anchored)",
    "Read, and get each part's `CFrame`": """
        local parts = 0
        for _, each in game:GetDescendants() do
            parts += if each.ClassName == "Part" and each.CFrame.Y > 0 then 1 else 0
        end
        assert(parts == PARTS)""",
}
LUNE = 'local roblox, fs = require("@lune/roblox"), require("@lune/fs") roblox.getReflectionDatabase() '
LUNE_READ = 'local game = roblox.deserializePlace(fs.readFile("FILE")) '


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Milliseconds on the wall, and of the processor."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return (time.perf_counter() - started) * 1000, (usage.ru_utime + usage.ru_stime) * 1000


def measure(mohs: str, folder: Path, file: str, instances: int, runs: int) -> None:
    (folder / "write.luau").write_text(WRITE)
    subprocess.run(["lune", "run", "write.luau", str(instances), file], cwd=folder, check=True)
    (folder / "mohs.toml").write_text(f'[settings]\nglobals = "simulated"\n[place]\nfile = "{file}"\n')

    samples: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for _ in range(runs):
        for job, template in JOBS.items():
            code = template.replace("PARTS", str(instances // 20 * 17))
            (folder / "a.spec.luau").write_text(f'require("@mohs").it("reads", function() {code} end)')
            (folder / "read.luau").write_text(LUNE + (LUNE_READ.replace("FILE", file) if code else "") + code)
            samples[job, "Mohs"].append(timed([mohs, "--timeout-ms", "600000"], folder))
            samples[job, "Lune"].append(timed(["lune", "run", "read.luau"], folder))

    def cost(job: str, reader: str, clock: int) -> float:
        whole, idle = (statistics.median(each[clock] for each in samples[name, reader]) for name in (job, "nothing"))
        return whole - idle

    for job in list(JOBS)[1:]:
        cells = [f"`{file}`, {(folder / file).stat().st_size / 2**20:.1f} MB", job]
        for clock in (0, 1):
            ours, theirs = cost(job, "Mohs", clock), cost(job, "Lune", clock)
            cells.append(f"{ours:,.0f} against {theirs:,.0f} ms ({theirs / ours:.1f}×)")
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mohs", type=os.path.abspath)
    parser.add_argument("--instances", type=int, default=20000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    print("| Place | Job | Mohs against Lune | In processor time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for file in ("game.rbxl", "game.rbxlx"):
            measure(arguments.mohs, Path(folder), file, arguments.instances, arguments.runs)


if __name__ == "__main__":
    main()
