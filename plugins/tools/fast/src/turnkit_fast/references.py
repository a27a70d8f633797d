"""What each entry of the compiled rules should give, worked out by the plain rules.

A *reference* calls one compiled entry in one position. It returns a phrase that says how the result
differs from plain Python's, or None if the two agree.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from turnkit import CHANCE, traits
from turnkit_fast.bridge import Setup
from turnkit_fast.compiler.backend.loader import Routine
from turnkit_fast.compiler.runtime import Context, array
from turnkit_fast.positions import OVER, Position

NEIGHBOURS_COMPARED = 6
"""About how many of a position's neighbours are compared. Their number is always compared."""


class Neighbour(NamedTuple):
    """A state that is one move away from another."""

    state: Any
    probability: float | None = None
    cost: float | None = None


class Trial:
    """One unfinished position, both as a state and packed, in which entries are tried."""

    def __init__(self, setup: Setup, context: Context, state: Any, position: Position) -> None:
        self.setup = setup
        self.game = setup.game
        self.context = context
        self.state = state
        self.position = position

    @functools.cached_property
    def children(self) -> list[Neighbour]:
        """The children by the plain rules. Several entries list them, so they are kept."""
        game, state = self.game, self.state
        if self.position.turn != CHANCE:
            return [Neighbour(game.apply(state, move)) for move in game.moves(state)]
        return [
            Neighbour(game.apply(state, move), probability=float(probability))
            for move, probability in game.chances(state)
            if probability > 0
        ]


Reference = Callable[[Trial, Routine], str | None]
FieldCheck = Callable[[Trial, Position, Any], bool]
"""Says whether the fields that an entry filled in for a position are right for this state."""


def children(trial: Trial, routine: Routine) -> str | None:
    """Compare all children, with their turns and payoffs."""
    return _compare_list(trial, routine, trial.children, _has_right_turn)


def keyed_children(trial: Trial, routine: Routine) -> str | None:
    """Compare all children, with their turns, payoffs and keys."""
    return _compare_list(trial, routine, trial.children, _has_right_turn_and_key)


def promising_children(trial: Trial, routine: Routine) -> str | None:
    """Compare the children that `promising_moves` leads to, or all if the game lacks that."""
    game, state = trial.game, trial.state
    expected = trial.children
    if traits(game).has_promising_moves and trial.position.turn != CHANCE:
        expected = [Neighbour(game.apply(state, move)) for move in game.promising_moves(state)]
    return _compare_list(trial, routine, expected, _has_right_turn_and_key)


def first_child(trial: Trial, routine: Routine) -> str | None:
    """Compare the child at index 0, and the number of children."""
    if trial.position.turn == CHANCE:
        return None  # The entry also counts moves of probability 0, which the list leaves out.
    found = type(trial.position)()
    count = routine(trial.context, trial.position, 0, found)
    if count != len(trial.children):
        return _wrong_count(count, trial.children)
    return _compare_with_any(trial, found, trial.children, 0, _has_right_turn)


def estimate(trial: Trial, routine: Routine) -> str | None:
    """Compare the evaluation for each seat."""
    for seat in range(trial.game.seats):
        compiled = routine(trial.context, trial.position, seat)
        plain = trial.game.evaluate(trial.state, seat)
        if compiled != plain:
            return f"evaluate gives {compiled}, not {plain},"
    return None


def successors(trial: Trial, routine: Routine) -> str | None:
    """Compare a puzzle's children, and which of them are solved."""
    return _compare_list(trial, routine, trial.children, _has_right_solved_mark)


def successors_with_costs(trial: Trial, routine: Routine) -> str | None:
    """Compare an informed puzzle's children, with the costs of their moves."""
    return _compare_list(trial, routine, _children_with_costs(trial), _has_right_solved_mark)


