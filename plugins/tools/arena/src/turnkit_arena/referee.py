"""The referee, which plays a fixture on this machine.

The players think in processes of their own. The referee only applies their moves, so it needs no
more than a thread.
"""

import contextlib
import threading
from typing import Any

import attrs

import turnkit
from turnkit import (
    AnyGame,
    Chooser,
    Entrant,
    Fault,
    HiddenPlayer,
    Player,
    Plugins,
    Runner,
    Seat,
    Unsupported,
)
from turnkit_arena.conditions import Conditions
from turnkit_arena.fixtures import Fixture, Inputs, Played


class Absent(HiddenPlayer):
    """A stand-in that forfeits, for an entrant that loaded at the start but fails to load again."""

    def __init__(self, name: str, error: Exception) -> None:
        self.__name__ = name
        self.error = error

    def start(self, seat: Seat[Any]) -> Chooser:
        raise Fault(f"it did not load: {self.error}", kind="not-loaded")

    start_hidden = start


@attrs.frozen
class Referee:
    """Plays fixtures under one set of conditions. Several threads may use it at once."""

    game: AnyGame
    conditions: Conditions
    plugins: Plugins
    runner: Runner
    boards: threading.Semaphore = attrs.Factory(threading.Semaphore)
    """Limits the matches in play. Other threads meanwhile get their players' processes ready."""

    def play(self, fixture: Fixture) -> Played:
        """Play one match, in fresh processes, and return its record and what those read."""
        first_recording = self.runner.recording()
        second_recording = self.runner.recording()
        sides = [(fixture.first, first_recording), (fixture.second, second_recording)]
        with contextlib.ExitStack() as processes:
            players = self._start_players(sides, processes)
            with self.boards:
                record = turnkit.play(
                    self.game,
                    players,
                    seed=fixture.seed,
                    moves=fixture.opening,
                    max_moves=self.conditions.limits.max_moves,
                    plugins=self.plugins,
                )
        if record.ending == "unfinished":  # No player can quit here, so the game is at fault.
            raise Unsupported(record.reason)

        record = attrs.evolve(record, game=self.conditions.game.spec)
        first_inputs = first_recording.inputs()
        second_inputs = second_recording.inputs()
        if first_inputs and second_inputs:
            return Played(record, Inputs(first_inputs, second_inputs))
        return Played(record, inputs=None)

    def _start_players(
        self, sides: list[tuple[Entrant, Runner]], processes: contextlib.ExitStack
    ) -> list[Player]:
        """Return a player for each seat. With more than two seats, the entrants alternate."""
        clock = self.conditions.limits.clock
        if clock:
            clock = attrs.evolve(clock)  # A clock counts down, so each match needs a copy.
        players: list[Player] = []
        for seat in range(self.game.seats):
            entrant, runner = sides[seat % 2]
            try:
                process = processes.enter_context(runner.process(entrant.source, name=entrant.name))
            except (Fault, Unsupported) as error:
                players.append(Absent(entrant.name, error))
            else:
                process.clock = clock
                players.append(process)
        return players
