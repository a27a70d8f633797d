"""Every bundled game, puzzle and player passes `engine check`."""

import pytest

import turnkit
from support import mostly_slow
from turnkit.testing import check

GAMES = ["kuhn", "leduc", "liars_dice:sides=3", "goofspiel:cards=4", "rps"]


@pytest.mark.parametrize("name", GAMES)
def test_the_bundled_games_keep_the_contract(plugins, name):
    assert turnkit.check_game(name, plugins=plugins).problems == ()


def bundled(*kinds):
    plugins = turnkit.Plugins()
    entries = [entry for kind in kinds for entry in plugins.entries(kind)]
    names = [
        entry.name for entry in entries if entry.name not in ("strategy", "ugi", "uci")
    ]  # They need a file.
    return mostly_slow(names, ["nim", "tictactoe", "hanoi", "kuhn", "random", "minimax", "human"])


@pytest.mark.parametrize("name", bundled("game", "puzzle"))
def test_every_bundled_game_keeps_the_contract(plain, name):
    check(name, plugins=plain)


@pytest.mark.parametrize("name", bundled("player"))
@pytest.mark.many_processes
def test_every_bundled_player_keeps_the_contract(plain, name):
    check(name, game="nim:sticks=9", plugins=plain)
