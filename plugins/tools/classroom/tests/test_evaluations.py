"""An evaluation function is marked by the matches that a fixed search wins with it."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from support import marks, write
from turnkit_classroom.grading import grade
from turnkit_classroom.marking.algorithms.random_trees import RandomTree
from turnkit_classroom.marking.algorithms.reference import Search
from turnkit_classroom.marking.evaluations import search

FUNCTIONS = """
def stores(game, state, seat):
    first, second = state.pits[game.houses], state.pits[-1]
    return first - second if seat == 0 else second - first

def huge(game, state, seat): return 1e9 * stores(game, state, seat)
def own(game, state, seat): return game.evaluate(state, seat)
def constant(game, state, seat): return 7
def backwards(game, state, seat): return -stores(game, state, seat)
def for_the_mover(game, state, seat): return stores(game, state, game.turn(state))
def forgetful(game, state, seat): stores(game, state, seat)
def sometimes(game, state, seat): return stores(game, state, seat) + 0 / (state.pits[0] - 5)
"""


@given(st.integers(0, 10**6), st.integers(1, 3), st.booleans())
def test_the_search_makes_a_move_that_plain_minimax_finds_best(seed, depth, has_extra_turns):
    tree = RandomTree(
        seed, height=5, most_moves=3, first_seat=seed % 2, has_extra_turns=has_extra_turns
    )
    values = Search().move_values(tree, tree.start(), depth)
    move = search.searched_move(tree, tree.start(), depth, tree.evaluate, random.Random(0))
    assert values[move] == max(values.values())


@pytest.mark.slow
def test_marks_follow_strength_and_the_usual_bugs_are_named(plugins):
    write("mine.py", FUNCTIONS)
    names = [
        "stores",
        "huge",
        "own",
        "constant",
        "backwards",
        "for_the_mover",
        "forgetful",
        "sometimes",
    ]
    players = [f"mine.py:{name}" for name in names]
    found = dict(
        zip(names, grade("kalah:houses=4,seeds=3", players, plugins=plugins).results, strict=True)
    )
    assert found["stores"].mark == found["huge"].mark > 60
    assert (found["own"].mark, [flag.kind for flag in found["own"].flags]) == (
        100,
        ["own-heuristic"],
    )
    for name, most, words in [
        ("constant", 0, "the same value"),
        ("backwards", 0, "worse than a constant"),
        ("for_the_mover", 70, "both seats the same"),
    ]:
        assert found[name].mark <= most and words in found[name].error, found[name]
    assert found["forgetful"].mark == 0
    assert "is a return missing?" in found["forgetful"].mistakes[0].reason
    assert found["sometimes"].mark < found["stores"].mark
    assert "ZeroDivisionError" in found["sometimes"].mistakes[0].reason
    assert found["sometimes"].mistakes[0].drawing


def test_a_game_without_an_evaluation_has_other_opponents_and_scipys_intervals(engine):
    write("rules.py", """
        from turnkit import Game
        class Heap(Game):
            def start(self): return (22, 0)
            def turn(self, state): return state[1]
            def moves(self, state): return range(1, min(3, state[0]) + 1)
            def apply(self, state, move): return (state[0] - move, 1 - state[1])
            def outcome(self, state): return None if state[0] else [(-1, 1), (1, -1)][state[1]]
        def perfect(game, state, seat):
            return 1 if (state[0] % 4 > 0) == (state[1] == seat) else -1
        """)  # fmt: skip
    status, result = marks(engine, "rules.py:Heap rules.py:perfect")
    assert (status, result["task"], result["mark"]) == (0, "evaluation", 100)
    assert len(result["opponents"]) == 3
    for each in result["opponents"]:
        wins = round(each["score"] * each["matches"] / 100)
        interval = stats.binomtest(wins, each["matches"]).proportion_ci(method="wilson")
        assert math.isclose(each["low"], 100 * interval.low, abs_tol=0.1)
        assert math.isclose(each["high"], 100 * interval.high, abs_tol=0.1)
