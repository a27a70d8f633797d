"""A move's name is the same in every process, and names that are spelled otherwise still open."""

import dataclasses
import os
from typing import NamedTuple

import attrs
import pytest

import turnkit
from support import spawn, write

pytestmark = pytest.mark.usefixtures("samples")


def offering(*moves, base=turnkit.Puzzle):
    class Offer(base):
        def start(self):
            return 0

        def moves(self, state):
            return moves

        def apply(self, state, move):
            return 1

        def is_solved(self, state):
            return state == 1

    return Offer()


def names(game):
    return [game.format_move(0, move) for move in game.moves(0)]


@dataclasses.dataclass(frozen=True)
class Crossing:
    people: frozenset

    def __str__(self):
        return "+".join(self.people)


class Trip(NamedTuple):
    crossing: Crossing


class Piece:
    def __init__(self, color):
        self.color = color


def up():
    pass


def test_sets_are_sorted_at_any_depth():
    letters = frozenset("hgfedcba")
    nested = frozenset([frozenset("dc"), frozenset("ba")])
    assert names(offering(frozenset([100, 9, 8]), nested, Trip(Crossing(letters)))) == [
        "frozenset({8_9_100})",
        "frozenset({frozenset({'a'_'b'})_frozenset({'c'_'d'})})",
        "a+b+c+d+e+f+g+h",
    ]


def test_an_authors_format_move_gets_sorted_sets_and_may_call_super():
    @attrs.frozen
    class Own(turnkit.Puzzle):
        def format_move(self, state, move):
            return "".join(move[0]) + super().format_move(state, move[1])

    assert names(offering((frozenset("hgfedcba"), 1), base=Own)) == ["abcdefgh1"]


def test_no_name_holds_an_address():
    game = offering(Piece("red"), (Piece("blue"), 2), up, object(), lambda: 1)
    assert names(game) == ["Piece(color='red')", "Piece(color='blue'):2", "up", "move4", "move5"]


def test_a_name_in_another_order_is_the_same_move_and_an_anagram_is_not():
    one, other = frozenset([("a", "b"), ("c", "d")]), frozenset([("a", "d"), ("c", "b")])
    name = "frozenset({('c'_'b')_('a'_'d')})"
    assert offering(one, other).parse_move(0, name) == other
    with pytest.raises(turnkit.IllegalMove):
        offering(one).parse_move(0, name)
    many = frozenset("abcdefghijkl")
    text = "frozenset({" + "_".join(map(repr, "lkajbicdhegf")) + "})"
    assert offering(many).parse_move(0, text) == many


@pytest.mark.slow
def test_a_seed_repeats_a_game_whose_moves_come_from_a_set():
    write(
        "pick.py",
        """
        import turnkit
        class Pick(turnkit.Puzzle):
            def start(self): return frozenset("abcdefghij")
            def moves(self, state): return list(state)
            def apply(self, state, move): return state - {move}
            def is_solved(self, state): return not state
        """,
    )
    unset = {name: value for name, value in os.environ.items() if name != "PYTHONHASHSEED"}
    first, second = (spawn("play pick.py --p1 random --seed 1 --json", env=unset) for _ in "12")
    assert first.json["moves"] == second.json["moves"]
