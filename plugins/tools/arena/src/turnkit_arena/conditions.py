"""The conditions of play: everything but the players that can change a match's result."""

from typing import Any

import attrs

from turnkit import AnyGame, Clock, Entrant, Plugins, Runner, TurnkitError

DEFAULT_TIME_LIMIT = 2.0


@attrs.frozen
class Limits:
    """The limits that each match is held to."""

    time_limit: float
    """Seconds for one move. It doesn't apply if there is a clock."""
    clock: Clock | None
    megabytes: int
    max_moves: int

    @classmethod
    def of(
        cls, time_limit: float | None, clock: str | Clock | None, megabytes: int, max_moves: int
    ) -> "Limits":
        """Return the limits that the user asked for, with the default time limit filled in."""
        if clock is not None and time_limit is not None:
            raise TurnkitError("A clock takes the place of the time limit. Give only one of them.")
        if time_limit is None:
            time_limit = DEFAULT_TIME_LIMIT
        if isinstance(clock, str):
            clock = Clock.parse(clock)
        return cls(float(time_limit), clock, megabytes, max_moves)

    def runner(self, game: AnyGame, plugins: Plugins, *, observe: bool) -> Runner:
        """Return a runner that holds its players to these limits.

        With `observe`, the runner notes each file and module that a player reads.
        """
        return Runner(
            game,
            plugins,
            time_limit=self.time_limit,
            megabytes=self.megabytes,
            clock=self.clock,
            observe=observe,
        )


@attrs.frozen
class Conditions:
    """The game, the seed and the limits, which all the matches of a run have in common."""

    game: Entrant
    """The game, in a form that can be sent to another machine."""
    options: dict[str, Any]
    """The game's options."""
    seed: int
    limits: Limits
    opening_plies: int
    """The length of a tournament's random openings. It is 0 if there are none."""
