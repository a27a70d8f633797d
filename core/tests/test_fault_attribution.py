"""A fault in the rules is the game's, and misusing the rules is the player's."""

import pytest

import turnkit
from hard_cases import SEARCH
from support import COUNTDOWN, Countdown, write
from turnkit import RuleError

pytestmark = pytest.mark.usefixtures("samples")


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
