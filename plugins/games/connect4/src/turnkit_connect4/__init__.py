"""Connect Four on bitboards.

A *bitboard* is a set of cells kept as one int, with a bit for each cell. `a | b` is the union of
two sets, and `a & b` is their intersection. On the usual board, the cells have these bits:

    6 13 20 27 34 41 48    <- a spare bit on top of each column, always 0
    -------------------
    5 12 19 26 33 40 47
    4 11 18 25 32 39 46
    3 10 17 24 31 38 45
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42    <- the bottom row

A column's `height` is its number of bits, here 7. A left shift moves all stones one step at once:

    << 1       up            << height + 1    right and up
    << height  right         << height - 1    right and down

The spare bits keep a line from running on from the top of one column into the next.
"""

import attrs

from turnkit import Enumerable, Game, Narrated, Planar, Symmetric, hookimpl, option
from turnkit.drawing import Drawable, Part

State = tuple[int, int, int]
"""The mover's stones, the other seat's stones, and the seat to move."""

THREAT_WORTH = 4
"""What `evaluate` gives for an empty cell that would complete a four."""
HALF_A_WIN = 20
"""The lead that `evaluate` values at 0.5."""

RANK_BITS = 4
MAX_RANK = 0b1111
"""`promising_moves` gives each column a rank, which must fit in `RANK_BITS` bits."""


