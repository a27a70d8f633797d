"""The marked copy of a gradebook, which keeps earlier runs' marks and the teacher's own changes.

A hidden record beside the copy says which export it was made from, and which marks are Turnkit's.
Any other mark was set by hand.
"""

import json
from pathlib import Path

import attrs

from turnkit import TurnkitError
from turnkit.toolkit import write_whole
from turnkit_classroom.checksums import digest
from turnkit_classroom.gradebooks import scales
from turnkit_classroom.gradebooks.cells import (
    are_alike,
    decimal_separator,
    is_blank,
    mark_text,
    number_in,
)
from turnkit_classroom.gradebooks.roster import Roster, Row
from turnkit_classroom.gradebooks.sheets import Sheet

_RECORD_SUFFIX = ".turnkit"
Cells = dict[str, dict[str, str]]
"""Cells by their column's heading, and then by their student's key."""


@attrs.define
class Record:
    """The content of the hidden file beside a copy. The fields' names are its JSON keys."""

    export_digest: str = ""
    export: Cells = attrs.Factory(dict)
    """The export's cells when the copy was made."""
    marks: dict[str, Cells] = attrs.Factory(dict)
    """For each job, the marks that it last wrote."""
    points: dict[str, float] = attrs.Factory(dict)
    """For each column, what those marks are out of."""
    stated: dict[str, float | None] = attrs.Factory(dict)
    """For each column, the full marks that the gradebook itself stated at that time."""

    @classmethod
    def read(cls, path: Path) -> "Record":
        """Return the record in a file, or an empty one if the file is missing or damaged.

        With an empty record every mark counts as set by hand, so none is lost.
        """
        try:
            return cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()

    def mark(self, job: str, heading: str, row: Row) -> str | None:
        """Return the mark that a job last gave a student in a column, if it gave one."""
        return self.marks.get(job, {}).get(heading, {}).get(row.key)

    def jobs_that_wrote(self, cell: str, heading: str, row: Row) -> list[str]:
        """Return the jobs whose last mark for a student in a column is what the cell holds."""
        jobs = []
        for job in self.marks:
            mark = self.mark(job, heading, row)
            if mark and are_alike(mark, cell):
                jobs.append(job)
        return jobs


