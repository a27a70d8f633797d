"""The records that grading returns: each player's result, and an account of each download."""

import math
from typing import Any

import attrs

from turnkit.toolkit import jsonable
from turnkit_classroom.wording import brief, counted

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
"""The reason for leaving out a file that the teacher says is nobody's."""

MAX_MOVES_NAMED = 8
"""The most moves that one message lists."""
_ROUNDING_ERROR = 1e-9


def percentage(part: float, whole: float) -> float:
    """Return `part` as a percentage of `whole`, with one decimal, and never below 0.

    It is rounded down, so that only faultless work gets 100.
    """
    if not whole:
        return 0.0
    tenths = 1000 * max(part, 0) / whole
    return math.floor(tenths + _ROUNDING_ERROR) / 10


@attrs.frozen
class Mistake:
    """One wrong or missing answer, with all that a student needs to understand it."""

    position: Any
    """The game's view of the position, or an exercise's arguments."""
    moves: tuple[str, ...] = ()
    """The names of the moves that lead from the start to the position."""
    played: Any = None
    """What the player answered, or None if it gave no answer."""
    best: Any = ()
    """The names of the best moves, or another description of the right answer."""
    reason: str = ""
    traceback: str = ""
    """The traceback, if the player raised an exception."""
    cost: str = ""
    """What the mistake cost, in words such as `turns a win into a draw`."""
    place: str = ""
    """The position in one line."""
    drawing: str = ""
    """The position as the game renders it."""

    @property
    def advice(self) -> str:
        """The right answer in words, such as `1 or 3`."""
        if isinstance(self.best, tuple | list) and all(type(item) is str for item in self.best):
            return " or ".join(self.best[:MAX_MOVES_NAMED])
        return brief(self.best)

    def __str__(self) -> str:
        text = f"At {self.place}: "
        if self.played is not None:
            text += f"answered {brief(self.played)}; "
        text += self.reason.removesuffix(".")
        if self.cost:
            text += f": it {self.cost}"
        text += "."
        if self.advice:
            text += f" Best: {self.advice}."
        return text


@attrs.frozen
class Phase:
    """How a player did in the opening, the middle or the end of a game."""

    name: str
    first_move: int
    last_move: int
    decisive: int
    """Positions at which the choice matters."""
    correct: int
    """Decisive positions at which it gave a best answer."""
    mark: float | None
    """100 for perfect play, 0 for guessing, and less for worse. None if no choice matters."""

    def __str__(self) -> str:
        moves = f"moves {self.first_move:,} to {self.last_move:,}"
        if self.first_move == self.last_move:
            moves = f"move {self.first_move:,}"
        if self.mark is None:
            return f"{self.name.capitalize()} ({moves}): no choice matters"
        best = f"a best move at {self.correct:,} of {counted(self.decisive, 'position')}"
        return f"{self.name.capitalize()} ({moves}): {best}, which earns {self.mark:g}"


@attrs.frozen
class Opponent:
    """How an evaluation function did against one opponent. Each score is a percentage."""

    name: str
    matches: int
    score: float
    """A win counts in full, and a draw half."""
    low: float
    high: float
    """`low` and `high` are the ends of the score's 95% interval."""
    constant_score: float
    """What a function that always returns 0 scores."""

    def __str__(self) -> str:
        return (
            f"Against {self.name}: {self.score:.0f}% of {self.matches} matches (95% interval "
            f"{self.low:.0f} to {self.high:.0f}). A constant scores {self.constant_score:.0f}%."
        )


@attrs.frozen
class Flag:
    """Something that the teacher may want to look at. No student is shown a flag."""

    kind: str
    """`solver`, `own-heuristic`, `table`, `copy` or `late`."""
    message: str
    """The evidence."""


@attrs.frozen
class Part:
    """One part of an assignment, with one player's result in it."""

    name: str
    weight: float
    """Its share of the assignment's mark, as a percentage."""
    result: "Result"


@attrs.frozen
class Author:
    """The person or the group that sent a hand-in, as far as its download says."""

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
    """An account of how a folder, a zip file or a pattern was read."""

    path: str
    layout: str
    students: int
    """How many hand-ins it holds. A group counts as one student."""
    unused: tuple[Unused, ...]


@attrs.define
class Result:
    """One player's marks.

    To show a field in the table or in the CSV file, add a column in `reports/columns.py`.
    """

    player: str
    spec: str
    status: str = "ok"
    """`ok`, `slow`, `mistakes`, `gave up` or `not loaded`."""
    positions: int = 0
    legal: int = 0
    """Positions at which it gave a legal answer."""
    decisive: int = 0
    """Positions at which the choice matters."""
    correct: int = 0
    """Decisive positions at which it gave a best answer."""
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
    """What it was marked as: `moves`, `exercise`, `search`, `heuristic`, `evaluation`,
    `strategy`, `algorithm` or `assignment`."""
    id: str = ""
    """The student's id in the submission system."""
    system: str = ""
    """The submission system, such as `canvas` or `moodle`."""
    authors: list[Author] = attrs.Factory(list)
    opened: bool = True
    """False if the work could not be opened, or not be told from other files. Its 0 is no mark."""
    own_spec: str = ""
    """`spec` as its author would type it, in their own folder."""
    exploitability: float | None = None
    """In a hidden game: what an opponent who knows the player's strategy can gain a match."""
    unanswered: str = ""
    """The first position at which no answer came in time to count."""
    phases: list[Phase] = attrs.Factory(list)
    explanation: str = ""
    """Sentences that show how the mark comes about."""
    opponents: list[Opponent] = attrs.Factory(list)
    parts: list[Part] = attrs.Factory(list)
    flags: list[Flag] = attrs.Factory(list)
    days_late: int = 0
    is_overridden: bool = False
    """Has the teacher set the mark, or that of a part?"""
    adjustments: list[str] = attrs.Factory(list)
    """A sentence for each change to the mark that the work earned: for lateness, or by hand."""
    comment: str = ""
    """The teacher's own words."""

    @property
    def score(self) -> float:
        """The percentage of the positions that were answered in time and without a mistake."""
        return percentage(self.passed, self.positions)

    @property
    def slowness(self) -> str:
        """A sentence on the answers that came late or never. Empty if all came in time."""
        text = ""
        if self.slow:
            text = f"Slow: it passed the time limit at {counted(self.slow, 'position')}."
        if self.unanswered:
            text += f" No answer came at {self.unanswered}, which earns nothing."
        return text

    def as_json(self) -> dict[str, Any]:
        """Return every field as JSON data."""
        fields: dict[str, Any] = jsonable(attrs.asdict(self))
        return fields


@attrs.frozen
class Grades:
    """The results of all the players who were marked together."""

    results: tuple[Result, ...]
    sampled: bool
    """Were the positions a sample of those that can be reached?"""
    seed: int
    downloads: tuple[Download, ...] = ()
    notes: tuple[str, ...] = ()
    """What the teacher should know about the whole run, such as an override that fits nobody."""


def weighted_mark(parts: list[Part]) -> float:
    """Return the mark of a whole assignment."""
    return percentage(sum(part.weight * part.result.mark for part in parts), 100 * 100)
