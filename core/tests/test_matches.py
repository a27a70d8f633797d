"""`play`: whose turn it is, forfeits, undoing, and the command's flags."""

import sys

import attrs
import pytest

import turnkit
from support import Countdown, write
from turnkit import Ended, Moved, Quit, Started, Undo, Undone

pytestmark = pytest.mark.usefixtures("samples")


def test_players_are_asked_in_turn_and_never_after_the_end(plugins):
    asked = []

    def player(game, state):
        asked.append(state)
        return 1

    record = turnkit.play(Countdown(3), [player, player], plugins=plugins)
    assert asked == [(3, 0), (2, 1), (1, 0)]
    assert (record.moves, record.payoffs, record.winner) == (("1",) * 3, (1, -1), 0)


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        (lambda n: 7, "7 is not a legal move"),
        (lambda n: None, "is a return missing?"),
        (lambda n: True, "True is not a legal move"),
        (lambda n: "x", "'x' is not a legal move"),
        (lambda n: 1 // 0, "ZeroDivisionError"),
        (lambda n: sys.exit(), "SystemExit"),
    ],
)
def test_a_bad_bot_forfeits_with_the_reason(plugins, player, reason):
    record = turnkit.play(plugins.game("nim"), ["random", player], plugins=plugins)
    assert (record.winner, record.forfeit, record.ending) == (0, 1, "forfeit")
    assert reason in record.reason


def test_a_seed_repeats_a_match_and_an_unseeded_match_reports_one(engine):
    line = "play pig --goal 30 --seats 3 --p1 random --p2 random --p3 random --json"
    first = engine(line).json
    assert engine(line, "--seed", first["seed"]).json == first
    assert engine(line, "--seed", first["seed"] + 1).json["moves"] != first["moves"]


def test_undo_goes_back_to_that_seats_turn_and_quit_leaves(plugins):
    answers = iter([Undo, 1, Undo, 2, Quit])

    def person(view):
        if isinstance(answer := next(answers), type):
            raise answer
        return answer

    events = []
    record = turnkit.play(
        Countdown(), [person, lambda view: 1], plugins=plugins, watch=events.append
    )
    assert [type(e) for e in events] == [Started, Undone, Moved, Moved, Undone, Moved, Moved, Ended]
    assert (record.moves, record.payoffs, record.ending) == (("2", "1"), None, "unfinished")


def test_endless_undoing_forfeits(plugins):
    def ditherer(view):
        raise Undo

    assert turnkit.play(Countdown(), [ditherer, "random"], plugins=plugins).forfeit == 0


def test_a_player_class_starts_afresh_and_may_refuse(plugins, engine):
    @attrs.frozen
    class Counter(turnkit.Player):
        def start(self, seat):
            seen = []
            return lambda state: (seen.append(state), seat.note(seen=len(seen)), 1)[-1]

    for _ in range(2):
        events = []
        turnkit.play(Countdown(3), [Counter(), Counter()], plugins=plugins, watch=events.append)
        assert [e.notes["seen"] for e in events if isinstance(e, Moved)] == [1, 1, 2]
    run = engine("play pig --seats 3 --p1 random --p2 random --p3 optimal")
    assert (run.status, run.out) == (2, "")


def test_moves_and_max_moves(engine):
    run = engine("play nim --sticks 1e18 --p1 optimal --p2 random --max-moves 5 --json --moves 3,3")
    assert (run.status, run.json["payoffs"], run.json["winner"]) == (3, None, None)
    assert run.json["moves"][:3] == ["3", "3", "2"]
    assert len(run.json["moves"]) == 5


def test_without_a_terminal_the_missing_flags_are_named(engine):
    assert "Missing --p2." in engine("play nim --p1 random").err
    assert "Missing a GAME and --p1 and --p2" in engine("play").err
    assert "Leave out --p3" in engine("play nim --p1 random --p2 random --p3 random").err


def test_users_text_cannot_steer_the_terminal(engine):
    write("bot.py", "def f(n): raise ValueError('\\x1b[2J[bold]x\\nfake line')")
    out = engine("play nim --p1 bot.py:f --p2 random").out
    assert "\\x1b[2J[bold]x\\nfake line" in out
