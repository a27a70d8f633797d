"""Moves as other programs and course frameworks write them."""

import contextlib
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnkit
from support import marks, spawn, typed_texts, write


def test_positions_with_scores_as_pons_has_them(engine):
    write("set.txt", "112233 18\n2252576253462244111563365343671351441 -1\n4 4\n")
    out = engine("solve connect4 --positions set.txt --max-positions 1000 --json").out
    found = [json.loads(line) for line in out.splitlines()]
    assert [(each["position"][:6], each["value"]) for each in found] == [
        ("112233", 1),
        ("225257", -1),
        ("4 4", None),
    ]


def test_moves_may_run_together_where_names_have_one_length(engine):
    line = "play othello --p1 random --p2 random --max-moves 3 --json --moves"
    assert engine(line, "f5d6c3").json["moves"] == ["f5", "d6", "c3"]
    assert "Move 2: 'a1'" in engine(line, "f5a1c3").err
    assert "Move 1: '13'" in engine("solve connect4 --columns 12 --moves 13").err


@pytest.mark.slow
def test_sets_as_actions_play_grade_and_replay(engine):
    write(
        "ferry.py",
        """
        class Ferry:
            initial = frozenset("abcd")
            def actions(self, state): return [set("abcd")]
            def result(self, state, action): return state - action
            def goal_test(self, state): return not state
        def one_move(state): return set("abcd")
        """,
    )
    assert engine("play ferry.py --p1 ferry.py --save m.json --json").json["winner"] == "p1"
    assert marks(engine, "ferry.py:Ferry ferry.py:one_move")[1]["mark"] == 100
    other = os.environ | {"PYTHONHASHSEED": "7"}
    assert spawn("replay m.json --game ferry.py:Ferry", env=other).status == 0


@given(st.sampled_from(["halving", "pig", "multinim", "hanoi"]), typed_texts())
def test_any_text_gives_a_position_or_a_turnkit_error(plugins, name, text):
    game = plugins.game(name)
    with contextlib.suppress(turnkit.TurnkitError):
        assert game.render(turnkit.position(game, text))


@given(st.sampled_from(["minimax:", "mcts:seconds=", "multinim:heaps="]), typed_texts())
def test_any_options_give_a_result_or_a_turnkit_error(plugins, prefix, text):
    with contextlib.suppress(turnkit.TurnkitError):
        assert isinstance(plugins.player(prefix + text), turnkit.Player)
    with contextlib.suppress(turnkit.TurnkitError):
        assert isinstance(plugins.game(prefix + text), turnkit.Game)
