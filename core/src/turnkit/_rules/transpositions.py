"""Finds equal states that the rules tell apart, as when they read the order of a set.

A *transposition* is the same position, reached by the same moves in another order.
"""

import contextlib
import itertools
from collections.abc import Iterator
from reprlib import repr as show
from typing import Any

from turnkit._api.game import Rules, possible_moves
from turnkit._rules.walks import Step

_REORDERED_MOVES = 3
"""With two seats that take turns, three moves include two of one seat."""


def difference_from_equal_state(game: Rules[Any, Any], step: Step) -> str | None:
    """Return a message if the rules treat a transposition of this position differently."""
    with contextlib.suppress(Exception, SystemExit):  # Such a fault shows when a search gets there.
        for other in _transpositions(game, step):
            answers = _answers(game, step.state)
            other_answers = _answers(game, other.state)
            for rule, answer in answers.items():
                other_answer = other_answers.get(rule)
                if answer != other_answer:
                    return (
                        f"In {type(game).__name__}, the moves '{' '.join(step.names(game))}' and "
                        f"'{' '.join(other.names(game))}' lead to equal states, but {rule} gives "
                        f"{show(answer)} for one and {show(other_answer)} for the other. "
                        "Equal sets may give their members in different orders, so use sorted() "
                        "wherever the order matters."
                    )
    return None


def _transpositions(game: Rules[Any, Any], step: Step) -> Iterator[Step]:
    """Yield the equal states to which the last few moves lead in another order.

    A state that also prints alike is left out, since its sets have the same order.
    """
    origin = step
    moves: list[Any] = []
    while origin.before and len(moves) < _REORDERED_MOVES:
        moves.insert(0, origin.move)
        origin = origin.before
    _original_order, *other_orders = itertools.permutations(moves)
    for order in other_orders:
        other = _played(game, origin, order)
        if other and other.state == step.state and repr(other.state) != repr(step.state):
            yield other


def _played(game: Rules[Any, Any], step: Step, moves: tuple[Any, ...]) -> Step | None:
    """Return the position after these moves, or None if one of them is not legal."""
    for move in moves:
        if game.outcome(step.state) is not None or move not in possible_moves(game, step.state):
            return None
        step = Step(game.apply(step.state, move), move, step)
    return step


def _answers(game: Rules[Any, Any], state: Any) -> dict[str, Any]:
    """Return what each rule says of a position, leaving out the order of the moves."""
    payoffs = game.outcome(state)
    if payoffs is not None:
        return {"outcome": tuple(payoffs)}
    children = {game.apply(state, move) for move in possible_moves(game, state)}
    return {"outcome": None, "turn": game.turn(state), "applying each move": children}