@attrs.frozen
class ConnectFour(Game[State, int], Drawable, Narrated, Symmetric, Enumerable, Planar):
    """Drop stones into columns, numbered from 1, and get four in a row."""

    rows: int = option(6, min=1, max=30, help="The board's height.")
    columns: int = option(7, min=1, max=30, help="The board's width.")

    _bottom: int = attrs.field(init=False, repr=False)
    """The bitboard of the bottom row."""
    _board: int = attrs.field(init=False, repr=False)
    """The bitboard of all cells, without the spare bits."""
    _centre_first: tuple[tuple[int, int], ...] = attrs.field(init=False, repr=False)
    """Each column's number and bitboard, the likeliest best first."""

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        height = self.rows + 1
        numbers = range(1, self.columns + 1)
        centre = (self.columns + 1) / 2
        order = sorted(numbers, key=lambda column: abs(column - centre))
        centre_first = tuple((column, self._column(column)) for column in order)
        # The class is frozen, so this is the only way to set a field.
        object.__setattr__(self, "_bottom", sum(1 << ((column - 1) * height) for column in numbers))
        object.__setattr__(self, "_board", sum(self._column(column) for column in numbers))
        object.__setattr__(self, "_centre_first", centre_first)

    # The rules. A move is a column's number.

    def start(self) -> State:
        return (0, 0, 0)

    def turn(self, state: State) -> int:
        _, _, seat = state
        return seat

    def moves(self, state: State) -> list[int]:
        mine, theirs, _ = state
        playable = self._playable(mine | theirs)
        return [column for column, cells in self._centre_first if playable & cells]

    def all_moves(self) -> range:
        return range(1, self.columns + 1)

    def planes(self, state: State, seat: int) -> list[list[tuple[int, int]]]:
        """Return the rows from the top, for a learner. A cell tells: is it mine, is it theirs?"""
        mine, theirs, mover = state
        if seat != mover:
            mine, theirs = theirs, mine
        height = self.rows + 1
        end = self.columns * height
        return [
            [(mine >> bit & 1, theirs >> bit & 1) for bit in range(row, end, height)]
            for row in reversed(range(self.rows))
        ]

    def apply(self, state: State, move: int) -> State:
        mine, theirs, seat = state
        stone = self._playable(mine | theirs) & self._column(move)
        return (theirs, mine | stone, 1 - seat)  # The other seat is the mover from here on.

    def outcome(self, state: State) -> tuple[float, float] | None:
        mine, theirs, seat = state
        height = self.rows + 1
        # Only the seat that has just moved can have four in a row.
        straight = _fours(theirs, 1) | _fours(theirs, height)
        diagonal = _fours(theirs, height - 1) | _fours(theirs, height + 1)
        if straight | diagonal:
            return (1.0, -1.0) if seat == 1 else (-1.0, 1.0)
        if (mine | theirs) == self._board:
            return (0.0, 0.0)
        return None

    def _column(self, column: int) -> int:
        """Return the bitboard of one column."""
        first_column = (1 << self.rows) - 1
        return first_column << ((column - 1) * (self.rows + 1))

    def _playable(self, stones: int) -> int:
        """Return the lowest empty cell of each column that isn't full, given all the stones.

        Adding the bottom row carries up to that cell. In one column, with the bottom on the right:

            stones   0 000111
            bottom + 0 000001
                   = 0 001000

        In a full column the carry reaches the spare bit, which `& self._board` removes.
        """
        return (stones + self._bottom) & self._board

    # Help for search.

    def key(self, state: State) -> int:
        """Return one number for a position and its mirror image.

        The pattern has the mover's stones, and a marker just above the top stone of each column.
        That tells the whole position: any other cell below a marker holds the other seat's stone.
        """
        mine, theirs, _ = state
        pattern = mine + (mine | theirs) + self._bottom
        return min(pattern, self._mirrored(pattern))

    def symmetries(self, state: State) -> list[State]:
        """Return the mirror image, so that a learner learns two positions from one."""
        mine, theirs, seat = state
        return [(self._mirrored(mine), self._mirrored(theirs), seat)]

    def _mirrored(self, cells: int) -> int:
        """Take the columns off one end of a bitboard, and push them on to the other end."""
        height = self.rows + 1
        first_column = (1 << height) - 1
        mirrored = 0
        for _ in range(self.columns):
            mirrored = (mirrored << height) | (cells & first_column)
            cells >>= height
        return mirrored

    def promising_moves(self, state: State) -> list[int]:
        """Return the columns worth searching, first those that leave the mover most threats."""
        mine, theirs, _ = state
        empty = self._board ^ (mine | theirs)
        candidates = self._sensible_cells(mine, theirs)

        # Sorting a list would be slow here. So each column's rank is kept in four bits of one int,
        # and the columns are then read out rank by rank. Rank 0 means that a column is left out.
        ranks = 0
        best_rank = 0
        for column, cells in self._centre_first:
            cell = candidates & cells
            if cell:
                rank = 1
                if cell != candidates:  # A lone candidate needs no ranking.
                    threats = (self._threats(mine | cell) & empty).bit_count()
                    rank += min(MAX_RANK - 1, threats)
                ranks |= rank << (RANK_BITS * (column - 1))
                best_rank = max(best_rank, rank)
        return [
            column
            for rank in range(best_rank, 0, -1)
            for column, _ in self._centre_first
            if (ranks >> (RANK_BITS * (column - 1))) & MAX_RANK == rank
        ]

    def _sensible_cells(self, mine: int, theirs: int) -> int:
        """Return the mover's winning cells if there are any, or else those that don't lose at once.

        Where every move loses at once, any one cell will do.
        """
        playable = self._playable(mine | theirs)
        wins = self._threats(mine) & playable
        if wins:
            return wins

        empty = self._board ^ (mine | theirs)
        their_threats = self._threats(theirs) & empty
        blocks = their_threats & playable
        if blocks:  # The mover must block. Against two threats, either block loses.
            return _lowest_bit(blocks)

        # A stone just below one of their threats would let them play there.
        safe = playable & ~(their_threats >> 1)
        if safe:
            return safe
        return _lowest_bit(playable)

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate from each seat's threats, and from its stones near the centre."""
        mine, theirs, mover = state
        empty = self._board ^ (mine | theirs)
        my_threats = (self._threats(mine) & empty).bit_count()
        their_threats = (self._threats(theirs) & empty).bit_count()
        lead = THREAT_WORTH * (my_threats - their_threats)
        for column, cells in self._centre_first:
            extra_stones = (mine & cells).bit_count() - (theirs & cells).bit_count()
            distance_from_side = min(column - 1, self.columns - column)
            lead += extra_stones * distance_from_side
        if seat != mover:
            lead = -lead
        return lead / (abs(lead) + HALF_A_WIN)  # Always between -1 and 1, so a real win is better.

    def _threats(self, stones: int) -> int:
        """Return the cells, taken or not, that would give these stones four in a row."""
        height = self.rows + 1
        vertical = (stones << 1) & (stones << 2) & (stones << 3)  # Only from above, on three.
        diagonal = _completing_cells(stones, height - 1) | _completing_cells(stones, height + 1)
        horizontal = _completing_cells(stones, height)
        return (vertical | horizontal | diagonal) & self._board

    # What people and bots see.

    def view(self, state: State) -> tuple[str, ...]:
        """Return the rows from the top, with X for p1, O for p2 and a dot for an empty cell."""
        mine, theirs, seat = state
        crosses, noughts = (mine, theirs) if seat == 0 else (theirs, mine)
        height = self.rows + 1
        rows = []
        for row in reversed(range(self.rows)):
            marks = ""
            for column in range(self.columns):
                cell = 1 << (column * height + row)
                if crosses & cell:
                    marks += "X"
                elif noughts & cell:
                    marks += "O"
                else:
                    marks += "."
            rows.append(marks)
        return tuple(rows)

    def render(self, state: State) -> str:
        width = len(str(self.columns))
        lines = []
        for row in self.view(state):
            marks = " ".join(mark.rjust(width) for mark in row)
            lines.append(f"| {marks} |")
        numbers = " ".join(str(column).rjust(width) for column in range(1, self.columns + 1))
        lines.append(f"  {numbers}")
        return "\n".join(lines)

    def colors(self) -> dict[str, str]:
        return {"X": "red", "O": "yellow"}

    def side_name(self, seat: int) -> str:
        return ("red", "yellow")[seat]

    def describe_rules(self) -> str:
        return (
            "Drop a disc into a column, where it falls to the lowest empty hole. Four of your "
            "discs in a row win: across, upright or diagonally. A full board is a draw."
        )

    def describe_move(self, state: State, move: int) -> str:
        return f"play[s] column {move}"

    def describe_outcome(self, state: State) -> str:
        direction, cells = self._winning_line(state)
        if not cells:
            return "The board is full, and nobody has four in a row"
        _, _, seat = state
        first, last = cells[0][1] + 1, cells[-1][1] + 1
        where = f"in column {first}" if first == last else f"from column {first} to {last}"
        return f"[p{2 - seat}] [has|have] four in a row, {direction} {where}"

    def _winning_line(self, state: State) -> tuple[str, list[tuple[int, int]]]:
        """Return how a four lies, and the `(row, column)` of its cells, from the top left."""
        _, last_movers, _ = state
        height = self.rows + 1
        steps = (1, height, height - 1, height + 1)
        directions = ("upright", "across", "diagonally", "diagonally")
        for step, direction in zip(steps, directions, strict=True):
            if fours := _fours(last_movers, step):
                first_bit = _lowest_bit(fours).bit_length() - 1
                places = [divmod(first_bit + stone * step, height) for stone in range(4)]
                return direction, [(self.rows - 1 - level, column) for column, level in places]
        return "", []

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Grid  # Imported late, to keep start-up quick.

        discs = {"X": "red", "O": "yellow"}
        _, winning = self._winning_line(state)
        return Grid(
            self.view(state),
            discs,
            click=lambda column: column - 1,
            style="holes",
            labels="columns",
            winning=winning,
        )


