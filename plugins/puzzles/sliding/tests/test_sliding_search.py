"""Informed search on the sliding puzzle, compared with published results."""

import itertools

import pytest

import turnkit
from support import write
from turnkit import Budget, Plugins

NONE = Plugins(installed=False)


def test_idastar_takes_over_when_memory_runs_short(plain):
    found = turnkit.solve_puzzle("sliding", plugins=plain, budget=Budget(megabytes=1))
    assert (found.length, found.optimal, found.method) == (
        31,
        True,
        "IDA*, after A* ran short of memory",
    )


KORF_2 = "--tiles 13,5,4,10,9,12,8,14,2,3,7,1,0,15,11,6 --goal " + ",".join(map(str, range(16)))


@pytest.mark.slow
def test_an_overestimate_is_caught_in_a_large_puzzle(engine, plain):
    source = "from turnkit_sliding import Sliding\nclass Bold(Sliding):\n"
    write("p.py", f"{source}    def heuristic(self, s): return 1.5 * super().heuristic(s)")
    assert engine(f"check p.py:Bold {KORF_2} --json").json["problems"][0]["rule"] == "heuristic"


def test_the_hardest_eight_puzzle_by_each_method(engine):
    """Reinefeld 1993: it takes 31 moves, and 181,440 positions can be reached."""
    found = {
        m: engine(f"solve sliding --json --method {m}").json for m in ("bfs", "ucs", "A*", "ida*")
    }
    assert {(each["length"], each["cost"], len(each["moves"])) for each in found.values()} == {
        (31, 31, 31)
    }
    assert (
        found["A*"]["positions"] < found["ida*"]["positions"] < found["ucs"]["positions"] <= 181_440
    )
    assert "Did you mean astar" in engine("solve sliding --method astr").err
    assert "only for a puzzle" in engine("solve nim --method astar").err


@pytest.mark.slow
def test_korfs_second_instance(engine):
    """Korf 1985: 55 moves, and 15.3 million positions."""
    found = engine(f"solve sliding {KORF_2} --json").json
    assert (found["length"], found["method"], round(found["positions"], -5)) == (
        55,
        "compiled IDA*",
        15_300_000,
    )


def test_parity_says_just_which_boards_can_be_solved(plain, engine):
    for goal in [(1, 2, 3, 0), (0, 2, 1, 3)]:
        for tiles in itertools.permutations(range(4)):
            puzzle = plain.game("sliding", tiles=tiles, goal=goal)
            assert puzzle.is_solvable(tiles) == turnkit.solve_puzzle(puzzle, plugins=NONE).solvable
    for side in (3, 4, 30):  # Two tiles have changed places, as in Sam Loyd's puzzle.
        tiles = ",".join(map(str, [2, 1, *range(3, side * side), 0]))
        found = engine(f"solve sliding --tiles {tiles} --json").json
        assert (found["solvable"], found["positions"]) == (False, 0)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--tiles 1,2,0", "4, 9, 16"),
        ("--tiles 1,1,2,0", "0 to 3 once"),
        ("--goal 1,2,3,0", "0 to 8 once"),
    ],
)
def test_bad_boards(engine, flags, advice):
    assert advice in engine(f"solve sliding {flags}").err
