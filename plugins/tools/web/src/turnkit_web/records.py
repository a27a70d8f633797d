"""Makes the record of a match that was played in the browser."""

from collections.abc import Sequence
from typing import Any

import turnkit
from turnkit import CHANCE, Chooser, Fault, HiddenPlayer, Plugins, Record, Seat, Stint
from turnkit_web.line import Line

MAX_MOVES = 5_000
"""A match ends when it has this many moves."""


def record_of(
    line: Line, names: Sequence[str], seed: int, plugins: Plugins, fault: Fault | None = None
) -> Record:
    """Return the record of a line. With a `fault`, the seat to move forfeits.

    The engine's own referee goes over the moves, so the result is a record like any other.
    """
    players = [_StandIn(name, fault) for name in names]
    so_far = Record("", {}, tuple(names), seed, tuple(line.names), earlier=_stints(line, names))
    with turnkit.Match(
        line.game, players, max_moves=MAX_MOVES, seed=seed, moves=so_far, plugins=plugins
    ) as match:
        if fault or has_ended(line):
            match.run()
        return match.record


def _stints(line: Line, names: Sequence[str]) -> tuple[Stint, ...]:
    """Return who made the moves before the present players took over.

    It goes back from the last move, and begins a stint wherever a seat had another player.
    """
    players: list[str | None] = list(names)
    stints = []
    for number in range(len(line.plies), 0, -1):
        ply = line.plies[number - 1]
        if ply.seat != CHANCE and ply.player != players[ply.seat]:
            players[ply.seat] = ply.player
            stints.append(Stint(number, tuple(players)))
    return tuple(reversed(stints))


def has_ended(line: Line) -> bool:
    """Return whether the game is over, or has reached the limit on moves."""
    return line.turn is None or len(line.plies) >= MAX_MOVES


class _StandIn(HiddenPlayer):
    """A player with only a name. Asked for a move, it raises the fault, or else it quits."""

    def __init__(self, name: str, fault: Fault | None) -> None:
        self.__name__ = name
        self._fault = fault

    def start(self, seat: Seat[Any]) -> Chooser:
        def choose(state: Any) -> Any:
            raise self._fault or turnkit.Quit

        return choose

    start_hidden = start
