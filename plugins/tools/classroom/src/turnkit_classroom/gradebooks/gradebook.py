"""Fills one column of the gradebook that Canvas or Moodle exported, in a copy."""

import os
from pathlib import Path

import attrs

from turnkit_classroom.gradebooks import columns, headings, matching, scales
from turnkit_classroom.gradebooks.cells import are_alike, decimal_separator, is_blank, mark_text
from turnkit_classroom.gradebooks.copies import MarkedCopy
from turnkit_classroom.gradebooks.matching import Matches, Unmatched
from turnkit_classroom.gradebooks.roster import Roster, Row
from turnkit_classroom.gradebooks.row_finder import NO_ROW
from turnkit_classroom.results import Author, Grades, Result

_NEVER_REPLACED = ("ex", "n/a")
"""Canvas's words for a student who is excused, or doesn't have the assignment."""


@attrs.define
class Filled:
    """An account of the marks that were written to a copy."""

    path: Path
    points: float
    """The column's full marks."""
    count: int = 0
    """How many rows hold this run's mark."""
    notes: list[str] = attrs.Factory(list)
    """Each student and each hand-in that was not filled in, with the reason."""
    is_complete: bool = True
    """Did every hand-in find its row, and have a mark for it?"""


class Gradebook:
    """One column of an exported gradebook.

    The constructor checks the file, so call it before the marking, which may take long.
    """

    def __init__(
        self, path: str | os.PathLike[str], column: str = "", points: float | None = None
    ) -> None:
        self.path = Path(path)
        self._column_name = column
        self._points = points
        copy, _, _ = self._open()
        self.copy_path = copy.path
        self._roster = copy.roster

    def may_have(self, author: Author, system: str) -> bool:
        """Is there a row that is this author's, or that may be?"""
        result = Result(author.name, "", id=author.id, system=system, authors=[author])
        matches = matching.match(self._roster, Grades((result,), sampled=False, seed=0))
        return bool(matches.results or matches.doubted)

    def fill(self, grades: Grades, job: str = "", *, replace_marks: bool = False) -> Filled:
        """Write the marks to the copy. Of those that are there, only this job's are replaced."""
        copy, column, stated_points = self._open()  # The files may have changed during the marking.
        points = stated_points or scales.DEFAULT_POINTS
        copy.set_points(column, points)
        filled = Filled(copy.path, points, notes=list(copy.notes))
        if not stated_points:
            filled.notes.append("It states no points, so 100 is assumed. See --points.")
        if copy.roster.system == "moodle":
            copy.roster.read_groups_beside(column)
        matches = matching.match(copy.roster, grades)

        filler = _ColumnFiller(copy, column, job, filled, replace_marks=replace_marks)
        filler.fill_rows(matches.results)
        not_filled = matches.unmatched + filler.not_filled
        filled.is_complete = not not_filled
        filled.notes += _notes_on_hand_ins(not_filled, matches, grades)
        filled.notes += _advice_on_encodings(copy.roster, grades, matches)
        filler.note_other_rows(matches)
        copy.write()
        return filled

    def _open(self) -> tuple[MarkedCopy, int, float | None]:
        """Return the copy to fill, its column, and the full marks if anything states them."""
        copy = MarkedCopy(self.path)
        column = columns.find_column(copy.roster, self._column_name, self.path)
        points = (
            self._points
            or copy.earlier_points(column)
            or scales.full_marks(copy.roster, column, self.path)
        )
        if not points:
            scales.check_may_be_out_of_100(copy.roster, column, self.path)
        return copy, column, points


