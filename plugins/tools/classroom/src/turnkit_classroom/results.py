"""What grading returns."""

import math
import reprlib
from typing import Any

import attrs

LAYOUTS = {
    "canvas": "a Canvas assignment",
    "canvas-groups": "a Canvas assignment in groups",
    "canvas-quiz": "a Canvas quiz",
    "moodle": "a Moodle assignment",
    "blackboard": "a Blackboard assignment",
    "gradescope": "a Gradescope export",
    "github": "GitHub Classroom's repositories",
    "folders": "a folder or a zip for each student",
    "files": "a file for each student",
    "mixed": "a folder, a zip or a file for each student",
    "one": "one student's hand-in",
}
"""The ways in which a download says whose each file is, by their names for `--layout`."""
NOT_MATCHED = "not matched by the pattern"
"""The reason for leaving out a file that the teacher did not ask for."""
IGNORED = "left out by --ignore"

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


@attrs.frozen
class Author:
    """Whose a hand-in is, as far as its download says. The name may be a group's."""

    name: str
    id: str = ""
    email: str = ""
    other_readings: tuple[tuple[str, str], ...] = ()
    """The other names and ids that the file's name could stand for."""


@attrs.frozen
class Unused:
    """A file or a folder of a download that belongs to no student."""

    file: str
    reason: str
    is_answer: bool = False
    """Does it define the function all the same?"""


@attrs.frozen
class Download:
    """How a folder, a zip file or a pattern was read."""

    path: str
    layout: str
    students: int
    """A group counts as one."""
    unused: tuple[Unused, ...]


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
    """The student's, in the submission `system`: such as `canvas` or `moodle`."""
    system: str = ""
    authors: list[Author] = attrs.Factory(list)
    opened: bool = True
    """False if the work could not be opened, or not be told from other files. Its 0 is no mark."""
    own_spec: str = ""
    """`spec` as its author would type it, in their own folder."""
    exploitability: float | None = None
    """In a hidden game."""
    unanswered: str = ""
    """The first position at which no answer came in time to count."""

    @property
    def score(self) -> float:
        return percentage(self.passed, self.positions)

    @property
    def slowness(self) -> str:
        places = f"{self.slow:,} position{'' if self.slow == 1 else 's'}"
        slow = f"Slow: it passed the time limit at {places}." if self.slow else ""
        if self.unanswered:
            return f"{slow} No answer came at {self.unanswered}, which earns nothing."
        return slow


@attrs.frozen
class Grades:
    results: tuple[Result, ...]
    sampled: bool
    """Were the positions a sample of those that can be reached?"""
    seed: int
    downloads: tuple[Download, ...] = ()
