"""The flags that `play`, `replay` and `resume` share."""

from pathlib import Path
from typing import Annotated

import typer

File = Annotated[Path, typer.Argument(metavar="FILE", help="A saved match.")]
MaxMoves = Annotated[int, typer.Option(min=0, metavar="N", help="Stop after this many moves.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let --save replace a file.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show the moves that bots weighed.")]
RulesToUse = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="The rules to use; needed if they are in a file."),
]
