"""Reads a search's answer that is a move with its value: `(value, move)` or `(move, value)`.

Where moves are numbers too, one answer may not show which is which. Other answers then must.
"""

import contextlib
import numbers
from typing import Any

import attrs

from turnkit import IllegalMove
from turnkit_classroom.forms.calls import Form

ORDERS = {"value-move": 1, "move-value": 0}
"""Each order of a pair, with the index of the move in it."""


def is_pair(answer: Any) -> bool:
    """Is the answer a tuple or a list of two?"""
    return isinstance(answer, tuple | list) and len(answer) == 2


def in_order(form: Form, order: str) -> Form:
    """Return the form for a function that gives such pairs. It may still give a move alone."""

    def read(state: Any, answer: Any) -> Any:
        try:
            return form.read(state, answer)
        except IllegalMove:
            if not is_pair(answer):
                raise
        return form.read(state, answer[ORDERS[order]])

    return attrs.evolve(form, name=f"{form.name}+{order}", read=read)


def moves_in(form: Form, state: Any, answer: Any) -> dict[str, Any]:
    """Return the legal move that the answer holds, for each order in which it holds one."""
    moves: dict[str, Any] = {}
    if not is_pair(answer):
        return moves
    for order, index in ORDERS.items():
        move, value = answer[index], answer[1 - index]
        if isinstance(value, numbers.Real) and not isinstance(move, float):  # 1.0 is no move 1.
            with contextlib.suppress(IllegalMove):
                moves[order] = form.read(state, move)
    return moves
