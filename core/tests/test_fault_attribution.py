"""A fault in the rules is the game's, and misusing the rules is the player's."""

import pytest

import turnkit
from support import COUNTDOWN, Countdown, write
from turnkit import RuleError

pytestmark = pytest.mark.usefixtures("samples")

SEARCH = """
def value(game, state):
    if game.outcome(state) is not None:
        return game.outcome(state)[0]
    pick = max if game.turn(state) == 0 else min
    return pick([value(game, game.apply(state, move)) for move in game.moves(state)])
def search(game, state): return max(game.moves(state), key=lambda m: value(game, game.apply(state, m)))
def misuses(game, state): return game.apply(state, None)
def mixes_up(game, state): return game.moves(None)
"""


def test_a_rare_fault_deep_in_a_search_is_the_games(plugins):
    class Rare(Countdown):
        def apply(self, state, move):
            return (state[0] - move + 0 // (state[0] - 5), 1 - state[1])

    with pytest.raises(RuleError, match="ZeroDivisionError"):
        turnkit.play(Rare(9000), ["optimal", "random"], plugins=plugins)


@pytest.mark.parametrize("player", ["misuses", "mixes_up"])
def test_misusing_the_rules_is_the_players_fault(engine, player):
    write("g.py", COUNTDOWN + SEARCH)
    record = engine(f"play g.py:Countdown --p1 g.py:{player} --p2 random --json").json
    assert (record["forfeit"], record["cause"]["kind"]) == ("p1", "exception")