class _ColumnFiller:
    """Puts one job's marks into a column of a copy, and notes in `filled` what it leaves."""

    def __init__(
        self, copy: MarkedCopy, column: int, job: str, filled: Filled, *, replace_marks: bool
    ) -> None:
        self.copy = copy
        self.roster = copy.roster
        self.column = column
        self.job = job
        self.filled = filled
        self.replace_marks = replace_marks
        self.not_filled: list[Unmatched] = []
        """The hand-ins that have a row, but whose mark can't go there."""
        self._separator = decimal_separator(copy.roster.sheet)
        self._has_kept_a_mark = False

    def fill_rows(self, results: dict[Row, Result]) -> None:
        """Give each row the mark of its hand-in, where that is allowed."""
        for row, result in results.items():
            cell = self.roster.cell(row, self.column)
            if cell.casefold() in _NEVER_REPLACED:
                self.filled.notes.append(f"Left as {cell}: {row}")
            elif self._is_locked(row):
                cause = "the worksheet says its grade can't be changed"
                self.not_filled.append(Unmatched(result.player, cause))
            elif not result.opened:
                cause = "it has no mark, for the reason above"
                self.not_filled.append(Unmatched(result.player, cause))
                self._remove_earlier_mark(row)
            else:
                self._put_mark(row, result)
        if self._has_kept_a_mark:
            self.filled.notes.append("This job did not write the kept marks. See --replace-marks.")

    def note_other_rows(self, matches: Matches) -> None:
        """Note each student who has no hand-in, and the rows that are no student's."""
        notes = self.filled.notes
        for row in self.roster.rows:
            if row in matches.results:
                continue
            earlier_mark = self._earlier_mark(row)
            if row in matches.doubted:  # The hand-in that may be this student's is listed already.
                if earlier_mark:
                    notes.append(f"Kept {earlier_mark} from an earlier run: {row}")
            elif earlier_mark:
                notes.append(f"No hand-in: {row}, who keeps {earlier_mark} from an earlier run")
            else:
                notes.append(f"No hand-in: {row}")
        if self.roster.other_rows:
            numbers = ", ".join(str(index + 1) for index in self.roster.other_rows)
            notes.append(f"Rows that are no student's: {numbers}")

    def _put_mark(self, row: Row, result: Result) -> None:
        """Write a student's mark, unless the cell holds another that was set by hand."""
        cell = self.roster.cell(row, self.column)
        mark = mark_text(result.mark * self.filled.points / 100, self._separator)
        if is_blank(cell) or self.replace_marks or self._earlier_mark(row):
            self.copy.set(self.job, self.column, row, mark)
            self.filled.count += 1
        elif are_alike(cell, mark):
            self.filled.count += 1
        else:
            self.filled.notes.append(f"Kept {cell}, where this run gives {mark}: {row}")
            self._has_kept_a_mark = True

    def _remove_earlier_mark(self, row: Row) -> None:
        """Empty a cell that holds this job's mark for an earlier version of the hand-in."""
        if earlier_mark := self._earlier_mark(row):
            self.roster.sheet.set(row.index, self.column, "")
            self.filled.notes.append(
                f"Removed {earlier_mark}, which an earlier run gave: {row}. "
                "If you have uploaded that mark, remove it there too."
            )

    def _earlier_mark(self, row: Row) -> str:
        """Return the student's cell if an earlier run of this job wrote it, and else nothing."""
        if self.copy.is_ours(self.job, self.column, row):
            return self.roster.cell(row, self.column)
        return ""

    def _is_locked(self, row: Row) -> bool:
        """Does Moodle's worksheet say that the student's grade can't be changed?"""
        if self.roster.system != "moodle":
            return False
        # In every language, the grade is followed by its maximum and then by this column.
        lock_column = self.roster.column_headed({"grade can be changed"}, default=self.column + 2)
        return self.roster.cell(row, lock_column).casefold() in headings.NO


def _notes_on_hand_ins(not_filled: list[Unmatched], matches: Matches, grades: Grades) -> list[str]:
    """Return a note for each hand-in that got no row, or that got one by an inexact name."""
    notes = [f"Not filled in: {each.who} ({each.cause})" for each in not_filled]
    has_unknown_name = any(each.cause == NO_ROW for each in not_filled)
    if has_unknown_name and not all(result.system for result in grades.results):
        notes.append("Correct such a name, or give --ignore NAME if it is no student's.")
    for name, row in matches.inexact:
        notes.append(f"Not an exact match: {name} has the row of {row}")
    return notes


def _advice_on_encodings(roster: Roster, grades: Grades, matches: Matches) -> list[str]:
    """Return advice if a name may have failed to match because it was decoded wrongly.

    Neither a CSV file nor an old zip file says which code page its names are in.
    """
    advice = []
    unmatched = {each.who for each in matches.unmatched}
    if unmatched and not roster.sheet.is_unicode:
        advice.append(f"{columns.NOT_UNICODE} Then run this again.")
    plain_labels = {result.player for result in grades.results if not result.system}
    if any(_may_be_garbled_by_zip(name) for name in unmatched & plain_labels):
        advice.append(
            "If a hand-in's name looks garbled, its zip file stores names in a code page. "
            "Unpack it on a computer that shows them rightly, and name the folder."
        )
    return advice


def _may_be_garbled_by_zip(name: str) -> bool:
    """Has the name letters beyond ASCII, all from code page 437? Python reads old zips as that."""
    return not name.isascii() and name.encode("cp437", "replace").decode("cp437") == name
