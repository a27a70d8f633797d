"""`Match`, which plays one move at a time."""

import sys

import attrs
import pytest

import turnkit
from turnkit import Ended, Match, Player, TurnkitError, Undo

pytestmark = pytest.mark.usefixtures("samples")


def test_stepping_is_playing(plugins):
    match = Match("pig:goal=10", ["random", "optimal"], seed=4, plugins=plugins)
    steps = []
    while not match.is_over:
        steps.append(match.step())
        assert (match.history, match.state) == (tuple(steps), steps[-1].state)
    assert match.record == turnkit.play(
        "pig:goal=10", ["random", "optimal"], seed=4, plugins=plugins
    )
    with pytest.raises(TurnkitError, match="over"):
        match.step()


class Diarist(Player):
    def __init__(self, *answers):
        self.answers, self.seen, self.closed = list(answers), [], 0

    def start(self, seat):
        def close():
            self.closed += 1

        def choose(state):
            self.seen.append(seat.history)
            answer = self.answers.pop(0)
            if isinstance(answer, BaseException):
                raise answer
            return answer

        seat.on_close(close)
        return choose


def test_a_seat_sees_the_moves_so_far(plugins):
    player = Diarist(1, Undo(), 2)
    turnkit.play("nim:sticks=9", [player, lambda n: 3], moves="2 2", plugins=plugins)
    assert player.seen == [("2", "2"), ("2", "2", "1", "3"), ("2", "2")]


@pytest.mark.parametrize("answer", [3, 9, ValueError(), KeyboardInterrupt()])
def test_each_player_is_closed_once_however_it_ends(plugins, answer):
    players = [Diarist(answer), Diarist()]
    with Match("nim:sticks=3", players, plugins=plugins) as match:
        try:
            match.step()
        except KeyboardInterrupt:
            assert match.record.ending == "interrupted"
        assert [player.closed for player in players] == [1, 1]
    assert [player.closed for player in players] == [1, 1]


def test_leaving_early(plugins):
    events, players = [], [Diarist(1), Diarist()]
    with Match("nim", players, plugins=plugins, watch=events.append) as match:
        match.step()
    assert isinstance(events[-1], Ended)
    assert (match.record.ending, match.record.moves, players[1].closed) == ("unfinished", ("1",), 1)


@pytest.mark.parametrize(
    ("bot", "kind"),
    [(lambda n: 7, "illegal-move"), (lambda n: 1 / 0, "exception"), (sys.exit, "crash")],
)
def test_a_forfeit_is_data_and_is_saved(plugins, bot, kind):
    record = turnkit.play("nim", [bot, "random"], plugins=plugins)
    assert (record.forfeit, record.cause.kind) == (0, kind)
    assert turnkit.read_record(record.to_json()) == record
    without = {key: value for key, value in record.to_json().items() if key != "cause"}
    unknown = turnkit.Cause("unknown", record.cause.message)
    assert turnkit.read_record(without) == attrs.evolve(record, cause=unknown)
