"""The sample plugin, on which core's other tests rely."""

import pytest

from support import spawn, write
from turnkit.testing import check

pytestmark = pytest.mark.usefixtures("samples")


def test_the_samples_are_the_only_plugin(plugins):
    assert [plugin.name for plugin in plugins.loaded] == ["samples"]


def test_the_samples_are_the_only_plugin_in_another_process():
    assert "Choose from: hanoi, kuhn, nim, pig, rps, tictactoe." in spawn("solve connect4").err
    write("bot.py", "def first(game, state): return game.moves(state)[0]")
    assert spawn("play nim --p1 optimal --p2 bot.py:first --json").json["payoffs"] == [1, -1]


@pytest.mark.parametrize("game", ["nim", "tictactoe", "pig:goal=6", "hanoi:discs=3", "kuhn", "rps"])
def test_a_sample_game_is_sound(game):
    check(game)
