"""The flags that `play`, `replay` and `resume` share."""

from pathlib import Path
from typing import Annotated

import typer

File = Annotated[Path, typer.Argument(metavar="FILE", help="A match that was saved with --save.")]
MaxMoves = Annotated[int, typer.Option(min=0, metavar="N", help="Stop after this many moves.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Allow --save to replace a file that exists.")
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Show the moves that each bot considered.")
]
RulesToUse = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="GAME", help="The game. Give it if its rules are in a file of your own."
    ),
]
