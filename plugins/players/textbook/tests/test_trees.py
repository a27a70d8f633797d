"""`engine tree` and `tree` on bundled games."""

import pytest

import turnkit
from hard_cases import Bait, Roads
from support import (
    minimax,
)
from turnkit_textbook import tree


def test_the_tree_and_the_checker_mind_the_scale(plain):
    root = tree(Bait(10**6, None), depth=1, plugins=plain)
    assert [child.move for child in root.children if child.best] == ["win"]
    assert "another scale" in " ".join(turnkit.check_game(Bait(9, None), plugins=plain).notes)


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
