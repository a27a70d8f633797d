"""The filled copy of a gradebook, which keeps earlier runs' marks and the teacher's own changes.

A hidden record beside the copy says which export it was made from, and which marks are Turnkit's.
Any other mark was set by hand.
"""

import contextlib
import hashlib
import json
from pathlib import Path

import attrs

from turnkit import TurnkitError
from turnkit.toolkit import write_whole
from turnkit_classroom.gradebooks import columns
from turnkit_classroom.gradebooks.roster import Roster, Row
from turnkit_classroom.gradebooks.sheets import Sheet

_ENDING = ".turnkit"
Cells = dict[str, dict[str, str]]
"""Cells by their column's heading, and then by their student's key."""


@attrs.define
class Record:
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
        """Without a readable record, every mark counts as set by hand, so none is lost."""
        with contextlib.suppress(OSError, ValueError, TypeError):
            return cls(**json.loads(path.read_bytes()))
        return cls()

    def mark(self, job: str, heading: str, row: Row) -> str | None:
        return self.marks.get(job, {}).get(heading, {}).get(row.key)


class MarkedCopy:
    """The copy as it is before this run's marks: `roster.sheet` is the sheet to fill."""

    def __init__(self, export: Path) -> None:
        self.export = export
        self.path = export.with_stem(f"{export.stem}-marked")
        self._record_path = self.path.with_name(f".{self.path.name}{_ENDING}")
        self.roster = Roster(Sheet(export), export)
        self.notes: list[str] = []
        has_copy = self.path.is_file() and self.path.stat().st_size > 0
        earlier = Record.read(self._record_path)
        digest = hashlib.sha256(self.roster.sheet.to_bytes()).hexdigest()
        self._record = Record(digest, _cells(self.roster), earlier.marks)
        self._record.points, self._record.stated = earlier.points, earlier.stated
        # A later export holds the marks that were uploaded from the other copies in this folder.
        others = sorted(export.parent.glob(f".*{_ENDING}"), key=lambda path: -path.stat().st_mtime)
        self._records = [earlier, *map(Record.read, others)]
        if has_copy and earlier.export_digest == digest:
            self.roster = self._earlier_copy()
        elif has_copy:
            self._carry_over(self._earlier_copy(), earlier)

    def is_ours(self, job: str, column: int, row: Row) -> bool:
        """Does the cell still hold the mark that this job last gave the student?"""
        for record in self._records:
            mark = record.mark(job, self.roster.header[column], row)
            if mark is not None:
                return columns.are_alike(mark, self.roster.sheet.get(row.index, column))
        return False

    def _own_marks(self, record: Record, column: int) -> list[tuple[str, Row]]:
        """The rows whose cell still holds a mark of that record, each with the mark's job."""
        heading, sheet = self.roster.header[column], self.roster.sheet
        return [
            (job, row)
            for job in record.marks
            for row in self.roster.rows
            if (mark := record.mark(job, heading, row))
            and columns.are_alike(mark, sheet.get(row.index, column))
        ]

    def _record_of(self, column: int) -> Record | None:
        """The record of the run that last filled this column, here or in an uploaded copy."""
        heading = self.roster.header[column]
        if heading in self._record.points:
            return self._record
        records = [record for record in self._records if heading in record.points]
        return next((record for record in records if self._own_marks(record, column)), None)

    def _stated_points(self, column: int) -> float | None:
        with contextlib.suppress(TurnkitError):
            return columns.full_marks(self.roster, column, self.export)
        return None

    def earlier_points(self, column: int) -> float | None:
        """The full marks of the last run on a column, unless the gradebook now states others."""
        record, heading = self._record_of(column), self.roster.header[column]
        if record and self._stated_points(column) in (None, record.stated.get(heading)):
            return record.points[heading]
        return None

    def set_points(self, column: int, points: float) -> None:
        """Give a column these full marks, and the other columns those that the gradebook states."""
        for place, heading in _other_columns(self.roster).items():
            if place != column and heading in self._record.points:
                own = self.earlier_points(place) or self._stated_points(place)
                self._rescale(place, own or self._record.points[heading])
        self._rescale(column, points)

    def _rescale(self, column: int, points: float) -> None:
        record, heading = self._record_of(column), self.roster.header[column]
        if record and record.points[heading] != points:
            old, decimal = record.points[heading], columns.decimal_mark(self.roster.sheet)
            for job, row in self._own_marks(record, column):
                value = columns.number_in(self.roster.sheet.get(row.index, column)) or 0
                self.set(job, column, row, f"{value * points / old:.2f}".replace(".", decimal))
            self.notes.append(
                f"{heading} was out of {old:g}, and is now out of {points:g}. Turnkit's earlier "
                "marks are rescaled, and those that were set by hand are not."
            )
        self._record.points[heading] = points
        self._record.stated[heading] = self._stated_points(column)

    def set(self, job: str, column: int, row: Row, mark: str) -> None:
        heading = self.roster.header[column]
        self.roster.sheet.set(row.index, column, mark)
        for cells in self._record.marks.values():
            cells.get(heading, {}).pop(row.key, None)
        self._record.marks.setdefault(job, {}).setdefault(heading, {})[row.key] = mark

    def write(self) -> None:
        """Write the record and the copy. If either fails, both stay as they were."""
        draft = self._record_path.with_suffix(".draft")
        try:
            write_whole(draft, json.dumps(attrs.asdict(self._record)))
            write_whole(self.path, self.roster.sheet.to_bytes())
            draft.replace(self._record_path)  # This needs no more room on the disk.
        finally:
            draft.unlink(missing_ok=True)

    def _earlier_copy(self) -> Roster:
        try:
            earlier = Roster(Sheet(self.path), self.path)
        except TurnkitError as error:
            raise self._refusal(f"is no copy of {self.export}") from error
        if not {row.key for row in earlier.rows} & {row.key for row in self.roster.rows}:
            raise self._refusal(f"has other students than {self.export}")
        return earlier

    def _carry_over(self, earlier: Roster, record: Record) -> None:
        """The export is new: give it each cell in which the earlier copy differs from its own."""
        places = {heading: place for place, heading in enumerate(self.roster.header)}
        rows = {row.key: row for row in self.roster.rows}
        if len(rows) < len(self.roster.rows):
            raise self._refusal("can't be compared with it, as two students have the same name")
        if len(earlier.other_rows) > len(self.roster.other_rows):
            raise self._refusal(f"has rows, such as a total, that {self.export} lacks")
        decimal = columns.decimal_mark(self.roster.sheet)
        for old_row in earlier.rows:
            for old_place, heading in _other_columns(earlier).items():
                cell = earlier.sheet.get(old_row.index, old_place)
                exported = record.export.get(heading, {}).get(old_row.key, "")
                if columns.is_blank(cell) or columns.are_alike(cell, exported):
                    continue
                written = [record.mark(job, heading, old_row) or "" for job in record.marks]
                is_ours = any(columns.are_alike(cell, mark) for mark in written)
                row, place = rows.get(old_row.key), places.get(heading)
                what = f"{cell} for {old_row} in {heading}"
                if row is None and is_ours:
                    self.notes.append(f"No longer in the gradebook: {old_row}, who had {cell}")
                    continue
                if row is None or place is None:
                    raise self._refusal(f"has {what}, for which {self.export} has no cell")
                new = self.roster.sheet.get(row.index, place)
                if columns.is_blank(new) or columns.are_alike(new, exported):
                    text = earlier.sheet.as_typed(old_row.index, old_place)
                    if (value := columns.number_in(text)) is not None:
                        text = text if decimal in text else f"{value:.10g}".replace(".", decimal)
                    self.roster.sheet.set(row.index, place, text)
                elif not columns.are_alike(new, cell):
                    if not is_ours:
                        raise self._refusal(f"has {what}, where {self.export} has {new}")
                    self.notes.append(f"Changed in the gradebook from {cell} to {new}: {row}")

    def _refusal(self, why: str) -> TurnkitError:
        return TurnkitError(
            f"The marks would go to {self.path}, which exists and {why}. "
            "Move that file away, or give it as the --gradebook."
        )


def _other_columns(roster: Roster) -> dict[int, str]:
    """The headings of the columns that don't say who a student is. One that repeats counts once."""
    places = {heading: place for place, heading in enumerate(roster.header)}
    return {place: heading for heading, place in places.items() if place not in roster.kinds}


def _cells(roster: Roster) -> Cells:
    return {
        heading: {row.key: roster.sheet.get(row.index, place) for row in roster.rows}
        for place, heading in _other_columns(roster).items()
    }