def successors_with_heuristics(trial: Trial, routine: Routine) -> str | None:
    """Compare an informed puzzle's children, with their costs and heuristics."""
    return _compare_list(trial, routine, _children_with_costs(trial), _has_right_heuristic)


def predecessors(trial: Trial, routine: Routine) -> str | None:
    """Compare the states that come before this one. The entry fills in no other field."""
    expected = [Neighbour(parent) for parent in trial.game.previous_states(trial.state)]
    return _compare_list(trial, routine, expected, lambda trial, found, state: True)


def _children_with_costs(trial: Trial) -> list[Neighbour]:
    """Return an informed puzzle's children, each with the cost of its move."""
    game, state = trial.game, trial.state
    return [
        Neighbour(game.apply(state, move), cost=float(game.cost(state, move)))
        for move in game.moves(state)
    ]


def _compare_list(
    trial: Trial, routine: Routine, expected: list[Neighbour], has_right_fields: FieldCheck
) -> str | None:
    """Call an entry that lists neighbours, and compare their number and a sample of them."""
    room = len(expected)
    if trial.position.turn == CHANCE:
        room = len(trial.game.chances(trial.state))  # The entry wants room for every chance move.
    found = array(type(trial.position), room)
    count = routine(trial.context, trial.position, found, 0)
    if count != len(expected):
        return _wrong_count(count, expected)
    for index in range(0, count, count // NEIGHBOURS_COMPARED + 1):
        difference = _compare_with_any(trial, found[index], expected, index, has_right_fields)
        if difference:
            return difference
    return None


def _wrong_count(count: int, expected: list[Neighbour]) -> str:
    return f"there are {count} moves, not {len(expected)},"


def _compare_with_any(
    trial: Trial,
    found: Position,
    expected: list[Neighbour],
    index: int,
    has_right_fields: FieldCheck,
) -> str | None:
    """Compare a position with `expected[index]`, but accept any other of the neighbours too.

    A cached function may give Python the same moves in another order.
    """
    difference = _compare_one(trial, found, expected[index], has_right_fields)
    if difference is None:
        return None
    if any(_compare_one(trial, found, other, has_right_fields) is None for other in expected):
        return None
    return difference


def _compare_one(
    trial: Trial, found: Position, expected: Neighbour, has_right_fields: FieldCheck
) -> str | None:
    """Compare a position that compiled code wrote with one neighbour."""
    reached = trial.setup.states.unpack(bytes(found.state))
    if reached != expected.state:
        return f"a move leads to {reached!r:.300}"
    if expected.probability is not None and found.probability != expected.probability:
        return f"a move has the probability {found.probability}, not {expected.probability},"
    if expected.cost is not None and found.cost != expected.cost:
        return f"a move costs {found.cost}, not {expected.cost},"
    if not has_right_fields(trial, found, expected.state):
        return f"the turn, outcome or key of {expected.state!r:.300} differs, after a move"
    return None


def _has_right_turn(trial: Trial, found: Position, state: Any) -> bool:
    payoffs = trial.game.outcome(state)
    if payoffs is None:
        return bool(found.turn == trial.game.turn(state))
    return found.turn == OVER and list(found.payoffs) == list(payoffs)


def _has_right_turn_and_key(trial: Trial, found: Position, state: Any) -> bool:
    """Return whether the turn is right, and the key too if a seat is to move."""
    if not _has_right_turn(trial, found, state):
        return False
    keys = trial.setup.keys
    if keys is None or found.turn in (OVER, CHANCE):
        return True
    return bool(keys.unpack(bytes(found.key)) == trial.game.key(state))


def _has_right_solved_mark(trial: Trial, found: Position, state: Any) -> bool:
    return (found.turn == OVER) == bool(trial.game.is_solved(state))


def _has_right_heuristic(trial: Trial, found: Position, state: Any) -> bool:
    if not _has_right_solved_mark(trial, found, state):
        return False
    return found.turn == OVER or found.heuristic == max(0.0, float(trial.game.heuristic(state)))