def _fours(stones: int, step: int) -> int:
    """Return the cells at which four stones in a row begin, in the direction of the shift `step`.

    A pair is a stone with another one step on. A four is a pair with another two steps on:

        stones   . X X X X . X X .
        pairs    . X X X . . X . .
        fours    . X . . . . . . .
    """
    pairs = stones & (stones >> step)
    return pairs & (pairs >> (2 * step))


def _completing_cells(stones: int, step: int) -> int:
    """Return the cells that would complete a four, in the direction of the shift `step`.

    Such a cell, drawn as `_`, can lie at any of four places in the line:

        X X X _    X X _ X        two stones behind it, and one more
        _ X X X    X _ X X        two stones ahead of it, and one more
    """
    one_behind = stones << step
    one_ahead = stones >> step
    two_behind = one_behind & (stones << (2 * step))
    two_ahead = one_ahead & (stones >> (2 * step))
    late_in_line = two_behind & ((stones << (3 * step)) | one_ahead)
    early_in_line = two_ahead & ((stones >> (3 * step)) | one_behind)
    return late_in_line | early_in_line


def _lowest_bit(cells: int) -> int:
    """Return a bitboard's first cell alone. Negation flips every bit above the lowest 1."""
    return cells & -cells


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"connect4": ConnectFour}
