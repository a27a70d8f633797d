"""The two ways of giving no answer: the compiler refuses, or a guard fails at run time.

Either way, plain Python does the job. This module also has the signals that restart compiling.
"""

from typing import NamedTuple


class GuardFailure(NamedTuple):
    """The reason why compiled code stops. A guard is a check that is made at run time."""

    reason: str
    raised: int = 0
    """The number of an exception's class, if a caller may still catch it."""


ERROR = GuardFailure("the rules raise an exception")
OVERFLOW = GuardFailure("an int grows too large")
LARGE_MEMBER = GuardFailure("a set has a member that is too large for its bits")
SHAPE_MISMATCH = GuardFailure("positions keep changing their shape")
NO_MEMORY = GuardFailure("one call of the rules takes too much memory")
NO_FUEL = GuardFailure("one call of the rules takes too long")
TOO_DEEP = GuardFailure("the rules recurse too deeply")
INTERRUPTED = GuardFailure("Python raised an exception, as for Ctrl-C")
LONG_ORDER = GuardFailure(
    "the order of a position's sets takes too much room; loop over sorted() sets"
)

RETRYABLE = (OVERFLOW, LARGE_MEMBER, LONG_ORDER, SHAPE_MISMATCH)
"""The failures after which it can help to compile again, with more room."""


class Deoptimization(Exception):
    """A guard failed in compiled code, which therefore leaves the job to Python."""

    def __init__(self, cause: GuardFailure, row: bytes = b"") -> None:
        super().__init__(cause.reason)
        self.cause = cause
        self.row = row
        """The packed state that the rules were last asked about."""


class Refusal(Exception):
    """The code uses something that can't be compiled. `place` is the author's file and line."""

    def __init__(self, what: str, place: str = "") -> None:
        self.what = what
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.what}" if self.place else self.what

    def as_guard_failure(self) -> GuardFailure:
        """Return the same message as a failure at run time, for code that may never be reached."""
        return GuardFailure(str(self))


SIDE_EFFECT = (
    "it changes something that must stay as it is, such as the game, a position, a global, a "
    "cached result or a key of a dict; change a copy instead, or if a bot must remember it, use "
    "a dict or a list and no set"
)
UNFORESEEN = "the compiler doesn't know this use of Python; write the line in a simpler way"


class NoSource(Exception):
    """A function's source is missing. That says nothing about its code, so it isn't cached."""


class BackendFailed(Exception):
    """LLVM's process gave no code. The computer may be to blame, so this isn't cached."""


# The compiler begins with cheap assumptions. Each of these makes it start again without one.


class NeedsSeparateContainers(Exception):
    """Sets or dicts that share one type might hold each other, so they can't share it."""


class NeedsSeparateSets(Exception):
    """Some sets must keep their order. If all sets shared one type, all would pay for that."""


class NeedsStoredOrder(Exception):
    """The rules can see the order of a set that is part of a position, so rows must store it."""
