"""The puzzle of building a sorting network for four numbers, and the best such network.

A sorting network is a fixed list of comparisons. Each compares the numbers in two places, and swaps
them if they are out of order. By the zero-one principle, a network sorts any input if it sorts
every input of zeros and ones. So the puzzle follows those 16 inputs, and is solved when all are
in order.
"""

import itertools
import math
from typing import TypeVar

import attrs

from turnkit import Enumerable, Narrated, Plan, Puzzle, option

T = TypeVar("T")
Number = int | float
Move = tuple[int, int]
"""A comparison of two places, which are counted from 1."""
State = tuple[tuple[int, ...], frozenset[tuple[int, ...]]]
"""The index of the number that is in each place, and the rows that the zero-one inputs now are."""

NETWORK = ((1, 2), (3, 4), (1, 3), (2, 4), (2, 3))
"""Sort two pairs, find the least and the greatest among their ends, and then sort the middle."""
COMPARISONS = tuple(itertools.combinations(range(1, 5), 2))
SORTED_ROWS = 5
"""How many rows of zeros and ones are in order: 0000, 0001, 0011, 0111 and 1111."""


def sort4(x: Number, y: Number, z: Number, u: Number) -> tuple[Number, ...]:
    """Return the four numbers in ascending order, after exactly five comparisons."""
    numbers: tuple[Number, ...] = (x, y, z, u)
    if any(isinstance(number, float) and math.isnan(number) for number in numbers):
        raise ValueError("NaN can't be sorted; give four ordinary numbers")
    for left, right in NETWORK:
        if numbers[left - 1] > numbers[right - 1]:
            numbers = _swapped(numbers, left, right)
    return numbers


def _swapped(row: tuple[T, ...], left: int, right: int) -> tuple[T, ...]:
    """Return the row with the items in two places exchanged. Places count from 1."""
    items = list(row)
    items[left - 1], items[right - 1] = items[right - 1], items[left - 1]
    return tuple(items)


def unsorted_rows(state: State) -> list[tuple[int, ...]]:
    """Return the rows of zeros and ones that the comparisons so far can leave out of order."""
    _, rows = state
    return [row for row in rows if (1, 0) in itertools.pairwise(row)]


@attrs.frozen
class Sort4(Puzzle[State, Move], Narrated, Enumerable):
    """Sort four numbers with comparisons that would sort any four.

    The move 1-2 compares two places, and swaps their numbers if they are out of order.
    """

    numbers: tuple[Number, Number, Number, Number] = option(
        (3, 1, 4, 2), positional=True, help="The four numbers."
    )

    def __attrs_post_init__(self) -> None:
        sort4(*self.numbers)  # This refuses NaN.

    def start(self) -> State:
        zero_one_inputs = frozenset(itertools.product((0, 1), repeat=4))
        return ((0, 1, 2, 3), zero_one_inputs)

    def moves(self, state: State) -> tuple[Move, ...]:
        return COMPARISONS

    def all_moves(self) -> tuple[Move, ...]:
        return COMPARISONS

    def apply(self, state: State, move: Move) -> State:
        indices, rows = state
        left, right = move
        if self.numbers[indices[left - 1]] > self.numbers[indices[right - 1]]:
            indices = _swapped(indices, left, right)
        new_rows = set()
        for row in rows:
            if row[left - 1] > row[right - 1]:
                new_rows.add(_swapped(row, left, right))
            else:
                new_rows.add(row)
        return (indices, frozenset(new_rows))

    def is_solved(self, state: State) -> bool:
        _, rows = state  # No comparison changes a row that is in order, so those are always there.
        return len(rows) == SORTED_ROWS

    def solution(self) -> Plan[Move]:
        # Five is the least, since four comparisons can tell only 16 of the 24 orders apart.
        return Plan(NETWORK, len(NETWORK), optimal=True)

    def view(self, state: State) -> tuple[Number, ...]:
        indices, _ = state
        return tuple(self.numbers[index] for index in indices)

    def render(self, state: State) -> str:
        text = "  ".join(f"[{number}]" for number in self.view(state))
        if not self.is_solved(state):
            text += f"   ({len(unsorted_rows(state))} of the 16 zero-one inputs are unsorted)"
        return text

    def describe_rules(self) -> str:
        return (
            "Find a list of comparisons that would sort any four numbers, with as few as you can. "
            "A comparison looks at two places, and swaps their numbers if they are out of order."
            "\n\nSorting the four numbers that you see is not enough. The same comparisons are "
            "tried on every row of zeros and ones, and the puzzle is solved once all are in order."
        )

    def describe_move(self, state: State, move: Move) -> str:
        left, right = move
        comparing = f"compare[s] places {left} and {right}"
        has_swapped = self.view(self.apply(state, move)) != self.view(state)
        return f"{comparing}, and swap[s] them" if has_swapped else comparing

    def describe_outcome(self, state: State) -> str:
        return "These comparisons sort any four numbers"

    def format_move(self, state: State, move: Move) -> str:
        left, right = move
        return f"{left}-{right}"
