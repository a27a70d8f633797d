"""`grade --algorithm`: every correct style earns full marks, and each usual bug is named."""

import pytest

from support import COURSES, write
from turnkit_classroom.grading import grade

GAMES = f"{COURSES}/game_searches.py"
PATHS = f"{COURSES}/path_searches.py"


def results_of(plugins, game, file, names, **settings):
    players = [f"{file}:{name}" for name in names]
    return dict(zip(names, grade(game, players, plugins=plugins, **settings).results, strict=True))


def check(results, expected):
    """`expected` has, for each function, its least mark, its greatest, and words of its feedback."""
    for name, (least, most, words) in expected.items():
        result = results[name]
        assert least <= result.mark <= most, (name, result.error, result.explanation)
        assert words in result.error + result.remark, (name, result.error)
        assert (result.status == "ok") == (least == 100), name


RIGHT = (100, 100, "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "settings", "expected"),
    [
        ("nim:sticks=9", {"algorithm": "alphabeta"}, {
            "fresh_windows": RIGHT,
            "loose_and_backwards": RIGHT,
            "negamax": (100, 100, "read as: (value, move)"),
            "only_the_value": RIGHT,
            "from_the_book": RIGHT,
            "reads_the_sticks": (100, 100, "only on this game"),
            "knows_who_wins": (100, 100, "only on this game"),
            "half_pruned": (70, 70, "misses the cut-offs at its own moves"),
            "sound_table": RIGHT,
            "unsound_table": (30, 60, "a table must not take it as exact"),
            "unswapped": (30, 60, "cuts off positions that can change the result"),
            "takes_an_equal_bound": (30, 60, "only a strictly better value"),
            "shallow": (70, 70, "misses deep cut-offs"),
            "always_for_p1": (0, 70, "wrong only as p2"),
            "formula": (70, 70, "doesn't search the game"),
        }),
        ("kalah:houses=3,seeds=2", {"algorithm": "alphabeta", "depth": 3, "seed": 1}, {
            "shuffled": RIGHT,
            "deepening": RIGHT,
            "minimax": (70, 70, "nothing is pruned"),
            "too_deep": (30, 70, "one ply too deep"),
            "depth_first": (50, 70, "tests the depth before"),
        }),
        ("nim:sticks=9", {"algorithm": "minimax", "any_game": True}, {"reads_the_sticks": (0, 50, "must work on any"), "minimax": RIGHT, "fresh_windows": (70, 70, "it prunes")}),
        ("pig:goal=12", {"algorithm": "expectimax", "depth": 2}, {
            "expectimax": RIGHT,
            "even_odds": (0, 70, "ignores the probabilities"),
        }),
    ],
)  # fmt: skip
def test_searches_for_games(plugins, game, settings, expected):
    check(results_of(plugins, game, GAMES, list(expected), **settings), expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "algorithm", "expected"),
    [
        ("sliding:tiles=0,3,2,1", "astar", {
            "astar": RIGHT,
            "astar_newest_first": RIGHT,
            "astar_own_heuristic": (100, 100, "only on this puzzle"),
            "bfs": (70, 70, "the order of breadth-first search"),
            "greedy": (30, 60, "the order of greedy search"),
        }),
        ("hanoi:discs=3", "ucs", {
            "ucs": RIGHT,
            "bfs": (0, 70, "the order of breadth-first search"),
            "ucs_stops_early": (60, 60, "tests for the goal only when"),
        }),
        ("maze:grid=S../.../..G", "bfs", {
            "bfs": RIGHT,
            "bfs_with_repeats": (70, 70, "Skip those visited"),
            "dfs": (30, 60, "the order of depth-first search"),
        }),
    ],
)  # fmt: skip
def test_searches_for_puzzles(plugins, game, algorithm, expected):
    check(results_of(plugins, game, PATHS, list(expected), algorithm=algorithm), expected)


def test_the_command_shows_the_bug_its_smallest_tree_and_the_sum(engine):
    run = engine(f"grade nim --sticks 6 {GAMES}:minimax --algorithm alphabeta --feedback pages")
    assert run.status == 1
    assert "The moves are right, but nothing is pruned. In the tree [[[" in run.out
    assert "the mark is at most 70." in run.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nim a.py:f --algorithm negamax", "Choose from: minimax"),
        ("nim a.py:f --algorithm astar", "not a search for a game"),
        ("hanoi a.py:f --algorithm minimax", "not a search for a puzzle"),
        ("pig a.py:f --algorithm minimax", "Use expectimax"),
        ("pig a.py:f --algorithm expectimax --goal 5", "Give --depth"),
        ("kuhn a.py:f --algorithm minimax", "without hidden information"),
        ("nim a.py:f --depth 3", "--depth needs --algorithm"),
        ("nim random --algorithm minimax", "an installed player"),
    ],
)
def test_settings_that_make_no_sense_are_refused(engine, line, message):
    write("a.py", "def f(game, state): return 1")
    run = engine(f"grade {line}")
    assert (run.status, message in run.err) == (2, True), run.err


@pytest.mark.slow
def test_negamax_is_told_of_extra_turns(engine):
    write(
        "bot.py",
        """
        def value(game, state, depth):
            if game.outcome(state) is not None:
                return game.outcome(state)[game.turn(state)]
            if depth == 0:
                return game.evaluate(state, game.turn(state))
            return max(-value(game, game.apply(state, m), depth - 1) for m in game.moves(state))
        def best(game, state, depth):
            return max(game.moves(state), key=lambda m: -value(game, game.apply(state, m), depth - 1))
        """,
    )
    assert (
        "extra turn" in engine("grade kalah:houses=3 bot.py:best --algorithm minimax --depth 3").out
    )
