"""Finds the scale of a gradebook's column: how many points it gives for full marks."""

import math
import re

from turnkit import TurnkitError
from turnkit_classroom.gradebooks import headings
from turnkit_classroom.gradebooks.cells import AMBIGUOUS_NUMBER, are_alike, number_in
from turnkit_classroom.gradebooks.roster import Roster

DEFAULT_POINTS = 100.0
"""The full marks of an empty column, in a sheet that shows no sign of any other scale."""
_LOW_MARKS_FROM, _LOW_MARKS_TO = 5, 50
"""The numbers in a neighbouring column that look like marks on a smaller scale.

Smaller numbers may be those of sections or years, and larger ones may be ids."""
_NUMBER_IN_BRACKETS = re.compile(r"[(\[][^)\]]*[0-9]")
_POINTS_IN_BRACKETS = re.compile(r"[(\[] ?([0-9]{1,3}(?:[.,][0-9]+)?) ?[^\W\d]{0,6}\.? ?[)\]]")
"""A number with at most a short word after it, as in `Essay (20)` or `Essay [20 P.]`."""
_LETTER_OR_FRACTION = re.compile(r"[A-F][-+*]?|[0-9.,]+ ?/ ?(?!100$)[0-9]+")
"""A mark such as `B+` or `17/20`."""


def full_marks(roster: Roster, column: int, path: object) -> float | None:
    """Return the points that the gradebook states for a column; None if it has no place for them.

    Raises `TurnkitError` if it has such a place, and that doesn't hold one clear number.
    """
    heading = roster.header[column]
    statements = _statements_of_points(roster, column)
    if statements is None:
        return None
    cells = sorted(statements - {""})
    if not cells:
        raise TurnkitError(f"{path} doesn't say how many points {heading} is worth. Give --points.")
    cell = cells[0]
    if AMBIGUOUS_NUMBER.fullmatch(cell):
        as_decimal = float(cell.replace(",", "."))
        as_thousands = re.sub("[.,]", "", cell)
        raise TurnkitError(
            f"{path} gives '{cell}' as the points for {heading}, which may be "
            f"{as_decimal:g} or {as_thousands}. Write it plainly "
            "in the file, since an import could misread it too."
        )
    for other in cells:
        if not are_alike(cell, other):
            raise TurnkitError(
                f"{path} gives both '{cell}' and '{other}' as the points for {heading}. "
                "Give --points."
            )
    points = number_in(cell)
    if points is None or not 0 < points < math.inf:
        raise TurnkitError(
            f"{path} gives '{cell}' as the points for {heading}. Name the column of an assignment "
            "that is marked in points, and not on a scale, or give --points."
        )
    return points


def _statements_of_points(roster: Roster, column: int) -> set[str] | None:
    """Return the texts that state a column's full marks; None if the sheet has no such place."""
    heading = roster.header[column]
    if roster.system == "moodle" or _has_points_beside(roster, column):
        # Moodle's worksheet has the maximum beside each grade, or else the steps of a scale.
        maximum_column = roster.column_headed(headings.MAXIMUM, default=column + 1)
        return {roster.cell(row, maximum_column) for row in roster.rows}

    in_points_row = ""
    if roster.points_row is not None:
        in_points_row = roster.sheet.get(roster.points_row, column)
    if in_points_row:
        return {in_points_row}
    if in_heading := headings.POINTS_IN_TITLE.search(heading):
        return {_number_text(in_heading)}

    is_systems_export = bool(roster.system or headings.CANVAS_ASSIGNMENT.fullmatch(heading))
    if is_systems_export or roster.points_row is not None:
        return set()
    return None


def _has_points_beside(roster: Roster, column: int) -> bool:
    """Does the next column hold the full marks? Gradescope heads it `Nim - Max Points`."""
    next_heading = roster.sheet.get(roster.header_row, column + 1)
    addition = next_heading.removeprefix(roster.header[column]).strip(" -:")
    return bool(headings.POINTS.fullmatch(addition))


def _number_text(found: re.Match[str]) -> str:
    """Return the number that a pattern for points has captured, in whichever of its groups."""
    return next(group for group in found.groups() if group)


def check_may_be_out_of_100(roster: Roster, column: int, path: object) -> None:
    """Refuse a column that states no full marks, unless nothing speaks against 100."""
    evidence = (
        _evidence_in_column(roster, column)
        or _evidence_in_titles(roster)
        or _evidence_in_other_columns(roster, column)
    )
    if evidence:
        raise TurnkitError(
            f"{path} doesn't say how many points {roster.header[column]} is worth. It may be 100, "
            f"but {evidence}. Give --points."
        )


def _highest_mark(roster: Roster, column: int) -> float:
    """Return the highest number that any student has in a column, or 0."""
    marks = [number_in(roster.cell(row, column)) or 0 for row in roster.rows]
    return max(marks, default=0)


def _evidence_in_column(roster: Roster, column: int) -> str:
    """Return what the column itself shows of a scale that may not be 100, in words.

    A mark that is there already was given on some scale, and 58 fits 60 as well as it fits 100.
    """
    if highest := _highest_mark(roster, column):
        return f"its highest mark is {highest:g}, which doesn't show the scale"
    if _NUMBER_IN_BRACKETS.search(roster.header[column]):
        return "its heading has a number in brackets"
    student_rows = {row.index for row in roster.rows}
    for index in range(len(roster.sheet.rows)):
        cell = roster.sheet.get(index, column)
        if index in student_rows:
            is_evidence = bool(_LETTER_OR_FRACTION.fullmatch(cell))
        else:
            is_evidence = _may_state_other_points(roster, index, cell)
        if is_evidence:
            return f"it has '{cell}' in row {index + 1}"
    return ""


def _may_state_other_points(roster: Roster, index: int, cell: str) -> bool:
    """Is this cell, in a row that is no student's, something like `20`, `/20` or `(20)`?"""
    is_summary = any(headings.SUMMARY.fullmatch(other) for other in roster.sheet.rows[index])
    if is_summary or index == roster.header_row:
        return False
    number = number_in(cell.removeprefix("/").strip("() "))
    return number not in (None, 0, DEFAULT_POINTS)


def _evidence_in_titles(roster: Roster) -> str:
    """Return what a title, a note or any heading shows of another scale, in words."""
    student_rows = {row.index for row in roster.rows}
    for index, cells in enumerate(roster.sheet.rows):
        if index in student_rows:
            continue
        for cell in cells:
            found = headings.POINTS_IN_TITLE.search(cell) or _POINTS_IN_BRACKETS.search(cell)
            if found and number_in(_number_text(found)) != DEFAULT_POINTS:
                return f"row {index + 1} has '{cell}'"
    return ""


def _evidence_in_other_columns(roster: Roster, column: int) -> str:
    """Return what the numbers in the other columns show of another scale, in words."""
    for other, heading in enumerate(roster.header):
        if other == column or other in roster.kinds:
            continue
        highest = _highest_mark(roster, other)
        mentions_points = bool(headings.MENTIONS_POINTS.search(heading))
        holds_full_marks = mentions_points and highest not in (0, DEFAULT_POINTS)
        is_neighbour = abs(other - column) == 1
        holds_low_marks = is_neighbour and _LOW_MARKS_FROM <= highest <= _LOW_MARKS_TO
        if holds_full_marks or holds_low_marks:
            return f"the highest number under {heading or 'the next heading'} is {highest:g}"
    return ""
