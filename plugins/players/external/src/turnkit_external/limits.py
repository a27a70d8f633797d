"""Works out the `go` command, which tells a program how long it may think."""

import math
from typing import NamedTuple

from turnkit import Clock, Seat
from turnkit_external.settings import Settings

USUAL_SECONDS = 1.0
OVERDUE = 1.1
"""A program that has taken so many times its `movetime` is sent `stop`."""


class Go(NamedTuple):
    """A `go` command, and how long its answer may take."""

    command: str
    seconds: float | None
    """The time for the answer, or None if nothing limits that."""
    stop_after: float = math.inf
    """The seconds after which the program is sent `stop`."""


def go_command(settings: Settings, seat: Seat) -> Go:
    """Return the `go` for the seat's next move."""
    allowed = seat.clock.left(seat.index) if seat.clock else seat.time_limit
    if settings.depth or settings.nodes:
        command = "go"
        if settings.depth:
            command += f" depth {settings.depth}"
        if settings.nodes:
            command += f" nodes {settings.nodes}"
        if settings.seconds:
            return _with_movetime(command, settings.seconds, allowed)
        return Go(command, allowed)
    if seat.clock and not settings.seconds:
        return Go(_go_on_the_clock(settings.protocol, seat.clock, seat.game.seats), allowed)
    budget = seat.budget(seconds=settings.seconds or USUAL_SECONDS)
    seconds = budget.seconds or USUAL_SECONDS
    return _with_movetime("go", seconds, allowed or seconds)


def _with_movetime(command: str, seconds: float, allowed: float | None) -> Go:
    movetime = _milliseconds(seconds)
    return Go(f"{command} movetime {movetime}", allowed, stop_after=OVERDUE * movetime / 1000)


def _go_on_the_clock(protocol: str, clock: Clock, seats: int) -> str:
    """Return a `go` that gives each side's time and increment. UCI's sides are white and black."""
    sides = ["w", "b"] if protocol == "uci" else [f"p{seat + 1}" for seat in range(seats)]
    times = [f"{side}time {_milliseconds(clock.left(seat))}" for seat, side in enumerate(sides)]
    increments = [f"{side}inc {round(1000 * clock.increment)}" for side in sides]
    return " ".join(["go", *times, *increments])


def _milliseconds(seconds: float) -> int:
    return max(1, int(1000 * seconds))
