"""A match settles a function's form once, as marking does, and the bot notices nothing of it."""

import pytest

import turnkit
from support import marks, write

pytestmark = pytest.mark.many_processes

COUNTING = """
calls = 0
def f(state, game):
    global calls
    calls += 1
    moves = game.actions(state)
    return moves[(calls - 1) % len(moves)]
"""
FORGIVING = """
def f(sticks, limit):
    try:
        return sticks % (limit + 1) or 1
    except TypeError:
        return 1
"""


def test_trial_calls_leave_a_bots_variables_alone_and_the_form_is_shown(engine):
    write("b.py", COUNTING)
    write("one.py", "def f(n): return 1")
    played = engine("play nim --p1 b.py:f --p2 one.py:f --max-moves 6 --json")
    assert played.json["moves"][::2] == ["1", "2", "3"]
    assert played.err.count("b.py:f is called as f(state, game)") == 1
    assert "one.py:f is called" not in played.err


@pytest.mark.slow
def test_a_legal_first_move_does_not_settle_a_form(engine):
    write(
        "b.py",
        """
        opening = [1]
        def f(sticks, limit):
            return opening.pop() if opening else sticks % (limit + 1) or 1
        """,
    )
    assert engine("play nim --sticks 21 --p1 b.py:f --p2 optimal --json").json["winner"] == "p1"


@pytest.mark.slow
def test_trial_calls_take_nothing_from_the_clock(plugins):
    write(
        "b.py",
        """
        import time
        def f(sticks, limit):
            if not isinstance(sticks, int):
                time.sleep(0.2)
            return min(sticks, limit)
        """,
    )
    game = plugins.game("nim")
    runner = turnkit.Runner(game, turnkit.Plugins(warn=print), time_limit=0.15)
    with runner, runner.process("b.py:f") as bot:
        assert bot.move(game.start(), 0) == "3"


@pytest.mark.slow
def test_two_forms_with_different_moves_are_both_named_everywhere(engine):
    write("b.py", FORGIVING)
    played = engine("play nim --p1 b.py:f --p2 optimal")
    assert played.status == 2
    assert "form=turnkit-game-first or the option form=limit" in played.err
    standings = engine("tournament nim b.py:f random optimal --json").json
    assert "form=limit" in str(standings["not_loaded"])
    assert "--form turnkit-game-first or --form limit" in marks(engine, "nim b.py:f")[1]["error"]
    line = "play nim --sticks 10 --p1 b.py:f:form=limit --p2 optimal --json"
    assert engine(line).json["winner"] == "p1"


def test_the_order_of_a_pair_is_found_without_asking_the_player_again(engine):
    write(
        "b.py",
        """
        seen = []
        def f(sticks):
            assert seen[-1:] != [sticks]
            seen.append(sticks)
            return (1, sticks % 4) if sticks % 4 else (-1, 1)
        """,
    )
    played = engine("tournament nim --sticks 10 b.py:f optimal --games 4 --json")
    assert [match["winner"] for match in played.json["matches"]] == ["p1"] * 4
    assert played.err.count("(value, move)") == 1


@pytest.mark.slow
def test_a_copy_is_tried_for_a_function_in_the_callers_process():
    asked, said = [], []

    def take(state, game):
        moves = game.actions(state)
        asked.append(state)
        return moves[0]

    plugins = turnkit.Plugins(warn=said.append)
    for _ in range(2):
        record = turnkit.play("nim:sticks=4", [take, lambda n: 1], plugins=plugins)
        assert record.moves == ("1",) * 4
    assert len(asked) == 4
    assert len(said) == 1