class MarkedCopy:
    """The copy of an exported gradebook. At first it holds what earlier runs have left."""

    def __init__(self, export: Path) -> None:
        self.export = export
        self.path = export.with_stem(f"{export.stem}-marked")
        self.roster = Roster(Sheet(export), export)
        """The roster of the sheet to fill."""
        self.notes: list[str] = []
        """What the teacher should know of the changes to earlier marks."""

        self._record_path = self.path.with_name(f".{self.path.name}{_RECORD_SUFFIX}")
        earlier = Record.read(self._record_path)
        self._record = attrs.evolve(
            earlier, export_digest=digest(self.roster.sheet.original), export=_cells(self.roster)
        )
        # A later export holds the marks that were uploaded from the other copies in this folder.
        self._known_records = [earlier, *_records_in(export.parent)]

        if self.path.is_file() and self.path.stat().st_size > 0:
            earlier_copy = self._read_earlier_copy()
            if earlier.export_digest == self._record.export_digest:
                self.roster = earlier_copy
            else:
                self._carry_over(earlier_copy, earlier)

    def is_ours(self, job: str, column: int, row: Row) -> bool:
        """Does the cell still hold the mark that this job last gave the student?"""
        for record in self._known_records:
            mark = record.mark(job, self.roster.header[column], row)
            if mark is not None:
                return are_alike(mark, self.roster.cell(row, column))
        return False

    def set(self, job: str, column: int, row: Row, mark: str) -> None:
        """Put a mark into a student's cell, and record it as this job's and no other's."""
        heading = self.roster.header[column]
        self.roster.sheet.set(row.index, column, mark)
        for cells in self._record.marks.values():
            cells.get(heading, {}).pop(row.key, None)
        own_cells = self._record.marks.setdefault(job, {})
        own_cells.setdefault(heading, {})[row.key] = mark

    def write(self) -> None:
        """Write the record and the copy. If either fails, both stay as they were."""
        draft = self._record_path.with_suffix(".draft")
        try:
            write_whole(draft, json.dumps(attrs.asdict(self._record)))
            write_whole(self.path, self.roster.sheet.to_bytes())
            draft.replace(self._record_path)  # This needs no more room on the disk.
        finally:
            draft.unlink(missing_ok=True)

    # The full marks of a column may change between runs.

    def earlier_points(self, column: int) -> float | None:
        """Return the full marks of the last run on a column, unless the gradebook has new ones."""
        record = self._last_record_of(column)
        if record is None:
            return None
        heading = self.roster.header[column]
        stated = self._stated_points(column)
        if stated is not None and stated != record.stated.get(heading):
            return None
        return record.points[heading]

    def set_points(self, column: int, points: float) -> None:
        """Give a column these full marks, and the other columns those that the gradebook states."""
        for other, heading in _mark_columns(self.roster).items():
            if other != column and heading in self._record.points:
                own_points = self.earlier_points(other) or self._stated_points(other)
                self._rescale(other, own_points or self._record.points[heading])
        self._rescale(column, points)

    def _rescale(self, column: int, points: float) -> None:
        """Record a column's full marks. If they are new, bring Turnkit's marks to that scale."""
        record = self._last_record_of(column)
        heading = self.roster.header[column]
        if record and record.points[heading] != points:
            old_points = record.points[heading]
            separator = decimal_separator(self.roster.sheet)
            for job, row in self._own_marks(record, column):
                value = number_in(self.roster.cell(row, column)) or 0
                self.set(job, column, row, mark_text(value * points / old_points, separator))
            self.notes.append(
                f"{heading} was out of {old_points:g}, and is now out of {points:g}. Turnkit's "
                "earlier marks are rescaled, and those that were set by hand are not."
            )
        self._record.points[heading] = points
        self._record.stated[heading] = self._stated_points(column)

    def _stated_points(self, column: int) -> float | None:
        """Return the full marks that the gradebook states for a column, if it does so clearly."""
        try:
            return scales.full_marks(self.roster, column, self.export)
        except TurnkitError:
            return None

    def _last_record_of(self, column: int) -> Record | None:
        """Return the record of the last run that filled a column, here or in an uploaded copy."""
        heading = self.roster.header[column]
        if heading in self._record.points:
            return self._record
        for record in self._known_records:
            if heading in record.points and self._own_marks(record, column):
                return record
        return None

    def _own_marks(self, record: Record, column: int) -> list[tuple[str, Row]]:
        """Return the job and the row of each cell that still holds a mark of that record."""
        heading = self.roster.header[column]
        found = []
        for row in self.roster.rows:
            for job in record.jobs_that_wrote(self.roster.cell(row, column), heading, row):
                found.append((job, row))
        return found

    # The teacher may export the gradebook again between runs.

    def _read_earlier_copy(self) -> Roster:
        """Return the roster of the existing copy. Refuse a file that is no copy of the export."""
        try:
            earlier = Roster(Sheet(self.path), self.path)
        except TurnkitError as error:
            raise self._refusal(f"is no copy of {self.export}") from error
        if not {row.key for row in earlier.rows} & {row.key for row in self.roster.rows}:
            raise self._refusal(f"has other students than {self.export}")
        return earlier

    def _carry_over(self, earlier: Roster, record: Record) -> None:
        """Merge into a new export each change that the earlier copy made to its own export.

        This is a three-way merge. If both sides have changed a cell, the new export wins over a
        mark of Turnkit's, and a mark that was set by hand is a conflict, which stops the run.
        """
        new_columns = {heading: column for column, heading in enumerate(self.roster.header)}
        new_rows = {row.key: row for row in self.roster.rows}
        if len(new_rows) < len(self.roster.rows):
            raise self._refusal("can't be compared with it, as two students have the same name")
        if len(earlier.other_rows) > len(self.roster.other_rows):
            raise self._refusal(f"has rows, such as a total, that {self.export} lacks")
        separator = decimal_separator(self.roster.sheet)

        for change in _changes_in(earlier, record):
            row = new_rows.get(change.row.key)
            column = new_columns.get(change.heading)
            if row is None and change.is_ours:
                self.notes.append(
                    f"No longer in the gradebook: {change.row}, who had {change.cell}"
                )
            elif row is None or column is None:
                raise self._refusal(f"has {change}, for which {self.export} has no cell")
            else:
                self._merge(change, row, column, separator)

    def _merge(self, change: "_Change", row: Row, column: int, separator: str) -> None:
        """Make one change of the earlier copy in the new export, unless that has its own."""
        new_cell = self.roster.cell(row, column)
        if is_blank(new_cell) or are_alike(new_cell, change.exported):
            self.roster.sheet.set(row.index, column, _with_separator(change.as_typed, separator))
        elif not are_alike(new_cell, change.cell):
            if not change.is_ours:
                raise self._refusal(f"has {change}, where {self.export} has {new_cell}")
            self.notes.append(f"Changed in the gradebook from {change.cell} to {new_cell}: {row}")

    def _refusal(self, why: str) -> TurnkitError:
        """Return the error for an existing copy that can't be replaced without losing something."""
        return TurnkitError(
            f"The marks would go to {self.path}, which exists and {why}. "
            "Move that file away, or give it as the --gradebook."
        )


@attrs.frozen
class _Change:
    """A cell in which an earlier copy differs from the export that it was made from."""

    row: Row
    heading: str
    exported: str
    """What that export had in the cell."""
    cell: str
    as_typed: str
    is_ours: bool
    """Did Turnkit write the cell, and not the teacher?"""

    def __str__(self) -> str:
        return f"{self.cell} for {self.row} in {self.heading}"


def _changes_in(copy: Roster, record: Record) -> list[_Change]:
    """Return the cells that have been filled or changed in a copy since it was made."""
    changes = []
    for row in copy.rows:
        for column, heading in _mark_columns(copy).items():
            cell = copy.cell(row, column)
            exported = record.export.get(heading, {}).get(row.key, "")
            if is_blank(cell) or are_alike(cell, exported):
                continue
            as_typed = copy.sheet.as_typed(row.index, column).strip()
            is_ours = bool(record.jobs_that_wrote(cell, heading, row))
            changes.append(_Change(row, heading, exported, cell, as_typed, is_ours))
    return changes


def _with_separator(text: str, separator: str) -> str:
    """Return a number with this decimal separator, and any other text as it is."""
    value = number_in(text)
    if value is None or separator in text:
        return text
    return f"{value:.10g}".replace(".", separator)


def _records_in(folder: Path) -> list[Record]:
    """Return the records of all the copies in a folder, the latest first."""
    paths = sorted(folder.glob(f".*{_RECORD_SUFFIX}"), key=lambda path: -path.stat().st_mtime)
    return [Record.read(path) for path in paths]


def _mark_columns(roster: Roster) -> dict[int, str]:
    """Return the headings of the columns that don't identify a student. A repeat counts once."""
    columns = {heading: column for column, heading in enumerate(roster.header)}
    return {column: heading for heading, column in columns.items() if column not in roster.kinds}


def _cells(roster: Roster) -> Cells:
    """Return every student's cell in every column that could hold marks."""
    return {
        heading: {row.key: roster.cell(row, column) for row in roster.rows}
        for column, heading in _mark_columns(roster).items()
    }
