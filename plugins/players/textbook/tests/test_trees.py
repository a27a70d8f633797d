"""`engine tree` and `tree` on bundled games."""

import attrs
import pytest

import turnkit
from support import (
    minimax,
)
from turnkit import (
    Game,
)
from turnkit_textbook import tree


@attrs.frozen
class Bait(Game):
    """p1 can win at once, or play on for a fine estimate and lose."""

    length: int
    payoff_range: tuple | None

    def start(self):
        return 0

    def turn(self, state):
        return state % 2

    def moves(self, state):
        return ["on", "win"] if state == 0 else ["on"]

    def apply(self, state, move):
        return -1 if move == "win" else state + 1

    def outcome(self, state):
        return (1, -1) if state < 0 else (-1, 1) if state == self.length else None

    def evaluate(self, state, seat):
        return 5 if seat == 0 else -5


def test_the_tree_and_the_checker_mind_the_scale(plain):
    root = tree(Bait(10**6, None), depth=1, plugins=plain)
    assert [child.move for child in root.children if child.best] == ["win"]
    assert "another scale" in " ".join(turnkit.check_game(Bait(9, None), plugins=plain).notes)


class Roads(turnkit.InformedPuzzle):
    """Part of Russell and Norvig's map. The route with the fewest roads is 450 km, the best 418."""

    KM = {  # noqa: RUF012
        "Arad": {"Sibiu": 140},
        "Sibiu": {"Fagaras": 99, "Rimnicu": 80, "Arad": 140},
        "Fagaras": {"Bucharest": 211},
        "Rimnicu": {"Pitesti": 97},
        "Pitesti": {"Bucharest": 101},
    }

    def start(self):
        return "Arad"

    def moves(self, town):
        return list(self.KM[town])

    def apply(self, town, move):
        return move

    def is_solved(self, town):
        return town == "Bucharest"

    def cost(self, town, move):
        return self.KM[town][move]


@pytest.mark.parametrize("depth", [2, 3, 4])
def test_a_tree_marks_the_cheapest_route(plain, depth):
    node, route = tree(Roads(), depth=depth, plugins=plain), []
    assert node.to_goal == 418
    while node.children:
        [node] = [child for child in node.children if child.best]
        route.append((node.move, node.cost))
    assert route == [("Sibiu", 140), ("Rimnicu", 80), ("Pitesti", 97), ("Bucharest", 101)][:depth]


def test_tree_values_are_minimax_values(plain):
    game = plain.game("tictactoe")
    nodes = [tree(game, "1 2", depth=2, plugins=plain)]
    for node in nodes:
        assert (node.value, node.exact) == (minimax(game)(node.state)[0], True)
        nodes += node.children
    assert len(nodes) == 1 + 7 + 7 * 6
    assert sum(node.best for node in nodes) == 3


def test_a_large_tree_is_bounded_and_marks_estimates(engine, monkeypatch):
    monkeypatch.setattr("turnkit_textbook.trees.building.SOLVER_POSITIONS", 1000)
    run = engine("tree connect4 --depth 40")
    assert len(run.out.splitlines()) <= 402
    assert "~" in run.out.splitlines()[2]
    assert "400 positions" in run.err


def test_tree_as_graphviz(engine, tmp_path):
    import shutil

    assert engine("tree pig --goal 5 --out t.dot").status == 0
    assert "p=0.167" in (tmp_path / "t.dot").read_text()
    assert (tmp_path / "t.svg").exists() == bool(shutil.which("dot"))
