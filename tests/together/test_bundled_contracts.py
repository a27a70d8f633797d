"""Every bundled game, puzzle and player passes `engine check`."""

import pytest

import turnkit
from support import mostly_slow
from turnkit.testing import check

NEED_A_FILE = ("learned", "strategy", "ugi", "uci")
QUICK = ("nim", "kuhn", "random", "human")


def bundled(*kinds):
    plugins = turnkit.Plugins()
    names = [entry.name for kind in kinds for entry in plugins.entries(kind)]
    return mostly_slow([name for name in names if name not in NEED_A_FILE], QUICK)


@pytest.mark.parametrize("name", bundled("game", "puzzle"))
def test_every_bundled_game_keeps_the_contract(plain, name):
    check(name, plugins=plain)


@pytest.mark.parametrize("name", bundled("player"))
@pytest.mark.many_processes
def test_every_bundled_player_keeps_the_contract(plain, name):
    check(name, game="nim:sticks=9", plugins=plain)
