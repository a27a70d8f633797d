"""Finds the header of a gradebook, and the rows that are students.

Canvas's and Moodle's exports are known by their shape, which is the same in every language.
"""

import re

import attrs

from turnkit import TurnkitError
from turnkit_classroom.gradebooks import headings
from turnkit_classroom.gradebooks.sheets import Sheet

MAX_TITLE_ROWS = 20
_PARTICIPANT = re.compile(r"(?P<word>[^\W\d]\D*?) ?(?P<number>[0-9]+)")
"""Moodle's worksheet begins each row as `Participant 12` or `Teilnehmer/in12`."""
_TEST_STUDENT = ("Student, Test", "Test Student")
"""In Canvas, this is the teacher's own view of the course."""
_CANVAS_COLUMN = re.compile(r".* \([0-9]+\)|.*\bSIS\b.*")


@attrs.frozen
class Row:
    """One student of a gradebook."""

    index: int
    name: str
    id: str
    """The cell of the `ID` or `Identifier` column."""
    logins: tuple[str, ...]
    """Any other identifiers: user names, student numbers and email addresses."""
    group: str
    maybe_group: str = ""
    """Under an unknown heading: a group, if a hand-in bears that name, or else a status."""

    @property
    def key(self) -> str:
        """What tells this student from the others, also in a later export."""
        return as_id(self.id or next(iter(self.logins), self.name))

    def __str__(self) -> str:
        number = self.id or next(iter(self.logins), "")
        return f"{self.name} ({number})" if self.name and number else self.name or number


