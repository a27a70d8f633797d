"""The files that `engine grade` was asked for. All are checked before the marking begins."""

import math
import os
from pathlib import Path

import attrs

from turnkit import Terminal, TurnkitError
from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.reports import gradescope, tables
from turnkit_classroom.reports.commands import Commands
from turnkit_classroom.reports.jobs import Job
from turnkit_classroom.results import Grades


@attrs.define
class Outputs:
    terminal: Terminal
    job: Job
    csv: Path | None
    feedback: Path | None
    gradebook: Path | None
    column: str
    points: float | None
    replace_marks: bool
    gradescope: Path | None
    book: Gradebook | None = attrs.field(default=None, init=False)

    def __attrs_post_init__(self) -> None:
        if (self.column or self.replace_marks) and not self.gradebook:
            flag = "--column names a column" if self.column else "--replace-marks is for the marks"
            raise TurnkitError(f"{flag} of a gradebook. Add --gradebook FILE.")
        if self.points is not None and not 0 < self.points < math.inf:
            raise TurnkitError("--points must be a number above 0.")
        self.terminal.writable(self.csv, ".csv")
        self.terminal.writable(self.gradescope, ".json")
        if self.gradebook:
            self.book = Gradebook(self.gradebook, self.column, self.points)
            self.terminal.writable(self.book.copy)
        self._check_they_differ()
        if self.feedback:
            # It isn't made yet, as an empty folder among the hand-ins would be a student's.
            nearest = next(
                path for path in (self.feedback, *self.feedback.parents) if path.exists()
            )
            self.terminal.writable(nearest / "page.html")

    def _check_they_differ(self) -> None:
        files = {
            "the gradebook": self.gradebook,
            "the gradebook's filled copy": self.book.copy if self.book else None,
            "--feedback": self.feedback,
            "--csv": self.csv,
            "--gradescope": self.gradescope,
        }
        roles: dict[str, str] = {}
        for role, path in files.items():
            if path:
                first = roles.setdefault(os.path.realpath(path).casefold(), role)
                if first != role:
                    raise TurnkitError(f"{role} would replace {first}. Choose another name.")

    def check(self, players: list[str]) -> None:
        """Once the players are known, refuse any output that would replace another job's file."""
        if self.csv:
            tables.check(players, self.job, self.csv)
        if self.feedback:
            from turnkit_classroom.reports import feedback  # Jinja is slow to import.

            feedback.check(players, self.job, self.feedback)
        if self.gradescope:
            if len(players) > 1:
                raise TurnkitError("--gradescope is for one hand-in. Name only that one.")
            gradescope.check(self.job, self.gradescope)

    def write(self, grades: Grades, commands: Commands) -> bool:
        """Write each file. Returns False if the gradebook lacks the mark of some hand-in."""
        say = self.terminal.say
        has_none = all(result.status == "not loaded" for result in grades.results)
        is_mistyped = has_none and len(grades.results) > 1
        if is_mistyped:
            self.terminal.warn(
                "No hand-in could be loaded. Check the function's name, which follows a colon, as "
                "in class.zip:best."
            )
        if self.csv:
            self.terminal.csv(self.csv, tables.rows(grades, self.job))
            say(f"Wrote {self.csv}")
        if self.feedback:
            from turnkit_classroom.reports import feedback

            earlier = feedback.write(grades, commands, self.job, self.feedback)
            say(f"Wrote a page for each hand-in in {self.feedback}")
            if earlier:
                say(f"  Left from an earlier run: {', '.join(earlier)}")
        is_complete = self._fill(self.book, grades, is_mistyped) if self.book else True
        if self.gradescope:
            points = self.points or 100.0
            gradescope.write(grades.results[0], commands, self.job, points, self.gradescope)
            say(f"Wrote {self.gradescope}")
        return is_complete

    def _fill(self, book: Gradebook, grades: Grades, is_mistyped: bool) -> bool:
        say = self.terminal.say
        if is_mistyped:
            self.terminal.warn("The gradebook was not filled in.")
            return False
        filled = book.fill(grades, self.job.name, replace_marks=self.replace_marks)
        say(f"Wrote {filled.path}, with {filled.count:,} filled in, out of {filled.points:g}")
        for note in filled.notes:
            say(f"  {note}")
        return filled.is_complete
