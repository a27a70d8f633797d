"""Fills one column of the gradebook that Canvas or Moodle exported, in a copy."""

import os
from pathlib import Path

import attrs

from turnkit_classroom.gradebooks import columns, headings, matching
from turnkit_classroom.gradebooks.copies import MarkedCopy
from turnkit_classroom.gradebooks.roster import Roster, Row
from turnkit_classroom.results import Author, Grades, Result

_NEVER_REPLACED = ("ex", "n/a")
"""Canvas's words for a student who is excused, or doesn't have the assignment."""


@attrs.define
class Filled:
    path: Path
    points: float
    count: int = 0
    notes: list[str] = attrs.Factory(list)
    """Each student and each hand-in that was not filled in, with the reason."""
    is_complete: bool = True
    """Did every hand-in find its row, and have a mark for it?"""


class Gradebook:
    """Making it checks the file, so do that before the marking."""

    def __init__(
        self, path: str | os.PathLike[str], column: str = "", points: float | None = None
    ) -> None:
        self.path, self._column_name, self._points = Path(path), column, points
        copy = self._open()[0]
        self.copy, self._roster = copy.path, copy.roster

    def may_have(self, author: Author, system: str) -> bool:
        """Is there a row that is this author's, or that may be?"""
        result = Result(author.name, "", id=author.id, system=system, authors=[author])
        matches = matching.match(self._roster, Grades((result,), False, 0))
        return bool(matches.results or matches.doubted)

    def _open(self) -> tuple[MarkedCopy, int, float | None]:
        """The copy to fill, its column, and the points for full marks if anything states them."""
        copy = MarkedCopy(self.path)
        column = columns.find_column(copy.roster, self._column_name, self.path)
        points = self._points or copy.earlier_points(column)
        points = points or columns.full_marks(copy.roster, column, self.path)
        if not points:
            columns.check_may_be_out_of_100(copy.roster, column, self.path)
        return copy, column, points

    def fill(self, grades: Grades, job: str = "", *, replace_marks: bool = False) -> Filled:
        """Write the copy. Of the marks that are there, only this job's own are replaced."""
        copy, column, points = self._open()  # The files may have been edited during the marking.
        roster = copy.roster
        copy.set_points(column, points or 100.0)
        filled = Filled(copy.path, points or 100.0, notes=list(copy.notes))
        if not points:
            filled.notes.append("It states no points, so 100 is assumed. See --points.")
        if roster.system == "moodle":
            roster.read_groups_beside(column)
        matches = matching.match(roster, grades)
        decimal = columns.decimal_mark(roster.sheet)
        strangers = list(matches.strangers)
        has_kept = False
        for row, result in matches.results.items():
            cell = roster.sheet.get(row.index, column)
            mark = f"{result.mark * filled.points / 100:.2f}".replace(".", decimal)
            if cell.casefold() in _NEVER_REPLACED:
                filled.notes.append(f"Left as {cell}: {row}")
            elif roster.system == "moodle" and _is_locked(roster, row, column):
                strangers.append((result.player, "the worksheet says its grade can't be changed"))
            elif not result.opened:
                strangers.append((result.player, "it has no mark, for the reason above"))
                if not columns.is_blank(cell) and copy.is_ours(job, column, row):
                    roster.sheet.set(row.index, column, "")
                    filled.notes.append(
                        f"Removed {cell}, which an earlier run gave: {row}. "
                        "If you have uploaded that mark, remove it there too."
                    )
            elif columns.is_blank(cell) or replace_marks or copy.is_ours(job, column, row):
                copy.set(job, column, row, mark)
                filled.count += 1
            elif columns.are_alike(cell, mark):
                filled.count += 1
            else:
                filled.notes.append(f"Kept {cell}, where this run gives {mark}: {row}")
                has_kept = True
        if has_kept:
            filled.notes.append("This job did not write the kept marks. See --replace-marks.")
        filled.is_complete = not strangers
        filled.notes += [f"Not filled in: {who} ({cause})" for who, cause in strangers]
        has_unknown = any(cause == matching.NO_ROW for _, cause in strangers)
        if has_unknown and not all(result.system for result in grades.results):
            filled.notes.append("Correct such a name, or give --ignore NAME if it is no student's.")
        filled.notes += [
            f"Not an exact match: {name} has the row of {row}" for name, row in matches.inexact
        ]
        filled.notes += _advice_on_encodings(roster, grades, {who for who, _ in matches.strangers})
        for row in roster.rows:
            if row not in matches.results:
                cell = roster.sheet.get(row.index, column)
                is_earlier = not columns.is_blank(cell) and copy.is_ours(job, column, row)
                if row in matches.doubted and is_earlier:
                    filled.notes.append(f"Kept {cell} from an earlier run: {row}")
                elif row not in matches.doubted:
                    kept = f", who keeps {cell} from an earlier run" if is_earlier else ""
                    filled.notes.append(f"No hand-in: {row}{kept}")
        if roster.other_rows:
            numbers = ", ".join(str(index + 1) for index in roster.other_rows)
            filled.notes.append(f"Rows that are no student's: {numbers}")
        copy.write()
        return filled


def _is_locked(roster: Roster, row: Row, column: int) -> bool:
    """Moodle's worksheet has the grade, then its maximum, then whether it can be changed."""
    titles = [title.casefold() for title in roster.header]
    place = titles.index("grade can be changed") if "grade can be changed" in titles else column + 2
    return roster.sheet.get(row.index, place).casefold() in headings.NO


def _advice_on_encodings(roster: Roster, grades: Grades, strangers: set[str]) -> list[str]:
    """Neither a CSV file nor an old zip file says which code page its names are in."""
    advice = []
    if strangers and not roster.sheet.is_unicode:
        advice.append(f"{columns.NOT_UNICODE} Then run this again.")
    labels = {result.player for result in grades.results if not result.system}
    foreign = [name for name in strangers & labels if not name.isascii()]
    # Python reads the names of such a zip file as code page 437.
    if any(name.encode("cp437", "replace").decode("cp437") == name for name in foreign):
        advice.append(
            "If a hand-in's name looks garbled, its zip file stores names in a code page. "
            "Unpack it on a computer that shows them rightly, and name the folder."
        )
    return advice
