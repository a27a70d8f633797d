import math
import shutil
from pathlib import Path

import pytest
from hypothesis import given

import turnkit
from support import graph_games, spawn, write
from turnkit import Game, Plugins
from turnkit_textbook import tree
from turnkit_textbook.trees.nodes import Visits

NONE = Plugins(installed=False)


class Figure(Game):
    """The two-ply tree of Russell and Norvig's chapter on games."""

    leaves = ((3, 12, 8), (2, 4, 6), (14, 5, 2))

    def start(self):
        return ()

    def turn(self, state):
        return len(state) % 2

    def moves(self, state):
        return range(3)

    def apply(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return (value := self.leaves[state[0]][state[1]], -value) if len(state) == 2 else None


def test_the_textbooks_figure():
    root = tree(Figure(), pruning=True, plugins=NONE)
    assert [[leaf.is_cut for leaf in node.children] for node in root.children] == [
        [False] * 3,
        [False, True, True],
        [False] * 3,
    ]
    assert [(node.value, node.bound, node.window) for node in root.children] == [
        (3, None, (-math.inf, math.inf)),
        (2, "upper", (3, math.inf)),
        (2, None, (3, math.inf)),
    ]
    assert (root.value, root.visits, root.visits_to_the_end) == (3, Visits(11, 13), Visits(11, 13))


def test_a_value_that_no_cut_off_can_change_is_no_bound(plugins):
    root = tree("[4,[8,1]]:root=min", pruning=True, plugins=plugins)
    assert [(node.value, node.bound) for node in (root, root.children[1])] == [
        (4, None),
        (8, "lower"),
    ]
    root = tree("[2.5,[[4,[8,1]]]]:root=min", pruning=True, plugins=plugins)
    assert (root.children[1].value, root.children[1].bound) == (4, None)


@given(graph_games(cycles=False))
def test_it_visits_what_the_textbook_player_does_and_keeps_the_value(plugins, game):
    root = tree(game, depth=9, pruning=True, plugins=NONE)
    assert root.value == tree(game, depth=9, plugins=NONE).value
    if game.turn(0) == 0:
        for name, count in [
            ("alphabeta", root.visits_to_the_end.alpha_beta),
            ("minimax", root.visits_to_the_end.minimax),
        ]:
            with turnkit.Match(game, [f"textbook.{name}"] * 2, plugins=plugins) as match:
                assert match.step().notes["positions"] == count


@given(graph_games(chance=True))
def test_chance_and_cycles_keep_the_value(game):
    pruned, whole = (tree(game, depth=3, pruning=each, plugins=NONE) for each in (True, False))
    assert pruned.value == pytest.approx(whole.value)


def test_the_terminal_with_and_without_unicode(engine, monkeypatch):
    assert "plain minimax 549,946" in engine("tree tictactoe --pruning").out
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    shown = spawn("tree nim --sticks 5 --pruning").out
    assert ("alpha=-inf" in shown, "cut off (" in shown, "\\" in shown) == (True, True, False)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_the_picture(engine):
    assert engine("tree nim --sticks 5 --pruning --out t.svg").status == 0
    picture = Path("t.svg").read_text(encoding="utf-8")
    assert (picture.count(">cut<"), "\N{GREEK SMALL LETTER BETA}=+∞" in picture) == (3, True)


def test_solve_reports_its_positions(engine):
    write("p.txt", "1\n")
    assert 0 < engine("solve tictactoe --json").json["positions"] < 20_000
    assert engine("solve nim --json").json["positions"] == 0
    assert engine("solve tictactoe --positions p.txt --json").json["positions"] > 0
    assert "Positions searched" in engine("solve tictactoe").out
