"""Sorting four numbers with five comparisons."""

import itertools
from typing import Any

import attrs

from turnkit import Game, Plan, Puzzle, hookimpl, option

Number = int | float
Move = tuple[int, int]
"""Two places, counted from 1."""
State = tuple[tuple[int, ...], frozenset[tuple[int, ...]]]
"""Which number is in each place, and what has become of every input of zeros and ones.

Comparisons that sort all of those sort anything: that is the zero-one principle.
"""

NETWORK = ((1, 2), (3, 4), (1, 3), (2, 4), (2, 3))
"""Sort two pairs; the winners give the least, the losers the greatest; then sort the middle."""
PAIRS = tuple(itertools.combinations(range(1, 5), 2))


def sort4(x: Number, y: Number, z: Number, u: Number) -> tuple[Number, ...]:
    """The four numbers in ascending order."""
    numbers: tuple[Number, ...] = (x, y, z, u)
    if any(isinstance(number, float) and number != number for number in numbers):
        raise ValueError("NaN has no place in an order")
    for left, right in NETWORK:
        if numbers[left - 1] > numbers[right - 1]:
            numbers = _swapped(numbers, left, right)
    return numbers


def _swapped(row: tuple[Any, ...], left: int, right: int) -> tuple[Any, ...]:
    items = list(row)
    items[left - 1], items[right - 1] = items[right - 1], items[left - 1]
    return tuple(items)


@attrs.frozen
class Sort4(Puzzle[State, Move]):
    """Sort four numbers with comparisons that would sort any four.

    The move 1-2 compares two places, and swaps their numbers if they are out of order.
    """

    numbers: tuple[Number, Number, Number, Number] = option(
        (3, 1, 4, 2), positional=True, help="The four numbers."
    )

    def __attrs_post_init__(self) -> None:
        sort4(*self.numbers)  # refuses NaN

    def start(self) -> State:
        return ((0, 1, 2, 3), frozenset(itertools.product((0, 1), repeat=4)))

    def moves(self, state: State) -> tuple[Move, ...]:
        return PAIRS

    def apply(self, state: State, move: Move) -> State:
        places, inputs = state
        left, right = move
        if self.numbers[places[left - 1]] > self.numbers[places[right - 1]]:
            places = _swapped(places, left, right)
        compared = (_swapped(r, left, right) if r[left - 1] > r[right - 1] else r for r in inputs)
        return (places, frozenset(compared))

    def is_solved(self, state: State) -> bool:
        return len(state[1]) == 5  # 0000, 0001, 0011, 0111 and 1111 are always there

    def solution(self) -> Plan[Move]:
        # Four comparisons can tell only 16 of the 24 orders apart.
        return Plan(NETWORK, len(NETWORK), optimal=True)

    def view(self, state: State) -> tuple[Number, ...]:
        return tuple(self.numbers[index] for index in state[0])

    def render(self, state: State) -> str:
        row = "  ".join(f"[{number}]" for number in self.view(state))
        left = len(state[1]) - 5
        return f"{row}   ({left} of the 16 zero-one inputs are unsorted)" if left else row

    def format_move(self, state: State, move: Move) -> str:
        return f"{move[0]}-{move[1]}"


def _call(function: Any, game: Sort4, *numbers: Number) -> Any:
    """The judge sees every sequence as a list, so whatever is not a tuple goes as text."""
    result = function(*numbers)
    return result if result is None or isinstance(result, tuple) else repr(result)[:80]


def _judge(numbers: tuple[Any, ...], result: Any) -> dict[str, Any]:
    expected = list(sort4(*numbers))
    if result is None:
        return {
            "legal": False,
            "correct": False,
            "expected": expected,
            "remark": "it returned nothing",
        }
    if not isinstance(result, list):
        return {
            "legal": False,
            "correct": False,
            "expected": expected,
            "remark": "what it returned is not a tuple",
        }
    legal = len(result) == 4 and all(
        result.count(number) == numbers.count(number) for number in numbers
    )
    remark = "" if result == expected else "not in order" if legal else "not the same four numbers"
    return {"legal": legal, "correct": result == expected, "expected": expected, "remark": remark}


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    return {"sort4": Sort4}


@hookimpl(optionalhook=True)
def turnkit_exercise(game: Game[Any, Any]) -> dict[str, Any] | None:
    """`f(x, y, z, u)` on every order of four numbers, then on every pattern of ties."""
    if not isinstance(game, Sort4):
        return None
    patterns = [
        ranks
        for distinct in (4, 3, 2, 1)
        for ranks in itertools.product(range(distinct), repeat=4)
        if len(set(ranks)) == distinct
    ]
    # The values vary, so that no answer can rely on their being small, positive or whole.
    scales = itertools.cycle([(1, 2, 3, 4), (-1, 0, 2, 10), (-30, -7, -2, 0), (0.5, 1, 1.5, 1000)])
    cases = [
        tuple(scale[rank] for rank in ranks) for ranks, scale in zip(patterns, scales, strict=False)
    ]
    task = "Return the four numbers in ascending order, as a tuple."
    return {
        "cases": cases,
        "judge": _judge,
        "forbidden": ("sort", "sorted"),
        "call": _call,
        "task": task,
    }


@hookimpl(trylast=True)
def turnkit_drawing(game: object) -> Any:
    if not isinstance(game, Sort4):
        return None
    from turnkit_sort4 import drawing

    return drawing.of(game)
