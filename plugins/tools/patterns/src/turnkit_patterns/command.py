"""The command `engine pattern`.

`engine` imports this module whenever it starts, so the rest of the plugin is imported only inside
the command.
"""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from turnkit import Budget, Game, Plugins, Terminal
from turnkit.toolkit import command_for

LIMIT_REACHED_STATUS = 3


@command_for("students")
def pattern(
    build_game: Callable[..., Game[Any, Any]],
    plugins: Plugins,
    terminal: Terminal,
    vary: Annotated[
        str, Option(metavar="OPTION", help="The game's option that sets its size, such as sticks.")
    ],
    up_to: Annotated[int, Option(min=0, metavar="N", help="The largest size to solve.")],
    first: Annotated[
        int | None,
        Option(
            "--from",
            metavar="N",
            help="The smallest size to solve. The default is the smallest that the game allows.",
        ),
    ] = None,
    max_positions: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many positions in all.")
    ] = None,
    json: Annotated[
        bool, Option("--json", help="Print the result as JSON, and nothing else.")
    ] = False,
) -> int:
    """Find who wins at each size of a game, and look for the rule.

    Example: engine pattern nim --vary sticks --up-to 40
    """
    from turnkit_patterns import finding
    from turnkit_patterns.display import show_pattern

    vary = vary.lstrip("-")  # The option may be typed as its flag, as in --vary=--sticks.
    with terminal.progress("positions searched") as advance:
        budget = Budget(max_positions or finding.SOLVER_POSITIONS, progress=advance)
        found = finding.pattern(
            build_game, vary, up_to, first=first, plugins=plugins, budget=budget
        )
    if json:
        terminal.json(found.to_json())
    else:
        show_pattern(found, vary, terminal)
    if found.stopped:
        terminal.error(
            f"Only the sizes up to {found.checked:,} were solved. {found.stopped} "
            "Lower --up-to, or raise --max-positions."
        )
        return LIMIT_REACHED_STATUS
    return 0
