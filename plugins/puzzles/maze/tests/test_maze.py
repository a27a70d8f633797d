"""The maze, and the searches that it tells apart."""

import heapq

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnkit
from support import write
from turnkit_maze import Maze

PLAIN = turnkit.Plugins(installed=False)


def least_cost(rows):
    """Dijkstra's algorithm on the text of a maze, from its first cell to its last."""
    queue, done = [(0, 0, 0)], set()
    while queue:
        cost, row, column = heapq.heappop(queue)
        if rows[row][column] == "G":
            return cost
        if (row, column) not in done:
            done.add((row, column))
            for r, c in [
                (row + 1, column),
                (row - 1, column),
                (row, column + 1),
                (row, column - 1),
            ]:
                if 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "#":
                    heapq.heappush(queue, (cost + (5 if rows[r][c] == "~" else 1), r, c))
    return None


@given(st.text("...~#", min_size=18, max_size=18))
def test_every_search_finds_a_way_if_there_is_one_and_only_the_best_claim_to_be(cells):
    text = f"S{cells}G"
    rows = [text[start : start + 5] for start in range(0, 20, 5)]
    expected = least_cost(rows)
    for method in ("astar", "ucs", "dfs", "greedy"):
        found = turnkit.solve_puzzle(Maze("/".join(rows)), plugins=PLAIN, method=method)
        assert found.solvable == (expected is not None)
        if found.solvable:
            assert list(found.steps)[-1][1] == (3, 4)
            assert found.optimal == (method in ("astar", "ucs"))
            assert found.cost == expected if found.optimal else found.cost >= expected


def test_greedy_search_wades_through_the_mud_and_depth_first_search_takes_the_first_move(engine):
    line = "solve maze --grid S~G/... --json --method"
    assert engine(f"{line} greedy").json["moves"] == ["right", "right"]
    assert engine(f"{line} dfs").json["moves"][0] == "down"
    assert engine(f"{line} astar").json["cost"] == 4


@pytest.mark.parametrize(
    ("body", "cost", "is_proven"),
    [
        ("def h(place): return 0", 4, True),
        ("def h(maze, place): return abs(place[1] - maze.goal[1])", 4, True),
        # It is too high only off the way that it leads to, so that way alone shows nothing.
        ("def h(place): return 9 * place[0]", 6, False),
    ],
)
def test_a_users_heuristic_is_used_and_checked(engine, body, cost, is_proven):
    write("mine.py", body)
    found = engine("solve maze --grid S~G/... --json --heuristic mine.py:h").json
    assert (found["cost"], found["optimal"]) == (cost, is_proven)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("maze --grid S../G.", "row 2 has 2 cells"),
        ("maze --grid S.x/G..", "'x' is not a cell"),
        ("maze --grid S../...", "one G, not 0"),
        ("maze --heuristic mine.py:nothing", "returned None"),
        ("maze --heuristic mine.py:swapped", "or (puzzle, state)"),
        ("maze --heuristic mine.py:endless", "hides every solution"),
        ("maze --heuristic manhattan", "Write --heuristic file.py:function"),
        ("nim --heuristic mine.py:nothing", "for puzzles"),
        ("hanoi --method greedy", "has none"),
    ],
)
def test_mistakes_are_named(engine, line, message):
    write(
        "mine.py",
        "def nothing(s): pass\ndef swapped(s, p): return s[0]\ndef endless(s): return 1e999",
    )
    run = engine(f"solve {line}")
    assert (run.status, message in run.err) == (2, True), run.err
