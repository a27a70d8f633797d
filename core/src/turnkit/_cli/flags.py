"""Flags that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]
Moves = Annotated[
    str,
    typer.Option(
        metavar="MOVES",
        help='Start from the position after these moves, such as "4 4 5".',
        show_default=False,
    ),
]
