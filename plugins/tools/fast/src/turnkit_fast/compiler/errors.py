"""The two ways of not giving an answer: the compiler refuses, or the compiled code stops."""

from typing import NamedTuple


class Refusal(Exception):
    """The code uses something that can't be compiled. `place` is the author's file and line."""

    def __init__(self, what: str, place: str = "") -> None:
        self.what, self.place = what, place

    def __str__(self) -> str:
        return f"{self.place}: {self.what}" if self.place else self.what

    def as_stop(self) -> "Stop":
        return Stop(str(self))


SIDE_EFFECT = "it changes something that outlives the call, and rules with side effects run plain"


class NoSource(Exception):
    """A function's source is missing. That says nothing about its code, so it isn't cached."""


class Entangled(Exception):
    """Sets or dicts that share one type might hold each other, so they can't share it."""


class Stop(NamedTuple):
    """Why compiled code gave up."""

    reason: str


ERROR = Stop("the rules raise an exception")
OVERFLOW = Stop("an int grows too large")
LARGE_MEMBER = Stop("a set has a member that is too large for its bits")
MISFIT = Stop("positions keep changing their shape")
NO_MEMORY = Stop("one call of the rules takes too much memory")
NO_FUEL = Stop("one call of the rules takes too long")
TOO_DEEP = Stop("the rules recurse too deeply")
SET_ORDER = Stop("a result depends on the order of this set, so sort it first")


RETRYABLE = (OVERFLOW, LARGE_MEMBER, MISFIT)
"""After these, compiling again with more room can help."""


class Stopped(Exception):
    """Compiled code met something that it must leave to Python."""

    def __init__(self, stop: Stop, row: bytes = b"") -> None:
        super().__init__(stop.reason)
        self.stop = stop
        self.row = row
        """The state that the rules were last asked about."""
