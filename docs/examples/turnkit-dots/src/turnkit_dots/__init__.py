"""Dots and Boxes: a Turnkit game with extra turns, scores and rules that compile.

A move is a line's number. The horizontal lines come first, and then the vertical ones:

    + 0 + 1 +
    6   7   8
    + 2 + 3 +
    9   10  11
    + 4 + 5 +

A set of lines is a *bitmask*: an int in which bit `n` is 1 if line `n` is in the set. So
`1 << n` is the set of that line alone, `|` joins two sets, and `&` keeps what is in both.
"""

from string import ascii_lowercase

import attrs
from turnkit import Game, hookimpl, option

State = tuple[int, int, int, int]
"""Bitmasks of the drawn lines, p1's boxes and p2's boxes, and then the seat to move."""


@attrs.frozen
class Dots(Game[State, int]):
    """Join two dots, as in a1-b1. Complete a box to score it and move again."""

    rows: int = option(2, min=1, max=9, help="The height, in boxes.")
    columns: int = option(2, min=1, max=9, help="The width, in boxes.")

    # For each box, row by row, the bitmask of its four lines. It is worked out once.
    box_masks: tuple[int, ...] = attrs.field(init=False, repr=False)

    @box_masks.default
    def _box_masks(self) -> tuple[int, ...]:
        return tuple(
            (1 << self.across(row, column))
            | (1 << self.across(row + 1, column))
            | (1 << self.down(row, column))
            | (1 << self.down(row, column + 1))
            for row in range(self.rows)
            for column in range(self.columns)
        )

    # The lines' numbers.

    def across(self, row: int, column: int) -> int:
        """Return the line that goes right from this dot."""
        return row * self.columns + column

    def down(self, row: int, column: int) -> int:
        """Return the line that goes down from this dot."""
        return (self.rows + 1) * self.columns + row * (self.columns + 1) + column

    @property
    def line_count(self) -> int:
        return (self.rows + 1) * self.columns + self.rows * (self.columns + 1)

    # The rules.

    def start(self) -> State:
        return (0, 0, 0, 0)

    def turn(self, state: State) -> int:
        _, _, _, seat = state
        return seat

    def moves(self, state: State) -> list[int]:
        lines, _, _, _ = state
        return [line for line in range(self.line_count) if not lines & (1 << line)]

    def apply(self, state: State, move: int) -> State:
        lines, first, second, seat = state
        new_line = 1 << move
        lines |= new_line
        completed = 0
        for box, mask in enumerate(self.box_masks):
            if mask & new_line and (lines & mask) == mask:  # The new line was its fourth.
                completed |= 1 << box
        if not completed:
            return (lines, first, second, 1 - seat)
        if seat == 0:
            return (lines, first | completed, second, seat)
        return (lines, first, second | completed, seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        lines, _, _, _ = state
        if lines.bit_count() < self.line_count:
            return None
        return (self.margin(state, 0), self.margin(state, 1))

    def margin(self, state: State, seat: int) -> int:
        """Return how many more boxes this seat has than the other."""
        _, first, second, _ = state
        lead = first.bit_count() - second.bit_count()
        return lead if seat == 0 else -lead

    # Optional help for search.

    @property
    def payoff_range(self) -> tuple[float, float]:
        return (-self.rows * self.columns, self.rows * self.columns)

    def key(self, state: State) -> tuple[int, int]:
        # Who owns which box doesn't matter from here on: only the mover's lead does.
        lines, _, _, seat = state
        return (lines, self.margin(state, seat))

    def evaluate(self, state: State, seat: int) -> float:
        return self.margin(state, seat)

    # What people see. These methods are never compiled.

    def format_move(self, state: State, move: int) -> str:
        if move < self.down(0, 0):
            row, column = divmod(move, self.columns)
            return f"{dot(row, column)}-{dot(row, column + 1)}"
        row, column = divmod(move - self.down(0, 0), self.columns + 1)
        return f"{dot(row, column)}-{dot(row + 1, column)}"

    def render(self, state: State) -> str:
        _, first, second, _ = state
        rows = ["   " + "   ".join(ascii_lowercase[: self.columns + 1])]
        for row in range(self.rows):
            rows.append(self.render_dots(state, row))
            rows.append(self.render_boxes(state, row))
        rows.append(self.render_dots(state, self.rows))
        rows.append(f"Boxes: p1 {first.bit_count()}, p2 {second.bit_count()}")
        return "\n".join(rows)

    def render_dots(self, state: State, row: int) -> str:
        """Return a row of dots with its horizontal lines, as in `1  +---+   +`."""
        lines, _, _, _ = state
        text = f"{row + 1:<3}+"
        for column in range(self.columns):
            text += "---+" if lines & (1 << self.across(row, column)) else "   +"
        return text

    def render_boxes(self, state: State, row: int) -> str:
        """Return a row of boxes with their owners and vertical lines, as in `| 1 |   |`."""
        lines, first, second, _ = state

        def side(column: int) -> str:
            return "|" if lines & (1 << self.down(row, column)) else " "

        text = "   " + side(0)
        for column in range(self.columns):
            box = 1 << (row * self.columns + column)
            if first & box:
                text += " 1 "
            elif second & box:
                text += " 2 "
            else:
                text += "   "
            text += side(column + 1)
        return text.rstrip()


def dot(row: int, column: int) -> str:
    """Return a dot's name, from a1 at the top left."""
    return f"{ascii_lowercase[column]}{row + 1}"


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"dots": Dots}