class Roster:
    """`system` is `canvas` for Canvas's export, `moodle` for Moodle's worksheet, or else empty."""

    def __init__(self, sheet: Sheet, path: object) -> None:
        self.sheet = sheet
        self.top = self._find_header(path)
        self.header = sheet.rows[self.top]
        self.system = self._system(self.top)
        self.kinds = self._kinds(self.top)
        self.rows: list[Row] = []
        self.points_row: int | None = None
        self.other_rows: list[int] = []
        """Those that are neither empty nor a student's, such as a total."""
        for index in range(self.top + 1, len(sheet.rows)):
            self._add(index)

    def read_groups_beside(self, grade: int) -> None:
        """In a worksheet of any language, the groups stand just before the column of grades."""
        is_known_language = self.header[grade].casefold() in headings.GRADE
        if not is_known_language and "group" not in self.kinds.values():
            self.rows = [
                attrs.evolve(row, maybe_group=self.sheet.get(row.index, grade - 1))
                for row in self.rows
            ]

    def _find_header(self, path: object) -> int:
        """The row with the most headings that say who a student is. A title may have one too."""

        def rank(index: int) -> tuple[bool, int, int, bool]:
            rows = self.sheet.rows
            below = next((i for i in range(index + 1, len(rows)) if any(rows[i])), None)
            filled, has_students = sum(map(bool, rows[index])), below not in headers
            return bool(self._system(index)), len(self._kinds(index)), filled, has_students

        first_rows = range(min(MAX_TITLE_ROWS, len(self.sheet.rows)))
        headers = [i for i in first_rows if set(self._kinds(i).values()) - {"group"}]
        headers = [index for index in headers if len(self.sheet.rows[index]) > 1]
        if not headers:
            raise TurnkitError(
                f"{path} has no column that says who a student is. Export it from Canvas or Moodle "
                "again, or give such a column the heading Name, Username, Email or ID."
            )
        return max(headers, key=rank)

    def _system(self, top: int) -> str:
        """The system whose export has its header in that row, if there is one."""
        header = self.sheet.rows[top]
        if "ID" in map(str.upper, header[1:3]) and any(map(_CANVAS_COLUMN.fullmatch, header)):
            return "canvas"
        place = _id_column(header)
        if len(header) < 3 or not all(header[:3]) or _PARTICIPANT.fullmatch(header[place]):
            return ""
        rows = range(top + 1, min(top + 4, len(self.sheet.rows)))
        below = [self.sheet.get(row, place) for row in rows if any(self.sheet.rows[row])]
        is_id = headings.kind_of(header[place]) in ("id", "")
        return "moodle" if is_id and _are_participants(below) else ""

    def _kinds(self, top: int) -> dict[int, str]:
        """What each column that tells of the student holds."""
        header = self.sheet.rows[top]
        kinds = {place: headings.kind_of(title) for place, title in enumerate(header)}
        system = self._system(top)
        if system == "canvas":
            place = [title.upper() for title in header].index("ID")
            kinds |= {0: "name"} if place == 1 else {0: "surname", 1: "name"}
            for place, title in enumerate(header):
                if re.search(r"\bSIS\b(?!.*\([0-9]+\)$)", title):
                    kinds[place] = "login"
        elif system == "moodle":
            kinds[_id_column(header)] = "id"
            is_unknown = "name" not in kinds.values() and not kinds[1]
            if is_unknown and header[1].casefold() != "status":  # An anonymous one has no names.
                kinds[1] = "name"
        return {place: kind for place, kind in kinds.items() if kind}

    def _cells(self, index: int, kind: str) -> list[str]:
        places = [place for place, each in self.kinds.items() if each == kind]
        return list(filter(None, (self.sheet.get(index, place) for place in places)))

    def _add(self, index: int) -> None:
        cells = self.sheet.rows[index]
        name = " ".join(self._cells(index, "name") + self._cells(index, "surname"))
        number, group = (next(iter(self._cells(index, kind)), "") for kind in ("id", "group"))
        row = Row(index, name, number, tuple(self._cells(index, "login")), group)
        labels = list(filter(None, [name, number, *row.logins]))
        if self._is_points_row(row, labels or cells[:1]):
            self.points_row = index
        elif self._is_student(row, labels) and cells != self.header:
            self.rows.append(row)
        elif any(cells) and (self.rows or self.system != "canvas") and name not in _TEST_STUDENT:
            self.other_rows.append(index)

    def _is_points_row(self, row: Row, labels: list[str]) -> bool:
        if self.system == "canvas":  # Its label is translated, but its place is fixed.
            is_above_students = not self.rows and self.points_row is None
            if is_above_students and row.name and not (row.id or row.logins):
                return True
        is_named = any(label.casefold() == "points possible" for label in labels)
        is_likely = len(labels) == 1 and bool(headings.POINTS.fullmatch(labels[0]))
        # Max may be a student, and below the students a maximum may be the best of their marks.
        unclear = ("max", "max.", "maximum") if self.rows else ("max",)
        is_clear = is_likely and labels[0].casefold() not in unclear
        return is_named or (self.points_row is None and is_clear)

    def _is_student(self, row: Row, labels: list[str]) -> bool:
        if self.system == "canvas":
            return as_id(row.id).isdigit() and row.name not in _TEST_STUDENT
        if self.system == "moodle":
            return bool(_PARTICIPANT.fullmatch(row.id))
        words = [label for label in labels if any(map(str.isalnum, label))]
        is_fence = bool(words) and words[0].startswith(("```", "#"))
        return bool(words) and not is_fence and not any(map(headings.SUMMARY.fullmatch, words))


def _id_column(header: list[str]) -> int:
    """The column that is headed as ids, or else the first."""
    kinds = list(map(headings.kind_of, header))
    return kinds.index("id") if "id" in kinds else 0


def _are_participants(cells: list[str]) -> bool:
    """Are these the first identifiers of Moodle's worksheet? A total may follow them."""
    found = [each for each in map(_PARTICIPANT.fullmatch, cells) if each]
    if not found or found[0].string != cells[0] or 2 * len(found) < len(cells):
        return False
    word = found[0]["word"]
    numbers = {each["number"] for each in found if each["word"] == word}
    # A teacher's own ids, such as s1234, begin with a few letters or with small ones.
    is_word = (len(word) > 4 and word[0].isupper()) or not word.isascii()
    return is_word and len(numbers) == len(found)


def participant(row: Row) -> tuple[str, str]:
    """The word and the number of an identifier in Moodle's worksheet."""
    found = _PARTICIPANT.fullmatch(row.id)
    return (found["word"], as_id(found["number"])) if found else ("", "")


def as_id(text: str) -> str:
    """An id as it is compared. A spreadsheet drops leading zeros, and may add some at the end."""
    text = text.casefold().lstrip("'")
    return number[1] if (number := re.fullmatch(r"0*(\d+)([.,]0+)?", text)) else text
