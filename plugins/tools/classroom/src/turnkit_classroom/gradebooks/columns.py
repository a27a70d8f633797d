"""Finds the column of a gradebook that `--column` names, and checks that it can take marks."""

import difflib
import re
import unicodedata

from turnkit import TurnkitError
from turnkit_classroom.gradebooks import headings
from turnkit_classroom.gradebooks.roster import Roster

NOT_UNICODE = (
    'The gradebook is saved in a code page, so its letters may be misread. Save it as "CSV UTF-8".'
)
MAX_SUGGESTIONS = 12


def find_column(roster: Roster, name: str, path: object) -> int:
    """Return the index of the one column with this name; without a name, of Moodle's `Grade`."""
    named = _columns_called(roster, name)
    # Moodle may export an assignment three times: in points, as a percentage and as a letter.
    in_points = [column for column in named if _holds_points(roster, column)]
    found = in_points or named[:1]
    if len(found) != 1:
        raise _no_single_column(roster, name, found, path)
    column = found[0]
    heading = roster.header[column]
    if _holds_full_marks(roster, column):
        raise TurnkitError(
            f"In {path}, {heading} holds the full marks. Give --column the heading of the grades."
        )
    if not in_points:
        raise TurnkitError(
            f"{path} does not show points in {heading}, but Moodle imports every "
            "number as points. Export the gradebook with the display type Real, and give --points."
        )
    return column


def _comparable(text: str) -> str:
    """Return a heading or a name without what tells apart two ways of typing it."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def _candidates(roster: Roster) -> dict[int, str]:
    """Return the heading of each column that could hold marks, by the column's index."""
    return {
        column: heading
        for column, heading in enumerate(roster.header)
        if heading and column not in roster.kinds
    }


def _columns_called(roster: Roster, name: str) -> list[int]:
    """Return the columns whose heading is the name; or else those where it has additions."""
    titles = {column: _comparable(heading) for column, heading in _candidates(roster).items()}
    wanted = _comparable(name)
    if not wanted:
        return [column for column, title in titles.items() if title in headings.GRADE]
    exact = [column for column, title in titles.items() if title == wanted]
    if exact:
        return exact
    return [column for column, title in titles.items() if _is_with_additions(title, wanted)]


def _is_with_additions(title: str, name: str) -> bool:
    """Is the title this name, with what a system or a teacher adds to an assignment's name?

    Canvas writes `Nim (1234)`, Moodle `Assignment: Nim (Real)`, Blackboard `Nim [Total Pts: 30]`,
    and a teacher `Nim /30` or `Nim - 30 points`.
    """
    kind_of_activity = r"([\w ]+: )?"
    brackets = r"( \([\w ./]+\)| \[.*\].*)?"
    pattern = re.compile(kind_of_activity + re.escape(name) + brackets)
    if pattern.fullmatch(title):
        return True
    points = headings.POINTS_IN_TITLE.search(title)
    if points is None or points.end() < len(title):
        return False
    return bool(pattern.fullmatch(title[: points.start()].rstrip(" -:,")))


def _no_single_column(roster: Roster, name: str, found: list[int], path: object) -> TurnkitError:
    """Return the error for a name that fits several columns, or none."""
    if found:
        problem = "several columns"
        choices = [roster.header[column] for column in found]
    else:
        problem = "no column"
        everything = list(_candidates(roster).values())
        choices = difflib.get_close_matches(name, everything, MAX_SUGGESTIONS, cutoff=0)
    advice = f"Give --column one of: {'; '.join(choices)}." if choices else "Add one."
    if not roster.sheet.is_unicode:
        advice += f" {NOT_UNICODE}"
    return TurnkitError(f"{path} has {problem} called '{name or 'Grade'}'. {advice}")


def _holds_full_marks(roster: Roster, column: int) -> bool:
    """Is this the column in which Moodle's worksheet states the maximum, just after the grade?"""
    if _comparable(roster.header[column]) in headings.MAXIMUM:
        return True
    return roster.system == "moodle" and roster.header[column - 1].casefold() in headings.GRADE


def _holds_points(roster: Roster, column: int) -> bool:
    """Does the column show points, and not Moodle's percentages or letters?"""
    heading = roster.header[column]
    if headings.NOT_POINTS.fullmatch(heading):
        return False
    # In a language that `headings` doesn't know, only the cells show the display type.
    may_be_moodles = heading.endswith(")") and roster.system != "canvas"
    has_percentages = any(roster.cell(row, column).endswith("%") for row in roster.rows)
    return not (may_be_moodles and has_percentages)
