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
        typer.Argument(
            metavar="[PLAYER...]",
            help="Your own bots, such as bot.py, to offer beside the installed players.",
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help="The port to listen on. The default is the one of last time, or 8000.",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Give 0.0.0.0 to let other computers connect."),
    ] = None,
    db: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Keep the matches in this file, and not in your data folder."
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address, and open no browser.")
    ] = False,
) -> None:
    """Play any game in a browser.

    To play a game or a bot from your own files, name the game first, and then the bots.

    Example: engine serve tictactoe bot.py
    """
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
