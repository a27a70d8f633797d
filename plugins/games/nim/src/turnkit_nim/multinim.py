"""Nim with several heaps."""

import functools
import operator

import attrs

from turnkit import Answer, Game, option
from turnkit_nim.nim import draw_heap

State = tuple[int, ...]
"""The seat to move, then the heaps. So the heap that players call 1 is at index 1."""
Move = tuple[int, int]
"""Which heap, and how many sticks."""

MAX_HEAPS = 100
MAX_STICKS = 1_000_000


@attrs.frozen
class MultiNim(Game[State, Move]):
    """Take any number of sticks from one heap. Whoever takes the last one wins.

    The move 2:3 takes three sticks from the second heap.
    """

    heaps: tuple[int, ...] = option((3, 4, 5), min=0, help="The heaps' sizes.")
    misere: bool = option(False, help="Whoever takes the last stick loses.")

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        if not 1 <= len(self.heaps) <= MAX_HEAPS or sum(self.heaps) > MAX_STICKS:
            raise ValueError(
                f"give 1 to {MAX_HEAPS} heaps, with at most {MAX_STICKS:,} sticks in all"
            )

    def start(self) -> State:
        return (0, *self.heaps)

    def turn(self, state: State) -> int:
        return state[0]

    def moves(self, state: State) -> list[Move]:
        return [(heap, take) for heap in range(1, len(state)) for take in range(state[heap], 0, -1)]

    def apply(self, state: State, move: Move) -> State:
        heap, take = move
        return (1 - state[0], *state[1:heap], state[heap] - take, *state[heap + 1 :])

    def outcome(self, state: State) -> tuple[float, float] | None:
        if any(state[1:]):
            return None
        winner = state[0] if self.misere else 1 - state[0]
        return (1.0, -1.0) if winner == 0 else (-1.0, 1.0)

    def view(self, state: State) -> tuple[int, ...]:
        return state[1:]

    def key(self, state: State) -> tuple[int, ...]:
        return tuple(sorted(state[1:]))

    def render(self, state: State) -> str:
        return "\n".join(f"{heap}: {draw_heap(state[heap])}" for heap in range(1, len(state)))

    def formula(self, state: State) -> Answer:
        """Bouton's theorem: the mover loses exactly when the heaps' exclusive or is 0."""
        heaps = state[1:]
        total = functools.reduce(operator.xor, heaps)
        large = sum(size > 1 for size in heaps)
        for heap, size in enumerate(heaps, 1):
            left = total ^ size
            if self.misere and large == (size > 1):
                left ^= 1  # No other heap is large, and misère wants an odd number of singles.
            if left < size:
                return Answer(1.0, move=(heap, size - left))
        return Answer(-1.0, move=(heaps.index(max(heaps)) + 1, 1))
