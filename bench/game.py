#!/usr/bin/env python3
"""Time booting and playing a generated game of 200 modules and 20,000 instances.

Usage: game.py MOHS [--runs N] [--scale N]

Each figure is the least of the runs, and is the time of the test itself, as the report gives it.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

PLAYED_SECONDS = 600
PLAYERS = 10

MODULE = "local M = {}\n" + "".join(f"function M.f{n}(x) return x * {n} + math.abs(x) end\n" for n in range(40))
LOAD_ALL = "for _, module in game.ReplicatedStorage.Modules:GetChildren() do require(module) end\n"
SERVER = """
game.ReplicatedStorage.Step.OnServerEvent:Connect(function(player, count) player:SetAttribute("Steps", count) end)
game:GetService("RunService").Heartbeat:Connect(function(seconds) _G.played = (_G.played or 0) + seconds end)
"""
CLIENT = """
local player, frames = game.Players.LocalPlayer, 0
player.AttributeChanged:Connect(function() _G.steps = player:GetAttribute("Steps") end)
game:GetService("RunService").Heartbeat:Connect(function() frames += 1 end)
while task.wait(0.5) do game.ReplicatedStorage.Step:FireServer(frames) end
"""
HEAD = """
local T = require("@mohs")
local universe, server = require("@mohs/sim").universe(), nil
"""
ALONE = """
T.it("modules alone", function()
    server = universe:server()
    for _, module in server.game.ReplicatedStorage.Modules:GetChildren() do server:require(module) end
end)
"""
PLAY = f"""
T.it("first server", function() server = universe:server({{ scripts = true }}) end)
T.it("second server", function() universe:server({{ scripts = true }}):crash() end)
T.it("a client", function() server:join(1) universe.clock:advance(0.2) end)
T.it("more clients", function() for id = 2, {PLAYERS} do server:join(id) end universe.clock:advance(1) end)
T.it("playing", function()
    universe.clock:advance({PLAYED_SECONDS})
    T.expect(server:client({PLAYERS})._G.steps).toBeGreaterThan({PLAYED_SECONDS} * 59)
end)
"""


def write_game(folder: Path, scale: int) -> None:
    part = {"className": "Part", "properties": {"Anchored": True}}
    house = {"name": "House", "className": "Model", "children": [{"name": f"P{n}", **part} for n in range(99)]}
    tree = {
        "$className": "DataModel",
        "ReplicatedStorage": {"Modules": {"$path": "modules"}, "Step": {"$className": "RemoteEvent"}},
        "ServerScriptService": {"$path": "server"},
        "StarterPlayer": {"StarterPlayerScripts": {"$path": "client"}},
        "Workspace": {"Map": {"$path": "Map.rbxm"}},
    }
    files = {f"modules/M{n}.luau": f"{MODULE}return M -- {n}\n" for n in range(200 * scale)} | {
        "default.project.json": json.dumps({"name": "Game", "tree": tree}),
        "source/Map.model.json": json.dumps({"className": "Model", "children": [house] * 200 * scale}),
        "source/default.project.json": json.dumps({"name": "Map", "tree": {"$path": "Map.model.json"}}),
        "server/Main.server.luau": LOAD_ALL + SERVER,
        "client/Main.client.luau": LOAD_ALL + CLIENT,
        "alone.spec.luau": HEAD + ALONE,
        "play.spec.luau": HEAD + PLAY,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run(["rojo", "build", "source", "-o", "Map.rbxm"], cwd=folder, check=True, capture_output=True)


def time_tests(mohs: str, folder: Path, spec: str) -> dict[str, float]:
    command = [mohs, spec, "--json", "--timeout-ms", "600000"]
    events = map(json.loads, subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout.splitlines())
    return {event["name"]: event["durationMs"] for event in events if event["kind"] == "test_pass"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mohs", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--scale", type=int, default=1)
    args = parser.parse_args()
    mohs = str(args.mohs.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_game(folder, args.scale)
        runs = [
            time_tests(mohs, folder, "alone.spec.luau") | time_tests(mohs, folder, "play.spec.luau")
            for _ in range(args.runs)
        ]
    least = {name: min(run[name] for run in runs) for name in runs[0]}
    print("| Step | ms | Against the modules alone |\n|---|--:|--:|")
    for name in ("modules alone", "first server", "second server", "a client"):
        print(f"| {name.capitalize()} | {least[name]:.1f} | {least[name] / least['modules alone']:.2f} |")
    print(f"\n{PLAYERS} players cover {PLAYED_SECONDS / least['playing'] * 1000:,.0f} virtual seconds a second.")


if __name__ == "__main__":
    main()
