"""The rules. A state is one int with `discs` bits for each peg, the smallest disc lowest."""

import string

import attrs

from turnkit import Plan, Puzzle, option
from turnkit_hanoi import frame_stewart

Move = tuple[int, int]
"""From which peg to which, counted from 0."""

DRAWN_DISCS = 12


@attrs.frozen
class Hanoi(Puzzle[int, Move]):
    """Move the tower from the first peg to the last, never putting a disc on a smaller one.

    The move A-D takes the top disc of peg A to peg D.
    """

    discs: int = option(8, min=0, max=10_000, help="How many discs.")
    pegs: int = option(4, min=3, max=26, help="How many pegs.")

    def start(self) -> int:
        return (1 << self.discs) - 1

    def moves(self, state: int) -> list[Move]:
        moves = []
        for source in range(self.pegs):
            disc = self._top(state, source)
            if disc:
                for target in range(self.pegs):
                    if not state >> target * self.discs & (2 * disc - 1):  # none as small is there
                        moves.append((source, target))
        return moves

    def apply(self, state: int, move: Move) -> int:
        source, target = move
        disc = self._top(state, source)
        return state ^ disc << source * self.discs ^ disc << target * self.discs

    def is_solved(self, state: int) -> bool:
        return state == self.start() << (self.pegs - 1) * self.discs

    def solution(self) -> Plan[Move]:
        # Proven for three pegs, for four (Bousch 2014), and where each disc has a peg of its own.
        proven = self.pegs <= 4 or self.discs < self.pegs
        moves = frame_stewart.moves(self.discs, self.pegs)
        return Plan(moves, frame_stewart.length(self.discs, self.pegs), optimal=proven)

    def solved_states(self) -> list[int]:
        return [self.start() << (self.pegs - 1) * self.discs]

    def previous_states(self, state: int) -> list[int]:
        return [self.apply(state, move) for move in self.moves(state)]  # every move can be undone

    def view(self, state: int) -> tuple[tuple[int, ...], ...]:
        """Each peg's discs from the bottom up. The smallest is 1."""
        piles = (f"{self._pile(state, peg):0{self.discs}b}" for peg in range(self.pegs))
        return tuple(
            tuple(self.discs - i for i, bit in enumerate(pile) if bit == "1") for pile in piles
        )

    def render(self, state: int) -> str:
        piles = dict(zip(string.ascii_uppercase, self.view(state), strict=False))
        width = 2 * self.discs + 1
        if self.discs > DRAWN_DISCS or self.pegs * (width + 1) > 110:
            return "\n".join(f"{name}: {_listed(pile)}" for name, pile in piles.items())
        rows = [
            [("=" * pile[level] if level < len(pile) else "") for pile in piles.values()]
            for level in reversed(range(self.discs + 1))
        ]
        lines = [" ".join(f"{half}|{half}".center(width) for half in row) for row in rows]
        return "\n".join([*lines, " ".join(name.center(width, "-") for name in piles)])

    def colors(self) -> dict[str, str]:
        return {"=": "yellow"}

    def format_move(self, state: int, move: Move) -> str:
        return f"{string.ascii_uppercase[move[0]]}-{string.ascii_uppercase[move[1]]}"

    def _pile(self, state: int, peg: int) -> int:
        return state >> peg * self.discs & (1 << self.discs) - 1

    def _top(self, state: int, peg: int) -> int:
        """The bit of the peg's smallest disc, or 0."""
        pile = self._pile(state, peg)
        return pile & -pile


def _listed(pile: tuple[int, ...]) -> str:
    if len(pile) > 20:
        return f"{len(pile):,} discs, with {pile[-1]} on top"
    return " ".join(map(str, pile)) or "empty"
