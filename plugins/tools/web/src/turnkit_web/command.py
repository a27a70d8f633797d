"""The command `engine serve`.

`engine` imports this module whenever it starts, so the server is imported only inside the command.
"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from turnkit import AnyGame, Plugins, Terminal
from turnkit.toolkit import command_for


@command_for("players")
def serve(
    plugins: Plugins,
    terminal: Terminal,
    game: AnyGame | None = None,
    players: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PLAYER...]", help="Bots to offer, beside the installed ones."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Else as last time, or 8000.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Let others in: 0.0.0.0 for everyone.")
    ] = None,
    db: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep matches here, not in your data folder."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Don't open the page.")] = False,
) -> None:
    """Play any game in a browser."""
    import threading
    import webbrowser

    from turnkit_web.server import Server

    with Server(game, players or (), plugins=plugins, host=host, port=port, db=db) as server:
        if host is not None:
            terminal.warn(
                "Whoever has this link can play here, keep this machine busy, and run the games "
                "and bots that it offers. Nothing is encrypted, so use a network that you trust."
            )
        terminal.say(f"Turnkit is at {server.address}", bold=True)
        terminal.say(f"Matches are kept in {server.db}")
        terminal.say("Press Ctrl-C to stop.")
        sys.stdout.flush()  # A program that reads our output through a pipe needs the address.
        if not no_browser:  # Opening a browser may block until the browser is closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.wait()
