"""Nim with several heaps."""

import attrs

from turnkit import Answer, Enumerable, Game, Narrated, option
from turnkit.drawing import Drawable, Part
from turnkit_nim.nim import last_stick_rule, last_stick_story, render_heap

State = tuple[int, ...]
"""The seat to move, then the heaps. So the heap that players call 1 is at index 1."""
Move = tuple[int, int]
"""Which heap, and how many sticks."""

MAX_HEAPS = 100
MAX_STICKS = 1_000_000
MAX_HEAPS_DRAWN = 12


@attrs.frozen
class MultiNim(Game[State, Move], Drawable, Narrated, Enumerable):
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

    # The rules.

    def start(self) -> State:
        return (0, *self.heaps)

    def turn(self, state: State) -> int:
        return state[0]

    def moves(self, state: State) -> list[Move]:
        return [(heap, take) for heap in range(1, len(state)) for take in range(state[heap], 0, -1)]

    def all_moves(self) -> list[Move]:
        return sorted(self.moves(self.start()))

    def apply(self, state: State, move: Move) -> State:
        seat = state[0]
        heap, take = move
        return (1 - seat, *state[1:heap], state[heap] - take, *state[heap + 1 :])

    def outcome(self, state: State) -> tuple[float, float] | None:
        if any(state[1:]):
            return None
        seat = state[0]
        # `seat` is to move, so the other seat took the last stick.
        winner = seat if self.misere else 1 - seat
        return (1.0, -1.0) if winner == 0 else (-1.0, 1.0)

    # Help for search.

    def key(self, state: State) -> tuple[int, ...]:
        """Return the sorted heaps. Neither their order nor the seat matters to the mover."""
        return tuple(sorted(state[1:]))

    def formula(self, state: State) -> Answer:
        """Return the value and a best move, by Bouton's theorem.

        The *nim-sum* is the exclusive or of the heaps. The mover loses exactly when it is 0, so a
        winning move is one that makes it 0. Misère play differs only once every heap has at most
        one stick: the winner then leaves an odd number of single sticks, not an even number.
        """
        heaps = state[1:]
        nim_sum = 0
        for size in heaps:
            nim_sum ^= size
        large_heaps = [heap for heap, size in enumerate(heaps, start=1) if size > 1]

        for heap, size in enumerate(heaps, start=1):
            target = nim_sum ^ size  # With this heap at this size, the nim-sum would be 0.
            other_heaps_are_small = large_heaps in ([], [heap])
            if self.misere and other_heaps_are_small:
                target = 1 - target
            if target < size:
                return Answer(1.0, move=(heap, size - target))

        largest_heap = heaps.index(max(heaps)) + 1
        return Answer(-1.0, move=(largest_heap, 1))

    # What people and bots see.

    def view(self, state: State) -> tuple[int, ...]:
        """Return the heaps' sizes."""
        return state[1:]

    def render(self, state: State) -> str:
        return "\n".join(f"{heap}: {render_heap(state[heap])}" for heap in range(1, len(state)))

    def describe_rules(self) -> str:
        return f"Take any number of sticks from one heap. {last_stick_rule(self.misere)}"

    def describe_move(self, state: State, move: Move) -> str:
        heap, take = move
        return f"take[s] {take:,} from heap {heap}"

    def describe_outcome(self, state: State) -> str:
        return last_stick_story(taker=1 - state[0], misere=self.misere)

    def drawing(self, state: State) -> Part | None:
        from turnkit.drawing import Heaps  # Imported late, to keep start-up quick.

        def spot_of(move: Move) -> tuple[int, int]:
            heap, take = move
            return (heap - 1, take)  # A drawing counts its heaps from 0.

        heaps = self.view(state)
        if len(heaps) > MAX_HEAPS_DRAWN:
            return None
        return Heaps(heaps, click=spot_of)
