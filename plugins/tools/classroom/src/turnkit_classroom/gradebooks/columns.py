"""The column of a gradebook that gets the marks, its full marks, and how it writes numbers."""

import difflib
import math
import re
import unicodedata

from turnkit import TurnkitError
from turnkit_classroom.gradebooks import headings
from turnkit_classroom.gradebooks.roster import Roster
from turnkit_classroom.gradebooks.sheets import Sheet

NOT_UNICODE = (
    'The gradebook is saved in a code page, so its letters may be misread. Save it as "CSV UTF-8".'
)
_DECIMAL = re.compile(r"-?\d+([.,])(?:\d{1,2}|\d{4,})(?: ?%)?")
_CANVAS_ASSIGNMENT = re.compile(r".* \([0-9]+\)")
_NUMBER_IN_BRACKETS = re.compile(r"[(\[][^)\]]*[0-9]")
_POINTS_IN_BRACKETS = re.compile(r"[(\[] ?([0-9]{1,3}(?:[.,][0-9]+)?) ?[^\W\d]{0,6}\.? ?[)\]]")
_LETTER_OR_FRACTION = re.compile(r"[A-F][-+*]?|[0-9.,]+ ?/ ?(?!100$)[0-9]+")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
"""A number such as 1,000, whose mark may stand for decimals or for thousands."""
_NUMBER = re.compile(
    r"(?P<whole>-?[0-9]+|-?[0-9]{1,3}(?P<gap>[.,' ])[0-9]{3}(?:(?P=gap)[0-9]{3})*)"
    r"(?:[.,](?P<decimals>[0-9]+))?(?P<exponent>[eE][-+]?[0-9]+)?"
)


def number_in(cell: str) -> float | None:
    """The value of `12.50`, `12,5` or `1,000.00`. None for other text, and if it is in doubt."""
    cell = unicodedata.normalize("NFKC", cell)  # Some keyboards type wide digits.
    found = _NUMBER.fullmatch(cell)
    if not found or _EITHER.fullmatch(cell):
        return None
    whole = re.sub("[^-0-9]", "", found["whole"])
    return float(f"{whole}.{found['decimals'] or 0}{found['exponent'] or ''}")


def are_alike(first: str, second: str) -> bool:
    """Do two cells say the same? A spreadsheet may have turned `12.50` into `12,5`."""
    value = number_in(first)
    return first == second or (value is not None and value == number_in(second))


def is_blank(cell: str) -> bool:
    """Where there is no mark yet, Moodle shows a dash, and Blackboard asks for one."""
    return cell in ("", "-", "Needs Grading", "Needs Marking")


def decimal_mark(sheet: Sheet) -> str:
    marks = [found[1] for row in sheet.rows for cell in row if (found := _DECIMAL.fullmatch(cell))]
    if marks:
        return max(".,", key=marks.count)
    return "," if sheet.separator == ";" else "."


def find_column(roster: Roster, name: str, path: object) -> int:
    """`Nim` also finds Canvas's `Nim (1234)` and Moodle's `Assignment: Nim (Real)`."""
    titles = {
        place: unicodedata.normalize("NFKC", title).casefold()
        for place, title in enumerate(roster.header)
        if title and place not in roster.kinds
    }
    wanted = " ".join(unicodedata.normalize("NFKC", name).split()).casefold()
    loosely = re.compile(rf"([\w ]+: )?{re.escape(wanted)}( \([\w ./]+\)| \[.*\].*)?")
    if wanted:
        found = [place for place, title in titles.items() if title == wanted]
        found = found or [place for place, title in titles.items() if loosely.fullmatch(title)]
    else:
        found = [place for place, title in titles.items() if title in headings.GRADE]
    found = [place for place in found if _holds_points(roster, place)] or found[:1]
    if len(found) != 1:
        others = [roster.header[place] for place in found or titles]
        near = others if found else difflib.get_close_matches(name, others, 12, 0)
        problem = f"has {'several columns' if found else 'no column'} called '{name or 'Grade'}'"
        advice = f"Give --column one of: {'; '.join(near)}." if near else "Add one."
        if not roster.sheet.is_unicode:
            advice = f"{advice} {NOT_UNICODE}"
        raise TurnkitError(f"{path} {problem}. {advice}")
    before = roster.header[found[0] - 1].casefold()
    if titles[found[0]] in headings.MAXIMUM or (
        roster.system == "moodle" and before in headings.GRADE
    ):
        raise TurnkitError(
            f"In {path}, {roster.header[found[0]]} holds the full marks. "
            "Give --column the heading of the grades."
        )
    if not _holds_points(roster, found[0]):
        raise TurnkitError(
            f"{path} does not show points in {roster.header[found[0]]}, but Moodle imports every "
            "number as points. Export the gradebook with the display type Real, and give --points."
        )
    return found[0]


def _holds_points(roster: Roster, column: int) -> bool:
    title = roster.header[column]
    has_percentages = any(roster.sheet.get(row.index, column).endswith("%") for row in roster.rows)
    is_moodles = title.endswith(")") and roster.system != "canvas"
    return not (headings.NOT_POINTS.fullmatch(title) or (is_moodles and has_percentages))


