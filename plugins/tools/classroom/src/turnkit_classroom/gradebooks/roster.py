"""The roster of a gradebook: its header, and the rows that are students.

Canvas's and Moodle's exports are known by their shape, which is the same in every language.
"""

import re
from collections.abc import Container

import attrs

from turnkit import TurnkitError
from turnkit_classroom.gradebooks import headings
from turnkit_classroom.gradebooks.sheets import Sheet

MAX_TITLE_ROWS = 20
"""How far down the header may stand."""
_ROWS_SAMPLED = 3
"""How many rows below a header are looked at to recognise Moodle's worksheet."""
_MAX_ID_PREFIX = 4
"""A teacher's own ids, such as s1234, begin with at most so many letters, or with small ones."""
_PARTICIPANT = re.compile(r"(?P<word>[^\W\d]\D*?) ?(?P<number>[0-9]+)")
"""Moodle's worksheet begins each row as `Participant 12` or `Teilnehmer/in12`."""
_TEST_STUDENT = ("Student, Test", "Test Student")
"""In Canvas, this is the teacher's own view of the course."""
_SIS = re.compile(r"\bSIS\b")
"""Canvas's abbreviation for the university's student information system, in every language."""


@attrs.frozen
class Row:
    """One student of a gradebook."""

    index: int
    """The row's place in the sheet, from 0."""
    name: str
    id: str
    """The cell of the `ID` or `Identifier` column."""
    logins: tuple[str, ...]
    """Any other identifiers: user names, student numbers and email addresses."""
    group: str
    maybe_group: str = ""
    """A cell under an unknown heading: a group, if a hand-in bears that name, or else a status."""

    @property
    def identifier(self) -> str:
        """The student's id, or else their first login. Empty if the row has only a name."""
        if self.logins and not self.id:
            return self.logins[0]
        return self.id

    @property
    def key(self) -> str:
        """The text that tells this student from the others, also in a later export."""
        return as_id(self.identifier or self.name)

    @property
    def likely_group(self) -> str:
        """The student's group, under a known heading or an unknown one."""
        return self.group or self.maybe_group

    @property
    def participant_word(self) -> str:
        """The `Participant` of `Participant 12` in Moodle's worksheet, or nothing."""
        found = _PARTICIPANT.fullmatch(self.id)
        return found["word"] if found else ""

    @property
    def participant_number(self) -> str:
        """The `12` of `Participant 12` in Moodle's worksheet, or nothing."""
        found = _PARTICIPANT.fullmatch(self.id)
        return as_id(found["number"]) if found else ""

    def __str__(self) -> str:
        if self.name and self.identifier:
            return f"{self.name} ({self.identifier})"
        return self.name or self.identifier


