"""Shows a pattern in the terminal."""

from collections.abc import Sequence

from turnkit import Terminal
from turnkit_patterns.results import DRAW, LOSS, WIN, Pattern

MAX_COLUMNS = 20
MAX_LINE_LENGTH = 90
MAX_SIZES_SHOWN = 120
MAX_LOSSES_SHOWN = 60
LOSSES_PER_LINE = 10

_LETTERS = {WIN: ".", DRAW: "=", LOSS: "L"}


def show_pattern(found: Pattern, option: str, terminal: Terminal) -> None:
    """Show the results, the period of the Grundy values, and the rule."""
    if not found.has_heaps:
        _show_strip(found, option, terminal)
    elif len(found.sizes[0]) == 2:
        _show_grid(found, terminal)
    else:
        _show_losses(found, terminal)
    terminal.say()

    if found.no_grundy:
        terminal.say(f"There are no Grundy values: {found.no_grundy}.")
    elif period := found.grundy_period:
        terminal.say(f"The Grundy values repeat every {period.length:,}, from {period.start:,} on.")
    if found.rule:
        terminal.say(f"{found.rule[0].upper()}{found.rule[1:]}.", "green", bold=True)
        terminal.say(
            f"This rule was fitted on the smaller sizes, and checked up to {found.checked:,}. "
            "That is no proof."
        )
    else:
        terminal.say(f"No simple rule fits the sizes up to {found.checked:,}.", bold=True)
        terminal.say(
            "A rule must hold on the larger half of them, so a larger --up-to may find one."
        )


def _show_strip(found: Pattern, option: str, terminal: Terminal) -> None:
    """Show the sizes in a row, with each one's result and Grundy value under it."""
    draws = ", = a draw" if found.draws else ""
    terminal.say(f"For the seat that moves first, L is a loss{draws} and . a win.")
    rows = {
        option: [str(size) for size in found.sizes[:MAX_SIZES_SHOWN]],
        "result": [_LETTERS[result] for result in found.results[:MAX_SIZES_SHOWN]],
    }
    if found.grundy:
        rows["Grundy"] = [str(value) for value in found.grundy[:MAX_SIZES_SHOWN]]

    label_width = max(len(label) for label in rows)
    cell_width = max(len(cell) for row in rows.values() for cell in row)
    columns = MAX_COLUMNS
    if label_width + columns * (cell_width + 1) > MAX_LINE_LENGTH:
        columns //= 2
    for begin in range(0, len(rows[option]), columns):
        terminal.say()
        for label, row in rows.items():
            cells = [cell.rjust(cell_width) for cell in row[begin : begin + columns]]
            terminal.say(" ".join([label.ljust(label_width), *cells]), bold=label == "result")
    if len(found.sizes) > MAX_SIZES_SHOWN:
        terminal.say(f"... and {len(found.sizes) - MAX_SIZES_SHOWN:,} more sizes; see --json.")


def _show_grid(found: Pattern, terminal: Terminal) -> None:
    """Show a game of two heaps as a table."""
    marks: Sequence[object]
    if found.grundy:
        marks, legend = found.grundy, "Grundy values, of which 0 is a loss"
    else:
        marks, legend = [_LETTERS[result] for result in found.results], "L is a loss, . a win"
    mark_at = dict(zip(found.sizes, marks, strict=True))
    numbers = sorted({first for first, _ in found.sizes})[:MAX_COLUMNS]
    rows = [[first, *(mark_at[first, second] for second in numbers)] for first in numbers]
    terminal.say(f"The first heap goes down, and the second across. {legend}.")
    terminal.table(["", *map(str, numbers)], rows)


def _show_losses(found: Pattern, terminal: Terminal) -> None:
    """List the first tuples of heaps at which the mover loses."""
    losses = found.losses
    terminal.say(f"The mover loses at {len(losses):,} of {len(found.sizes):,} starts:")
    shown = [",".join(map(str, heaps)) for heaps in losses[:MAX_LOSSES_SHOWN]]
    for begin in range(0, len(shown), LOSSES_PER_LINE):
        terminal.say("  " + "  ".join(shown[begin : begin + LOSSES_PER_LINE]))
    if len(losses) > len(shown):
        terminal.say(f"... and {len(losses) - len(shown):,} more; see --json.")
