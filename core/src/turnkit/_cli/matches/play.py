"""`engine play`: begins a match."""

from pathlib import Path
from typing import Annotated

import typer

from turnkit._api.commands import command_for
from turnkit._api.game import seat_name
from turnkit._api.hidden import AnyGame
from turnkit._base.errors import TurnkitError
from turnkit._cli.flags import Json, Moves
from turnkit._cli.matches import asking
from turnkit._cli.matches.flags import MaxMoves, Overwrite, Verbose
from turnkit._cli.matches.hosting import Host, players_by_seat
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._match.controller import MAX_MOVES
from turnkit._match.saving import Saver


@command_for("players")
def play(
    plugins: Plugins,
    terminal: Terminal,
    game: AnyGame | None = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The same number gives the same random choices, and so the same match.",
        ),
    ] = None,
    moves: Moves = "",
    max_moves: MaxMoves = MAX_MOVES,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the match in this file, after every move."),
    ] = None,
    overwrite: Overwrite = False,
    verbose: Verbose = False,
    json: Json = False,
    **seats: str | None,
) -> int:
    """Play a match in the terminal.

    If you leave out the game or a player, it asks you.

    Example: engine play nim --p1 human --p2 optimal
    """
    saver = Saver(save, overwrite=overwrite) if save else None
    if game is None:
        if not asking.can_ask():
            raise _missing_game(seats)
        game = asking.ask_game(plugins, terminal)

    players = players_by_seat(game, seats)
    empty_seats = [seat for seat in range(game.seats) if seat not in players]
    if empty_seats:
        if not asking.can_ask():
            raise _missing_players(empty_seats, plugins)
        players.update(asking.ask_players(plugins, terminal, empty_seats))

    specs = [players[seat] for seat in range(game.seats)]
    host = Host(game, specs, plugins, terminal, saver=saver, json=json, verbose=verbose)
    return host.run(seed=seed, moves=moves, max_moves=max_moves)


def _missing_game(seats: dict[str, str | None]) -> TurnkitError:
    """Return the error for a command line without a game, when there is nobody to ask."""
    flags = [f"--{name}" for name, spec in seats.items() if spec is None]
    missing = " and ".join(["a GAME", *flags])
    return TurnkitError(
        f"Missing {missing}: engine play GAME --p1 PLAYER --p2 PLAYER. "
        "'engine list' shows the choices."
    )


def _missing_players(empty_seats: list[int], plugins: Plugins) -> TurnkitError:
    """Return the error for seats without players, when there is nobody to ask."""
    flags = " and ".join(f"--{seat_name(seat)}" for seat in empty_seats)
    names = ", ".join(entry.name for entry in plugins.entries("player")) or "none installed"
    return TurnkitError(f"Missing {flags}. Name a player for each seat ({names}).")