class Roster:
    """A sheet, with the meaning of each of its rows and of the columns that identify a student."""

    def __init__(self, sheet: Sheet, path: object) -> None:
        self.sheet = sheet
        self.header_row = _find_header(sheet, path)
        self.header = sheet.rows[self.header_row]
        self.system = _system_of(sheet, self.header_row)
        """`canvas` for Canvas's export, `moodle` for Moodle's worksheet, or else empty."""
        self.kinds = _column_kinds(sheet, self.header_row)
        """The kind of each column that says who a student is, by the column's index."""
        self.rows: list[Row] = []
        self.points_row: int | None = None
        """The row that states each column's full marks, if there is one."""
        self.other_rows: list[int] = []
        """The rows that are neither empty nor a student's, such as a total."""
        for index in range(self.header_row + 1, len(sheet.rows)):
            self._classify(index)

    def cell(self, row: Row, column: int) -> str:
        """Return a student's cell in a column."""
        return self.sheet.get(row.index, column)

    def column_headed(self, titles: Container[str], default: int) -> int:
        """Return the first column that has one of these lower-case titles, or else `default`."""
        for column, heading in enumerate(self.header):
            if heading.casefold() in titles:
                return column
        return default

    def read_groups_beside(self, grade_column: int) -> None:
        """Note each row's possible group, in a worksheet whose language is not known.

        In every language, Moodle puts the groups just before the column of grades.
        """
        is_known_language = self.header[grade_column].casefold() in headings.GRADE
        if not is_known_language and "group" not in self.kinds.values():
            self.rows = [
                attrs.evolve(row, maybe_group=self.cell(row, grade_column - 1)) for row in self.rows
            ]

    def _cells(self, index: int, kind: str) -> list[str]:
        """Return a row's cells in the columns of one kind, without the empty ones."""
        columns = [column for column in self.kinds if self.kinds[column] == kind]
        cells = [self.sheet.get(index, column) for column in columns]
        return [cell for cell in cells if cell]

    def _read_row(self, index: int) -> Row:
        """Return what a row would say if it were a student's."""
        ids = self._cells(index, "id")
        groups = self._cells(index, "group")
        return Row(
            index=index,
            name=" ".join(self._cells(index, "name") + self._cells(index, "surname")),
            id=ids[0] if ids else "",
            logins=tuple(self._cells(index, "login")),
            group=groups[0] if groups else "",
        )

    def _classify(self, index: int) -> None:
        """Note a row as the row of points, as a student's, or as some other row."""
        cells = self.sheet.rows[index]
        row = self._read_row(index)
        labels = [label for label in (row.name, row.id, *row.logins) if label]
        # Above the students, Canvas has rows of its own settings.
        is_canvas_setting = self.system == "canvas" and not self.rows
        if self._is_points_row(row, labels or cells[:1]):
            self.points_row = index
        elif self._is_student(row, labels) and cells != self.header:
            self.rows.append(row)
        elif any(cells) and not is_canvas_setting and row.name not in _TEST_STUDENT:
            self.other_rows.append(index)

    def _is_points_row(self, row: Row, labels: list[str]) -> bool:
        """Does the row state the full marks? `labels` are its cells where a student is named."""
        if any(label.casefold() == "points possible" for label in labels):
            return True
        if self.points_row is not None:
            return False
        # Canvas translates the row's label, but always puts the row above the students.
        if self.system == "canvas" and not self.rows and row.name and not row.identifier:
            return True
        if len(labels) != 1 or not headings.POINTS.fullmatch(labels[0]):
            return False
        # Max may be a student, and below the students a maximum may be the best of their marks.
        unclear = ("max", "max.", "maximum") if self.rows else ("max",)
        return labels[0].casefold() not in unclear

    def _is_student(self, row: Row, labels: list[str]) -> bool:
        """Is the row a student's, and not a total, a comment or a rule of dashes?"""
        if self.system == "canvas":
            return as_id(row.id).isdigit() and row.name not in _TEST_STUDENT
        if self.system == "moodle":
            return bool(_PARTICIPANT.fullmatch(row.id))
        words = [label for label in labels if any(map(str.isalnum, label))]
        if not words or words[0].startswith(("```", "#")):
            return False
        return not any(headings.SUMMARY.fullmatch(word) for word in words)


def _find_header(sheet: Sheet, path: object) -> int:
    """Return the row with the most headings that say who a student is. A title may have one too."""
    candidates = []
    for index, cells in enumerate(sheet.rows[:MAX_TITLE_ROWS]):
        kinds = set(_column_kinds(sheet, index).values())
        if kinds - {"group"} and len(cells) > 1:
            candidates.append(index)
    if not candidates:
        raise TurnkitError(
            f"{path} has no column that says who a student is. Export it from Canvas or Moodle "
            "again, or give such a column the heading Name, Username, Email or ID."
        )

    def rank(index: int) -> tuple[bool, int, int, bool]:
        is_systems_header = bool(_system_of(sheet, index))
        known_headings = len(_column_kinds(sheet, index))
        filled_cells = len([cell for cell in sheet.rows[index] if cell])
        has_students_below = _next_filled_row(sheet, index) not in candidates
        return is_systems_header, known_headings, filled_cells, has_students_below

    return max(candidates, key=rank)


