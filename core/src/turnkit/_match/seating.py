"""Decides where each player of a match runs.

A bot from a file always gets a worker, as it does in a tournament. So does a named player whose
options name files. Every other player runs in the caller's process.
"""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from turnkit._api.game import possible_moves
from turnkit._api.hidden import AnyGame
from turnkit._api.player import Fault, Player, UsesFiles
from turnkit._api.traits import traits
from turnkit._base.errors import RuleError, TurnkitError, Unsupported
from turnkit._loading.loader import PlayerLike
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec
from turnkit._match.console import CallersConsole, terminal_streams

if TYPE_CHECKING:
    from turnkit._runner.runner import Runner

SAMPLE_MOVES = 50
"""The names of so many first moves are checked."""


def is_file(player: PlayerLike) -> bool:
    """Return whether the player is named by a file, as in `bot.py:best`."""
    return isinstance(player, str) and bool(parse_spec(player).file)


def runs_files(player: PlayerLike, plugins: Plugins) -> bool:
    """Return whether the player is named by a file, or by a name whose options name one."""
    try:
        return _in_callers_process(player, plugins) is None
    except TurnkitError:
        return False


def load_players(
    game: AnyGame,
    given: Sequence[PlayerLike],
    plugins: Plugins,
    *,
    time_limit: float | None,
    seed_of_seat: Callable[[int], int],
    cleanup: contextlib.ExitStack,
) -> list[Player]:
    """Return a player for each seat. Closing `cleanup` ends their workers."""
    # These come first, so that a misspelled name is reported before any process starts.
    local_players = [_in_callers_process(each, plugins) for each in given]
    runner = None
    players = []
    bots_consoles = []
    for seat, player in enumerate(local_players):
        if player is None:
            spec = str(given[seat])
            if runner is None:
                runner = cleanup.enter_context(_new_runner(game, plugins, time_limit, spec))
            console = CallersConsole()
            try:
                process = cleanup.enter_context(
                    runner._attended_process(spec, seed_of_seat(seat), console)
                )
            except Fault as fault:
                raise _not_loaded(spec, fault) from None
            for warning in process.warnings:
                plugins.warn(warning)
            if not process.interactive:
                bots_consoles.append(console)
            player = process
        players.append(player)
    if traits(game).is_hidden and any(player.interactive for player in players):
        for console in bots_consoles:  # A bot that prints its cards would show them to a person.
            console.is_muted = True
    return players


def _in_callers_process(given: PlayerLike, plugins: Plugins) -> Player | None:
    """Return the player if it runs in the caller's process, and None if it needs a worker."""
    if is_file(given):
        return None
    player = plugins.player(given)
    if isinstance(given, str) and isinstance(player, UsesFiles) and player.files():
        return None
    return player


def _new_runner(game: AnyGame, plugins: Plugins, time_limit: float | None, spec: str) -> "Runner":
    """Return a runner for this match, or say why the bot `spec` can't have a worker."""
    from turnkit._loading.sending import Unsendable  # Most matches never need these.
    from turnkit._runner.protocol import Terms
    from turnkit._runner.runner import Runner

    _check_names_of_moves(game, spec)
    terms = Terms(time_limit=time_limit, is_attended=True, terminals=terminal_streams())
    try:
        return Runner(game, plugins, _terms=terms)
    except Unsendable as error:
        raise Unsupported(
            f"{spec} runs in a process of its own, which needs a copy of the game. "
            f"{str(error).removesuffix('.')}. A program may instead load the bot into its own "
            "process, with Plugins.player."
        ) from error


def _check_names_of_moves(game: AnyGame, spec: str) -> None:
    """Raise `RuleError` unless the first moves have names that another process understands."""
    state = game.start()
    if game.outcome(state) is not None:
        return
    # Both lists are kept, so that new moves can't be given the addresses of the old ones.
    moves = list(itertools.islice(possible_moves(game, state), SAMPLE_MOVES))
    moves_again = list(itertools.islice(possible_moves(game, state), SAMPLE_MOVES))
    names = [str(game.format_move(state, move)) for move in moves]
    names_again = {str(game.format_move(state, move)) for move in moves_again}
    if any("_at_0x" in name for name in names):
        flaw = "name a move by its address in memory"
    elif len(set(names)) < len(names):
        flaw = "give two moves the same name"
    elif set(names) != names_again:
        flaw = "name the moves of one position differently each time"
    else:
        return
    raise RuleError(
        f"{spec} runs in a process of its own, and sends its moves by name. But the rules of "
        f"{type(game).__name__} {flaw}. Give the game a method format_move(self, state, move) "
        "that returns a fixed, different name for each move."
    )


def _not_loaded(spec: str, fault: Fault) -> TurnkitError:
    """Return the error for a bot that failed while it was being loaded."""
    # The message of an exception already says which file it came from.
    message = str(fault) if fault.kind == "exception" else f"{spec} did not load: {fault}"
    error = TurnkitError(message)
    error.add_note(fault.traceback)
    return error
