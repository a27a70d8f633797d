"""`engine ugi`, the only module of this plugin that reads or prints."""

import sys
from typing import Annotated, Any

import typer

from turnkit import Game, Plugins
from turnkit.toolkit import command_for, printable


@command_for("bot writers")
def ugi(
    game: Game[Any, Any],
    player: Annotated[
        str, typer.Argument(metavar="PLAYER", help="The player that chooses the moves.")
    ],
    plugins: Plugins,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same number gives the same random choices.")
    ] = None,
) -> None:
    """Let another program use one of our players.

    It reads commands of the Universal Game Interface, and answers them.

    Example: engine ugi connect4 mcts
    """
    from turnkit_external.engine import serve

    serve(game, player, plugins, seed, commands=sys.stdin, write=_print_line)


def _print_line(line: str) -> None:
    print(printable(line), flush=True)