def _next_filled_row(sheet: Sheet, index: int) -> int | None:
    """Return the first row below this one that is not empty."""
    for below in range(index + 1, len(sheet.rows)):
        if any(sheet.rows[below]):
            return below
    return None


def _system_of(sheet: Sheet, header_row: int) -> str:
    """Return the system whose export has its header in that row, or nothing."""
    if _is_canvas_header(sheet.rows[header_row]):
        return "canvas"
    if _is_worksheet_header(sheet, header_row):
        return "moodle"
    return ""


def _is_canvas_header(header: list[str]) -> bool:
    """Does `ID` follow the one or two columns of names, and is some heading Canvas's own?"""
    if "ID" not in [heading.upper() for heading in header[1:3]]:
        return False
    return any(headings.CANVAS_ASSIGNMENT.fullmatch(each) or _SIS.search(each) for each in header)


def _is_worksheet_header(sheet: Sheet, header_row: int) -> bool:
    """Is this row a header above identifiers such as Moodle's `Participant 12`?"""
    header = sheet.rows[header_row]
    if len(header) < 3 or not all(header[:3]):
        return False
    column = _id_column(header)
    if _PARTICIPANT.fullmatch(header[column]) or headings.kind_of(header[column]) not in ("id", ""):
        return False
    rows_below = range(header_row + 1, len(sheet.rows))[:_ROWS_SAMPLED]
    cells = [sheet.get(index, column) for index in rows_below if any(sheet.rows[index])]
    return _are_participants(cells)


def _id_column(header: list[str]) -> int:
    """Return the column that is headed as ids, or else the first."""
    kinds = [headings.kind_of(heading) for heading in header]
    return kinds.index("id") if "id" in kinds else 0


def _are_participants(cells: list[str]) -> bool:
    """Are these the first identifiers of Moodle's worksheet? A total may follow them."""
    if not cells or not _PARTICIPANT.fullmatch(cells[0]):
        return False
    participants = [found for found in map(_PARTICIPANT.fullmatch, cells) if found]
    if 2 * len(participants) < len(cells):
        return False
    word = participants[0]["word"]
    is_whole_word = (len(word) > _MAX_ID_PREFIX and word[0].isupper()) or not word.isascii()
    distinct_numbers = {each["number"] for each in participants if each["word"] == word}
    return is_whole_word and len(distinct_numbers) == len(participants)


def _column_kinds(sheet: Sheet, header_row: int) -> dict[int, str]:
    """Return the kind of each column that says who a student is, if that row is the header."""
    header = sheet.rows[header_row]
    kinds = {column: headings.kind_of(heading) for column, heading in enumerate(header)}
    system = _system_of(sheet, header_row)
    if system == "canvas":
        if [heading.upper() for heading in header].index("ID") == 1:
            kinds[0] = "name"
        else:
            kinds[0], kinds[1] = "surname", "name"
        for column, heading in enumerate(header):
            if _SIS.search(heading) and not headings.CANVAS_ASSIGNMENT.fullmatch(heading):
                kinds[column] = "login"
    elif system == "moodle":
        kinds[_id_column(header)] = "id"
        is_anonymous = header[1].casefold() == "status"
        if "name" not in kinds.values() and not kinds[1] and not is_anonymous:
            kinds[1] = "name"  # In any language, the names stand second.
    return {column: kind for column, kind in kinds.items() if kind}


def as_id(text: str) -> str:
    """Return an id as it is compared. A spreadsheet drops leading zeros, and may add `.0`."""
    text = text.casefold().lstrip("'")
    number = re.fullmatch(r"0*(?P<digits>\d+)([.,]0+)?", text)
    return number["digits"] if number else text
