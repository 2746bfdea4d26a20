"""Stand-ins for the Studio and Gargantuan executables: `programs.py KIND ARGUMENTS...`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ENGINE = str(Path(__file__).with_name("engine.luau"))


def run_engine(kind, script, place=None, seconds=60, version=0):
    """Returns the log, and the outcome, which is None if the script had to be stopped."""
    command = ["lune", "run", ENGINE, kind, str(script), *([str(place)] if place else [])]
    env = {"PATH": os.environ["PATH"], "LUNE_LUAU_JIT": "0", "PLACE_VERSION": str(version)}
    try:
        output = subprocess.run(command, stdout=subprocess.PIPE, env=env, timeout=seconds, check=True).stdout
    except subprocess.TimeoutExpired as stopped:
        output = stopped.stdout or b""
    entries = [json.loads(line) for line in output.split(b"\n")[:-1]]
    return [entry["log"] for entry in entries if "log" in entry], next((e for e in entries if "log" not in e), None)


def studio(arguments):
    """Echoes the source, writes nothing until the end, hides errors, and exits with 0, if at all."""
    option = dict(zip(arguments, arguments[1:], strict=False))
    script, output, place = (
        Path(option["--runScriptFile"]),
        Path(option["--outputFile"]),
        option.get("--localPlaceFile"),
    )
    assert option["--task"] == "RunScript" and script.is_absolute() and script.suffix == ".luau"
    assert "--placeId" not in arguments, "Team Create would save what the script does"
    quirk = os.environ.get("STUDIO_QUIRK")
    if place:
        Path(place + ".lock").touch(exist_ok=False)
    log, _ = run_engine("studio", script, place)
    lines = ["> " + script.read_text(encoding="utf-8"), "A plugin has loaded", *(line[:100000] for line in log)]
    if output.is_absolute() and output.suffix == ".log":
        output.write_text("\n".join(lines[:-1] if quirk == "crashes" else lines) + "\n", "utf-8", newline="\r\n")
    if quirk == "stays" or "--quitAfterExecution" not in arguments:
        time.sleep(600)


def gargantuan(kind, arguments):
    assert arguments[0] == "--script" and arguments[2:] == ["--headless"]
    os.execvpe("lune", ["lune", "run", ENGINE, kind, arguments[1]], os.environ | {"LUNE_LUAU_JIT": "0"})


if __name__ == "__main__":
    studio(sys.argv[2:]) if sys.argv[1] == "studio" else gargantuan(sys.argv[1], sys.argv[2:])
