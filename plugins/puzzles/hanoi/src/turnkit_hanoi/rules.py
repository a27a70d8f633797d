"""The rules of the Tower of Hanoi, with three or more pegs.

A state is one int, used as a bitboard. Each peg has `discs` bits of it, and peg A has the lowest.
Within a peg's bits, each disc has one, and the smallest disc has the lowest. With three discs,
0b100_001_010 has the middle disc on A, the smallest on B, and the largest on C.
"""

import string

import attrs

from turnkit import Enumerable, Narrated, Plan, Planar, Puzzle, option
from turnkit_hanoi import frame_stewart

Move = tuple[int, int]
"""The source peg and the target peg, counted from 0."""

# A tower that passes either limit is listed as numbers, and not drawn as text.
MAX_DISCS_RENDERED = 12
MAX_LINE_WIDTH = 110

MAX_DISCS_LISTED = 20
"""A peg with more discs than this is only counted."""


@attrs.frozen
class Hanoi(Puzzle[int, Move], Narrated, Enumerable, Planar):
    """Move the tower from the first peg to the last, never putting a disc on a smaller one.

    The move A-D takes the top disc of peg A to peg D.
    """

    discs: int = option(8, min=0, max=10_000, help="How many discs.")
    pegs: int = option(4, min=3, max=26, help="How many pegs.")

    def start(self) -> int:
        return (1 << self.discs) - 1  # All the bits of peg A are set.

    def moves(self, state: int) -> list[Move]:
        moves = []
        for source in range(self.pegs):
            disc = self._top(state, source)
            if disc == 0:
                continue
            this_or_smaller = 2 * disc - 1  # The disc's own bit, and every lower one.
            for target in range(self.pegs):
                # The source itself fails this test, since it holds this very disc.
                if not (state >> (target * self.discs)) & this_or_smaller:
                    moves.append((source, target))
        return moves

    def all_moves(self) -> list[Move]:
        pegs = range(self.pegs)
        return [(source, target) for source in pegs for target in pegs if source != target]

    def planes(self, state: int, seat: int) -> list[list[tuple[int]]]:
        """Return a row for each peg, for a learner. It tells for each disc whether it is there."""
        return [
            [(state >> (peg * self.discs + disc) & 1,) for disc in range(self.discs)]
            for peg in range(self.pegs)
        ]

    def apply(self, state: int, move: Move) -> int:
        source, target = move
        disc = self._top(state, source)
        lifted = state ^ (disc << (source * self.discs))
        return lifted ^ (disc << (target * self.discs))

    def is_solved(self, state: int) -> bool:
        last_peg = self.pegs - 1
        return state == self.start() << (last_peg * self.discs)

    def solution(self) -> Plan[Move]:
        # Proven for three pegs, for four (Bousch 2014), and where each disc has a peg of its own.
        proven = self.pegs <= 4 or self.discs < self.pegs
        moves = frame_stewart.moves(self.discs, self.pegs)
        return Plan(moves, frame_stewart.length(self.discs, self.pegs), optimal=proven)

    def solved_states(self) -> list[int]:
        last_peg = self.pegs - 1
        return [self.start() << (last_peg * self.discs)]

    def previous_states(self, state: int) -> list[int]:
        return [self.apply(state, move) for move in self.moves(state)]  # every move can be undone

    def view(self, state: int) -> tuple[tuple[int, ...], ...]:
        """Return each peg's discs from the bottom up, as their sizes. The smallest is 1."""
        return tuple(self._sizes(self._pile(state, peg)) for peg in range(self.pegs))

    def render(self, state: int) -> str:
        piles = self.view(state)
        names = string.ascii_uppercase[: self.pegs]
        peg_width = 2 * self.discs + 1
        if self.discs > MAX_DISCS_RENDERED or self.pegs * (peg_width + 1) > MAX_LINE_WIDTH:
            listed = [f"{name}: {_listed(pile)}" for name, pile in zip(names, piles, strict=True)]
            return "\n".join(listed)
        lines = []
        for level in reversed(range(self.discs + 1)):  # One more level shows the tips of the pegs.
            lines.append(" ".join(_slice(pile, level).center(peg_width) for pile in piles))
        lines.append(" ".join(name.center(peg_width, "-") for name in names))
        return "\n".join(lines)

    def colors(self) -> dict[str, str]:
        return {"=": "yellow"}

    def format_move(self, state: int, move: Move) -> str:
        source, target = move
        return f"{string.ascii_uppercase[source]}-{string.ascii_uppercase[target]}"

    def describe_rules(self) -> str:
        last_peg = string.ascii_uppercase[self.pegs - 1]
        return (
            f"Move the tower from peg A to peg {last_peg}, in as few moves as you can. A move "
            "takes the top disc of one peg to another, and never puts it on a smaller disc."
        )

    def describe_move(self, state: int, move: Move) -> str:
        source, target = (string.ascii_uppercase[peg] for peg in move)
        size = self._top(state, move[0]).bit_length()
        return f"move[s] disc {size} from {source} to {target}"

    def describe_outcome(self, state: int) -> str:
        return f"The whole tower stands on peg {string.ascii_uppercase[self.pegs - 1]}"

    def _sizes(self, pile: int) -> tuple[int, ...]:
        """Return the sizes of the discs in one peg's bits, the largest first."""
        digits = format(pile, f"0{self.discs}b")
        return tuple(self.discs - index for index, digit in enumerate(digits) if digit == "1")

    def _pile(self, state: int, peg: int) -> int:
        """Return the bits of one peg."""
        return (state >> (peg * self.discs)) & ((1 << self.discs) - 1)

    def _top(self, state: int, peg: int) -> int:
        """Return the bit of the peg's smallest disc, or 0 if the peg is empty."""
        pile = self._pile(state, peg)
        return pile & -pile  # In two's complement, this keeps only the lowest bit that is set.


def _slice(pile: tuple[int, ...], level: int) -> str:
    """Return a peg at one height as text: `==|==` for a disc of size 2, and `|` for no disc."""
    size = pile[level] if level < len(pile) else 0
    return "=" * size + "|" + "=" * size


def _listed(pile: tuple[int, ...]) -> str:
    """Return a peg's discs as numbers, from the bottom up."""
    if not pile:
        return "empty"
    if len(pile) > MAX_DISCS_LISTED:
        return f"{len(pile):,} discs, with {pile[-1]} on top"
    return " ".join(str(size) for size in pile)
