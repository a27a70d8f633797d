"""The table of entries is true to the bridge, and each reference notices a wrong rule."""

import ast
import inspect

import pytest

import turnkit_fast
from compiling.optimizer import optimizer
from turnkit import CHANCE, Game, InformedPuzzle, Unsupported
from turnkit_fast import bridge, comparison, entries, sampling


def game_attributes_read_by(function):
    """The names after `game.` in a function of the bridge, and in those that it calls."""
    nodes = list(ast.walk(ast.parse(inspect.getsource(function))))
    names = set()
    for node in nodes:
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("game", "setup.game"):
            names.add(node.attr)
        elif isinstance(node, ast.Name) and inspect.isfunction(getattr(bridge, node.id, None)):
            names |= game_attributes_read_by(getattr(bridge, node.id))
    return names


@pytest.mark.parametrize("entry", entries.ALL, ids=lambda entry: entry.name)
def test_the_fingerprint_follows_each_method_that_an_entry_may_call(entry):
    # These are called only where an entry's constants ask for them. The next test covers them.
    optional = {"key", "promising_moves", "heuristic"}
    assert game_attributes_read_by(entry.function) - optional <= entries.attributes_used([entry])


def test_the_fingerprint_follows_the_optional_methods():
    assert {"key", "promising_moves"} <= entries.attributes_used(entries.entries_for(Race()))
    assert "heuristic" in entries.attributes_used(entries.entries_for(Stairs()))


class Race(Game):
    """A game with every optional rule. The state is the score and the turn."""

    def start(self):
        return 0, 0

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return (1, 2, 3)

    def promising_moves(self, state):
        return (3, 1)

    def chances(self, state):
        return ((1, 0.25), (2, 0.75))

    def apply(self, state, move):
        return state[0] + move, (1, CHANCE, 0)[state[1]]

    def outcome(self, state):
        return (1, -1) if state[0] > 12 else None

    def key(self, state):
        return state[0] * 2 + state[1]

    def evaluate(self, state, seat):
        return state[0] / 16


class Stairs(InformedPuzzle):
    """A puzzle with every optional rule."""

    def start(self):
        return 9

    def moves(self, state):
        return (1, 2) if state > 1 else (1,)

    def apply(self, state, move):
        return state - move

    def is_solved(self, state):
        return state == 0

    def cost(self, state, move):
        return move + 1

    def heuristic(self, state):
        return state

    def solved_states(self):
        return (0,)

    def previous_states(self, state):
        return (state + 1, state + 2)


@pytest.fixture(scope="module")
def compiled():
    with optimizer(is_on=False):
        return {cls: turnkit_fast.turnkit_compile(cls()).rules for cls in (Race, Stairs)}


CHANGES = [
    (Race, "moves", lambda self, state: (1, 2), "3 moves, not 2"),
    (Race, "apply", lambda self, state, move: (state[0] + 1, 0), "a move leads to"),
    (Race, "promising_moves", lambda self, state: (3, 2), "a move leads to"),
    (Race, "chances", lambda self, state: ((1, 0.5), (2, 0.5)), "probability 0.25, not 0.5"),
    (Race, "outcome", lambda self, state: (-1, 1) if state[0] > 12 else None, "outcome or key"),
    (Race, "key", lambda self, state: 0, "outcome or key"),
    (Race, "evaluate", lambda self, state, seat: 9.0, "evaluate gives"),
    (Stairs, "cost", lambda self, state, move: 7, "costs 2.0, not 7.0"),
    (Stairs, "heuristic", lambda self, state: 0, "differs, after a move"),
    (Stairs, "previous_states", lambda self, state: (state + 1, state + 3), "a move leads to"),
]


@pytest.mark.parametrize(("cls", "method", "changed", "message"), CHANGES)
def test_a_rule_that_differs_from_its_compiled_form_is_noticed(
    compiled, monkeypatch, cls, method, changed, message
):
    rules = compiled[cls]
    sample = sampling.sample(rules.game)
    assert comparison.compare(rules, sample) == {}
    monkeypatch.setattr(cls, method, changed)
    with pytest.raises(comparison.Disagreement, match=message):
        comparison.compare(rules, sample)


def test_an_entry_for_another_kind_of_game_is_declined(compiled):
    with pytest.raises(Unsupported, match="this kind of game"):
        compiled[Race].routine(entries.SUCCESSORS)


def test_an_unknown_algorithm_is_declined():
    with pytest.raises(Unsupported, match="no compiled quicksort"):
        turnkit_fast.turnkit_compile(Race()).algorithm("quicksort")
