"""The files that `engine grade` was asked for. All are checked before the marking begins."""

import math
import os
from pathlib import Path

import attrs

from turnkit import Terminal, TurnkitError
from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.gradebooks.scales import DEFAULT_POINTS
from turnkit_classroom.reports import gradescope, marks_csv, tables
from turnkit_classroom.reports.commands import Commands
from turnkit_classroom.reports.jobs import Job
from turnkit_classroom.results import Download, Grades

ONE_HAND_IN = "--gradescope is for one hand-in. Name only that one."


@attrs.define(kw_only=True)
class Outputs:
    """The output flags of one command. The constructor refuses those that can't work."""

    terminal: Terminal
    job: Job
    csv: Path | None
    feedback: Path | None
    gradebook: Path | None
    column: str
    points: float | None
    replace_marks: bool
    gradescope: Path | None
    overrides: Path | None
    """An input, which no output may replace."""
    book: Gradebook | None = attrs.field(default=None, init=False)
    """The opened `gradebook`."""

    def __attrs_post_init__(self) -> None:
        self._check_flags()
        self.terminal.writable(self.csv, ".csv")
        self.terminal.writable(self.gradescope, ".json")
        if self.gradebook:
            self.book = Gradebook(self.gradebook, self.column, self.points)
            self.terminal.writable(self.book.copy_path)
        self._check_paths_differ()
        if self.feedback:
            # It isn't made yet, as an empty folder among the hand-ins would be a student's.
            existing = [path for path in (self.feedback, *self.feedback.parents) if path.exists()]
            self.terminal.writable(existing[0] / "page.html")

    def _check_flags(self) -> None:
        """Refuse a gradebook's flags without a gradebook, and points that are no scale."""
        if self.column and not self.gradebook:
            raise TurnkitError("--column names a column of a gradebook. Add --gradebook FILE.")
        if self.replace_marks and not self.gradebook:
            raise TurnkitError(
                "--replace-marks is for the marks of a gradebook. Add --gradebook FILE."
            )
        if self.points is not None and not 0 < self.points < math.inf:
            raise TurnkitError("--points must be a number above 0.")

    def _check_paths_differ(self) -> None:
        """Refuse two outputs with the same path, and an output with the gradebook's."""
        paths = {
            "the overrides": self.overrides,
            "the gradebook": self.gradebook,
            "the gradebook's filled copy": self.book.copy_path if self.book else None,
            "--feedback": self.feedback,
            "--csv": self.csv,
            "--gradescope": self.gradescope,
        }
        role_of: dict[str, str] = {}
        for role, path in paths.items():
            if path is None:
                continue
            file = os.path.realpath(path).casefold()
            if file in role_of:
                raise TurnkitError(f"{role} would replace {role_of[file]}. Choose another name.")
            role_of[file] = role

    def check(self, players: list[str], downloads: list[Download]) -> None:
        """Say how the downloads were read, and refuse to replace another job's file."""
        tables.show_downloads(downloads, self.terminal)
        if self.csv:
            marks_csv.check(players, self.job, self.csv, has_overrides=bool(self.overrides))
        if self.feedback:
            from turnkit_classroom.reports import feedback  # Jinja is slow to import.

            feedback.check(players, self.job, self.feedback)
        if self.gradescope:
            if len(players) > 1:
                raise TurnkitError(ONE_HAND_IN)
            gradescope.check(self.job, self.gradescope)

    def write(self, grades: Grades, commands: Commands) -> bool:
        """Write each file. Returns False if the gradebook lacks the mark of some hand-in."""
        if _seems_mistyped(grades):
            self.terminal.warn(
                "No hand-in could be loaded. Check the function's name, which follows a colon, as "
                "in class.zip:best."
            )
        if self.csv:
            self.terminal.csv(self.csv, marks_csv.rows(grades, self.job))
            self.terminal.say(f"Wrote {self.csv}")
        if self.feedback:
            self._write_feedback(self.feedback, grades, commands)
        is_complete = True
        if self.book:
            is_complete = self._fill_gradebook(self.book, grades)
        if self.gradescope:
            points = self.points or DEFAULT_POINTS
            gradescope.write(grades.results[0], commands, self.job, points, self.gradescope)
            self.terminal.say(f"Wrote {self.gradescope}")
        return is_complete

    def _write_feedback(self, folder: Path, grades: Grades, commands: Commands) -> None:
        """Write each student's page, and list the pages that are left from an earlier run."""
        from turnkit_classroom.reports import feedback  # Jinja is slow to import.

        earlier_pages = feedback.write(grades, commands, self.job, folder)
        self.terminal.say(f"Wrote a page for each hand-in in {folder}")
        if earlier_pages:
            self.terminal.say(f"  Left from an earlier run: {', '.join(earlier_pages)}")

    def _fill_gradebook(self, book: Gradebook, grades: Grades) -> bool:
        """Fill the gradebook's copy, and return whether it got the mark of every hand-in."""
        if _seems_mistyped(grades):
            self.terminal.warn("The gradebook was not filled in.")
            return False
        filled = book.fill(grades, self.job.name, replace_marks=self.replace_marks)
        self.terminal.say(
            f"Wrote {filled.path}, with {filled.count:,} filled in, out of {filled.points:g}"
        )
        for note in filled.notes:
            self.terminal.say(f"  {note}")
        return filled.is_complete


def _seems_mistyped(grades: Grades) -> bool:
    """Did nothing load in a whole class? Then the teacher has probably mistyped the function."""
    results = grades.results
    return len(results) > 1 and all(result.status == "not loaded" for result in results)
