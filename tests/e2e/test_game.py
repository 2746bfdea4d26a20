"""examples/game is played, and its searches find the bugs that are planted in it."""

import pytest
from test_sim import copy_of

PLANTED = {
    "a modified client makes no coins": (
        "server/Shop.server.luau",
        "friend ~= player",
        "friend",
        "Gift:FireServer(Players.Player1, 1)",
    ),
    "the interface starts, however late things arrive": (
        "gui/Hud/Hud.client.luau",
        ':WaitForChild("Coins")',
        ".Coins",
        "Coins is not a valid member of Player",
    ),
}


def test_the_game_is_played(tmp_path):
    summary = copy_of(tmp_path, "examples/game").events()[-1]
    assert (summary["passed"], summary["warnings"]) == (5, [])


@pytest.mark.parametrize("search", PLANTED)
def test_only_a_search_finds_a_planted_bug(tmp_path, search):
    file, right, wrong, said = PLANTED[search]
    project = copy_of(tmp_path, "examples/game")
    project.write(file, (project.root / file).read_text(encoding="utf-8").replace(right, wrong))
    project.run("tests/play.spec.luau")
    assert said in project.run("-t", search, code=1).stdout
