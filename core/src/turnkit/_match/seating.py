"""Decides where each player runs. A bot from a file gets its own process, as in a tournament."""

import contextlib
import itertools
import sys
from collections.abc import Sequence
from typing import Any

from turnkit._api.game import Game, possible_moves
from turnkit._api.hidden import HiddenGame
from turnkit._api.player import Fault, Player, UsesFiles
from turnkit._base.errors import TurnkitError
from turnkit._loading.loader import PlayerLike
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec


def is_file(player: PlayerLike) -> bool:
    return isinstance(player, str) and bool(parse_spec(player).file)


def runs_files(player: PlayerLike, plugins: Plugins) -> bool:
    """Is it named by a file, or do its options name one?"""
    if not isinstance(player, str) or is_file(player):
        return is_file(player)
    with contextlib.suppress(TurnkitError):
        return _has_files(plugins.player(player))
    return False


def _has_files(player: Player) -> bool:
    return isinstance(player, UsesFiles) and bool(player.files())


def load_players(
    game: Game[Any, Any],
    given: Sequence[PlayerLike],
    plugins: Plugins,
    time_limit: float | None,
    cleanup: contextlib.ExitStack,
) -> list[Player]:
    built = {seat: plugins.player(each) for seat, each in enumerate(given) if not is_file(each)}
    players = {s: p for s, p in built.items() if not (isinstance(given[s], str) and _has_files(p))}
    apart = set(range(len(given))) - set(players)
    runner = _runner(game, plugins, time_limit, cleanup) if apart else None
    for seat, each in enumerate(given):
        if seat in players:
            continue
        if runner is None:
            players[seat] = plugins.player(each)
        else:
            try:
                players[seat] = process = cleanup.enter_context(runner.process(each))
            except Fault as fault:
                cause = "" if fault.kind == "exception" else f"{each} did not load: "
                error = TurnkitError(f"{cause}{fault}")
                error.add_note(fault.traceback)
                raise error from None
            for warning in process.warnings:
                plugins.warn(warning)
    if isinstance(game, HiddenGame) and any(player.interactive for player in players.values()):
        for seat, player in players.items():  # A bot that prints its cards would show them.
            if runner and seat in apart and not player.interactive:
                vars(player)["_channel"].is_muted = True
    return [players[seat] for seat in range(len(given))]


def _runner(
    game: Game[Any, Any], plugins: Plugins, time_limit: float | None, cleanup: contextlib.ExitStack
) -> Any:
    """None for a game that can't be played across processes. Its bots then run in this one."""
    from turnkit._loading.sending import Unsendable  # Most matches never need these.
    from turnkit._runner.protocol import Terms
    from turnkit._runner.runner import Runner

    with contextlib.suppress(Unsendable):
        if _has_lasting_names(game):
            ttys = tuple(name for name in ("stdout", "stderr") if getattr(sys, name).isatty())
            terms = Terms(time_limit, is_attended=True, terminals=ttys)
            return cleanup.enter_context(Runner(game, plugins, _terms=terms))
    return None


def _has_lasting_names(game: Game[Any, Any]) -> bool:
    """A move's name won't do in another process if it is an address, or if two moves share it."""
    state = game.start()
    if game.outcome(state) is not None:
        return True
    lists = [list(itertools.islice(possible_moves(game, state), 50)) for _ in range(2)]
    first, second = ({game.format_move(state, move) for move in moves} for moves in lists)
    is_address = any("_at_0x" in str(name) for name in first)
    return first == second and len(first) == len(lists[0]) and not is_address
