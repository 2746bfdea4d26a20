"""The real Jest Lua 3.10 runs on Mohs, and the specs of tests/jest_lua compare its verdicts with ours."""

import json
import shutil
import subprocess

import pytest
from conftest import IS_SANITIZED, REPOSITORY, Project

# Jest Lua uses these two parts of the engine in passing. A module that names one gets a stand-in, on its first line.
ENGINE_USES = ('GetService("HttpService")', 'Instance.new("ModuleScript")')
STAND_INS = 'local game, Instance = table.unpack(require("@comparison/engine")) '


def lay_out(root):
    """Puts each package's sources where `@pkg/NAME` finds them, as Jest Lua's own build does."""
    for manifest in (root / "node_modules").glob("**/package.json"):
        package = json.loads(manifest.read_text(encoding="utf-8"))
        shutil.copytree((manifest.parent / package["main"]).parent, root / "real" / package["name"])
    for module in (root / "real").glob("**/*.lua*"):
        source = module.read_text(encoding="utf-8")
        if any(use in source for use in ENGINE_USES):
            module.write_text(STAND_INS + source, encoding="utf-8")


@pytest.mark.skipif(IS_SANITIZED, reason="it tests Luau code, and takes minutes here")
def test_our_verdicts_are_jest_luas(tmp_path):
    root = shutil.copytree(REPOSITORY / "tests/jest_lua", tmp_path / "comparison")
    subprocess.run(["npm", "ci", "--silent", "--prefer-offline", "--no-audit"], cwd=root, check=True)
    lay_out(root)
    summary = Project(root).events("--timeout-ms", "100000")[-1]
    assert summary["passed"] > 40
    assert summary["skipped"] == 0
