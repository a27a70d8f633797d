"""Reads a search's answer that is a move with its value: `(value, move)` or `(move, value)`.

Where moves are numbers too, one answer may not show which is which. Other answers then must.
"""

import contextlib
import itertools
import numbers
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import CHANCE, Fault, Game, IllegalMove
from turnkit.toolkit import Step, reachable
from turnkit_classroom.forms.calls import Attempt, Form, OutOfReach

ORDERS = {"value-move": 1, "move-value": 0}
"""Each order, with the index of its move."""
OTHER_POSITIONS = 4
"""How many more positions a player is asked about, to settle the order in a match."""


def is_pair(answer: Any) -> bool:
    return isinstance(answer, tuple | list) and len(answer) == 2


def in_order(form: Form, order: str) -> Form:
    """The form, for a function that returns such pairs. It may still return a move alone."""

    def read(state: Any, answer: Any) -> Any:
        try:
            return form.read(state, answer)
        except IllegalMove:
            if not is_pair(answer):
                raise
        return form.read(state, answer[ORDERS[order]])

    return attrs.evolve(form, name=f"{form.name}+{order}", read=read)


def moves_in(form: Form, state: Any, answer: Any) -> dict[str, Any]:
    """The legal move that the answer holds, for each order in which it holds one."""
    moves: dict[str, Any] = {}
    if not is_pair(answer):
        return moves
    for order, index in ORDERS.items():
        move, value = answer[index], answer[1 - index]
        if isinstance(value, numbers.Real) and not isinstance(move, float):  # 1.0 is no move 1.
            with contextlib.suppress(IllegalMove):
                moves[order] = form.read(state, move)
    return moves


def order_of(
    first: Attempt, game: Game[Any, Any], state: Any, ask: Callable[[Any], Attempt]
) -> str | None:
    """The order of a player's pairs, or None if its `first` answer is no such pair.

    `ask` calls the player at another position. Raises `Fault` if both orders remain.
    """
    answer = first.answers[0]
    orders = set(moves_in(first.form, state, answer))
    could_be_a_square = orders and all(isinstance(part, int) and part >= 0 for part in answer)
    if could_be_a_square or len(orders) > 1:
        later = (step.state for step in reachable(game, Step(state)) if step.before)
        decisions = (s for s in later if game.outcome(s) is None and game.turn(s) != CHANCE)
        for other in itertools.islice(decisions, OTHER_POSITIONS):
            with contextlib.suppress(OutOfReach):
                for other_answer in ask(other).answers:
                    orders &= set(moves_in(first.form, other, other_answer))
    if len(orders) > 1:
        raise Fault(
            f"it returned {answer!r}, which may be (value, move) or (move, value). Say which, with "
            "the option form=value-move or form=move-value, or return only the move",
            kind="illegal-move",
            answer=repr(answer),
        )
    return orders.pop() if orders else None
