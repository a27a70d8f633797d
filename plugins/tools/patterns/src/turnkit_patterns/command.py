"""`engine pattern`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import attrs
from typer import Option

from turnkit import Budget, Game, Plugins, Terminal
from turnkit.toolkit import command_for

if TYPE_CHECKING:
    from turnkit_patterns.finding import Pattern

ACROSS, SHOWN = 20, 120
_LETTERS = {1: ".", 0: "=", -1: "L"}


@command_for("students")
def pattern(
    build_game: Callable[..., Game[Any, Any]],
    plugins: Plugins,
    terminal: Terminal,
    vary: Annotated[str, Option(metavar="OPTION", help="The game's option to vary: sticks.")],
    up_to: Annotated[int, Option(min=0, metavar="N", help="Its largest value.")],
    first: Annotated[
        int | None, Option("--from", metavar="N", help="Its smallest; else the least it may be.")
    ] = None,
    max_positions: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many positions in all.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> int:
    """Find who wins at each size of a game, and look for the rule."""
    from turnkit_patterns import finding

    vary = vary.lstrip("-")
    with terminal.progress("positions searched") as advance:
        budget = Budget(max_positions or finding.SOLVER_POSITIONS, progress=advance)
        found = finding.pattern(
            build_game, vary, up_to, first=first, plugins=plugins, budget=budget
        )
    if json:
        periods = {"period": found.period, "grundy_period": found.grundy_period}
        terminal.json(
            {"first": found.sizes[0], "losses": found.losses, "draws": found.draws}
            | {name: period and attrs.asdict(period) for name, period in periods.items()}
            | {"grundy": found.grundy, "rule": found.rule, "checked": found.checked}
        )
    else:
        _show(found, vary, terminal)
    if found.stopped:
        terminal.error(
            f"Only the sizes up to {found.checked:,} were solved. {found.stopped} "
            "Lower --up-to, or raise --max-positions."
        )
    return 3 if found.stopped else 0


def _show(found: "Pattern", name: str, terminal: Terminal) -> None:
    if isinstance(found.sizes[0], tuple):
        _show_heaps(found, terminal)
    else:
        _show_strip(found, name, terminal)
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


def _show_strip(found: "Pattern", name: str, terminal: Terminal) -> None:
    draws = ", = a draw" if found.draws else ""
    terminal.say(f"For the seat that moves first, L is a loss{draws} and . a win.")
    rows = {name: found.sizes[:SHOWN], "result": [_LETTERS[r] for r in found.results[:SHOWN]]}
    rows |= {"Grundy": found.grundy[:SHOWN]} if found.grundy else {}
    margin, width = max(map(len, rows)), max(len(str(c)) for row in rows.values() for c in row)
    across = ACROSS if margin + ACROSS * (width + 1) <= 90 else ACROSS // 2
    for begin in range(0, len(rows[name]), across):
        terminal.say()
        for label, row in rows.items():
            cells = (str(cell).rjust(width) for cell in row[begin : begin + across])
            terminal.say(" ".join([label.ljust(margin), *cells]), bold=label == "result")
    if len(found.sizes) > SHOWN:
        terminal.say(f"... and {len(found.sizes) - SHOWN:,} more sizes; see --json.")


def _show_heaps(found: "Pattern", terminal: Terminal) -> None:
    sides = sorted({heaps[0] for heaps in found.sizes})[:ACROSS]
    if len(found.sizes[0]) == 2:
        marks: Sequence[object] = found.grundy or [_LETTERS[result] for result in found.results]
        cells = dict(zip(found.sizes, marks, strict=True))
        legend = "Grundy values, of which 0 is a loss" if found.grundy else "L is a loss, . a win"
        terminal.say(f"The first heap goes down, and the second across. {legend}.")
        rows = ([down, *(cells[down, across] for across in sides)] for down in sides)
        terminal.table(["", *map(str, sides)], rows)
        return
    losses = found.losses
    terminal.say(f"The mover loses at {len(losses):,} of {len(found.sizes):,} starts:")
    names = [",".join(map(str, heaps)) for heaps in losses[: SHOWN // 2]]
    for begin in range(0, len(names), 10):
        terminal.say("  " + "  ".join(names[begin : begin + 10]))
    if len(losses) > len(names):
        terminal.say(f"... and {len(losses) - len(names):,} more; see --json.")
