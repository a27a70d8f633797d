"""What grading returns."""

import math
import reprlib
from typing import Any

import attrs

_BRIEF = reprlib.Repr()
_BRIEF.maxtuple = _BRIEF.maxlist = 16
_BRIEF.maxstring = _BRIEF.maxother = 120


def brief(value: Any) -> str:
    return value if isinstance(value, str) else _BRIEF.repr(value)


def is_opaque(value: Any) -> bool:
    """Does it show as a mere address?"""
    shows: Any = type(value).__repr__
    return shows is object.__repr__


def one_line(text: str) -> str:
    return " / ".join(filter(None, map(str.strip, text.splitlines())))[:120]


def percentage(part: float, whole: float) -> float:
    """Rounded down, so that only what is faultless gets 100."""
    return math.floor(1000 * max(part, 0) / whole + 1e-9) / 10 if whole else 0.0


@attrs.frozen
class Mistake:
    position: Any
    """The game's view of the position, or an exercise's arguments."""
    moves: tuple[str, ...]
    played: Any
    best: Any
    reason: str
    traceback: str = ""
    """If the player raised an exception."""
    cost: str = ""
    """In words, such as `turns a win into a draw`."""
    place: str = ""
    """The position in one line."""
    drawing: str = ""

    @property
    def advice(self) -> str:
        is_names = isinstance(self.best, tuple | list) and all(type(x) is str for x in self.best)
        return " or ".join(self.best[:8]) if is_names else brief(self.best)

    def __str__(self) -> str:
        played = "" if self.played is None else f"answered {brief(self.played)}; "
        cost = f": it {self.cost}" if self.cost else ""
        best = f" Best: {self.advice}." if self.advice else ""
        return f"At {self.place}: {played}{self.reason.removesuffix('.')}{cost}.{best}"


@attrs.define
class Result:
    """One player's marks. `correct` counts among the `decisive` positions."""

    player: str
    spec: str
    status: str = "ok"
    """`ok`, `slow`, `mistakes`, `gave up` or `not loaded`."""
    positions: int = 0
    legal: int = 0
    decisive: int = 0
    correct: int = 0
    passed: int = 0
    """Positions that were answered in time, and without a mistake."""
    mistake_count: int = 0
    mistakes: list[Mistake] = attrs.Factory(list)
    """The first 100, simplest first."""
    error: str = ""
    remark: str = ""
    warnings: list[str] = attrs.Factory(list)
    mark: float = 0.0
    """From 0 for guessing to 100 for perfect play."""
    slow: int = 0
    """Positions at which it passed the time limit."""
    task: str = "moves"
    """What it was marked as: `moves`, `exercise`, `search`, `heuristic` or `strategy`."""
    id: str = ""
    """The student's, in the submission `system`: `canvas`, `moodle` or `github`."""
    system: str = ""
    own_spec: str = ""
    """`spec` as its author would type it, in their own folder."""
    exploitability: float | None = None
    """In a hidden game."""
    unanswered: str = ""
    """The first of the hard positions that timed out, and that the mark leaves out."""

    @property
    def score(self) -> float:
        return percentage(self.passed, self.positions)

    @property
    def slowness(self) -> str:
        places = f"{self.slow:,} position{'' if self.slow == 1 else 's'}"
        slow = f"Slow: it passed the time limit at {places}." if self.slow else ""
        if self.unanswered:
            return f"{slow} No answer came at {self.unanswered}, which the mark leaves out as hard."
        return slow


@attrs.frozen
class Grades:
    results: tuple[Result, ...]
    sampled: bool
    """Were the positions a sample of those that can be reached?"""
    seed: int