def check_may_be_out_of_100(roster: Roster, column: int, path: object) -> None:
    """Refuse a column that states no full marks, if anything in the sheet shows another scale."""
    evidence = _scale_in_column(roster, column) or _scale_elsewhere(roster, column)
    if evidence:
        raise TurnkitError(
            f"{path} doesn't say how many points {roster.header[column]} is worth. It may be 100, "
            f"but {evidence}. Give --points."
        )


def _highest_mark(roster: Roster, column: int) -> float:
    marks = [number_in(roster.sheet.get(row.index, column)) or 0 for row in roster.rows]
    return max(marks, default=0)


def _scale_in_column(roster: Roster, column: int) -> str:
    """What the column itself shows of a scale other than 100, in words."""
    highest = _highest_mark(roster, column)
    if highest and not 50 < highest <= 100:
        return f"its highest mark is {highest:g}"
    if _NUMBER_IN_BRACKETS.search(roster.header[column]):
        return "its heading has a number in brackets"
    students = {row.index for row in roster.rows}
    for index in range(len(roster.sheet.rows)):
        cell = roster.sheet.get(index, column)
        if index in students:
            is_evidence = bool(_LETTER_OR_FRACTION.fullmatch(cell))
        else:
            number = number_in(cell.removeprefix("/").strip("() "))
            is_evidence = index != roster.top and bool(number) and number != 100
            is_evidence &= not any(map(headings.SUMMARY.fullmatch, roster.sheet.rows[index]))
        if is_evidence:
            return f"it has '{cell}' in row {index + 1}"
    return ""


def _scale_elsewhere(roster: Roster, column: int) -> str:
    """What the titles, the notes and the other columns show of another scale, in words."""
    students = {row.index for row in roster.rows}
    for index, cells in enumerate(roster.sheet.rows):
        if index in students:
            continue
        for cell in cells:
            found = headings.POINTS_IN_TITLE.search(cell) or _POINTS_IN_BRACKETS.search(cell)
            if found and number_in(found[found.lastindex or 0]) != 100:
                return f"row {index + 1} has '{cell}'"
    for place, title in enumerate(roster.header):
        if place == column or place in roster.kinds:
            continue
        highest = _highest_mark(roster, place)
        holds_full_marks = bool(headings.MENTIONS_POINTS.search(title)) and highest not in (0, 100)
        # The smallest numbers may be those of sections or years, and large ones may be ids.
        holds_low_marks = abs(place - column) == 1 and 5 <= highest <= 50
        if holds_full_marks or holds_low_marks:
            return f"the highest number under {title or 'the next heading'} is {highest:g}"
    return ""


def _has_points_beside(roster: Roster, column: int) -> bool:
    """Does the next column hold the full marks? Gradescope heads it `Nim - Max Points`."""
    beside = roster.sheet.get(roster.top, column + 1)
    return bool(headings.POINTS.fullmatch(beside.removeprefix(roster.header[column]).strip(" -:")))


def full_marks(roster: Roster, column: int, path: object) -> float | None:
    """The points that the gradebook states for a column, or None if it has no place for them."""
    sheet, title = roster.sheet, roster.header[column]
    titles = [each.casefold() for each in roster.header]
    in_title = headings.POINTS_IN_TITLE.search(title)
    # Moodle's worksheet has the maximum beside each grade, or else the steps of a scale.
    place = next((i for i, each in enumerate(titles) if each in headings.MAXIMUM), column + 1)
    if roster.system == "moodle" or _has_points_beside(roster, column):
        cells = {sheet.get(row.index, place) for row in roster.rows} - {""}
    elif in_title and not (roster.points_row and sheet.get(roster.points_row, column)):
        cells = {in_title[1] or in_title[2]}
    elif roster.points_row is not None:
        cells = {sheet.get(roster.points_row, column)} - {""}
    elif roster.system or _CANVAS_ASSIGNMENT.fullmatch(title):
        cells = set()
    else:
        return None
    if not cells:
        raise TurnkitError(f"{path} doesn't say how many points {title} is worth. Give --points.")
    cell = min(cells)
    if _EITHER.fullmatch(cell):
        raise TurnkitError(
            f"{path} gives '{cell}' as the points for {title}, which may be "
            f"{float(cell.replace(',', '.')):g} or {re.sub('[.,]', '', cell)}. Write it plainly "
            "in the file, since an import could misread it too."
        )
    for other in sorted(cells):
        if not are_alike(cell, other):
            raise TurnkitError(
                f"{path} gives both '{cell}' and '{other}' as the points for {title}. "
                "Give --points."
            )
    points = number_in(cell)
    if not points or not 0 < points < math.inf:
        raise TurnkitError(
            f"{path} gives '{cell}' as the points for {title}. Name the column of an assignment "
            "that is marked in points, and not on a scale, or give --points."
        )
    return points
