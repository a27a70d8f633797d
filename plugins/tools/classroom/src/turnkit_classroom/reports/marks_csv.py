"""The CSV file of `--csv`. Its columns are those of `columns.py`, and three that guard the file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from turnkit import TurnkitError
from turnkit.toolkit import printable
from turnkit_classroom.checksums import short_checksum
from turnkit_classroom.gradebooks.cells import number_in
from turnkit_classroom.gradebooks.sheets import Sheet
from turnkit_classroom.reports.columns import COLUMNS, PART_PREFIX, part_columns
from turnkit_classroom.reports.jobs import Job, existing_text, refusal
from turnkit_classroom.results import Grades

_GUARDS = ["job", "source", "checksum"]
"""The last columns, by which a later run knows that it may replace the file."""
_MAX_NUMBER_LENGTH = 100
"""A cell of so many characters is text, even if they are all digits."""


def rows(grades: Grades, job: Job) -> Iterator[list[object]]:
    """Yield the header, and then a row for each player."""
    columns = [*COLUMNS, *part_columns(grades.results)]
    yield [*(column.name for column in columns), *_GUARDS]
    for result in grades.results:
        cells = [column.value(result) for column in columns]
        cells += [job.name_for(result), job.source]
        yield [*cells, _row_checksum(cells)]


def check(players: list[str], job: Job, path: Path, *, has_overrides: bool) -> None:
    """Refuse to replace any file but this job's own earlier table, unedited."""
    if not existing_text(path).strip():
        return
    header, *lines = Sheet(path).rows or [[]]
    if not _is_our_header(header):
        raise refusal("--csv", path, "which is no table of this job")
    lines = [line for line in lines if any(line)]
    for *cells, checksum in lines:
        if checksum != _row_checksum(cells):
            player = cells[0] if cells else checksum
            edited = refusal("--csv", path, f"in which the row of {player} has been edited")
            raise TurnkitError(f"{edited} Marks and comments of your own belong in --overrides.")

    earlier = [dict(zip(header, map(_as_saved, line), strict=False)) for line in lines]
    names = {_as_saved(player) for player in players}
    has_common_player = any(row["player"] in names for row in earlier)
    for row in earlier:
        if not job.continues(row.get("job", "")):
            raise refusal("--csv", path, f"which holds marks for {row.get('job', 'another job')}")
        if not has_overrides and (row.get("overridden") or row.get("comment")):
            raise TurnkitError(
                f"{path} holds your own mark or comment for {row['player']}, which this run would "
                "lose. Give --overrides FILE again, or choose another name for --csv."
            )
        # A student may have left the class, if the rest of the download is the same.
        has_left = has_common_player and row.get("source") == _as_saved(job.source)
        if row["player"] not in names and not has_left:
            raise refusal("--csv", path, f"and lose the mark of {row['player']}")


def _is_our_header(header: list[str]) -> bool:
    """Is this the header of a table of marks? One from an earlier release may lack a column."""
    has_guards = header[-len(_GUARDS) :] == _GUARDS
    known = {column.name for column in COLUMNS}.union(_GUARDS)
    is_known = all(name in known or name.startswith(PART_PREFIX) for name in header)
    return has_guards and "player" in header and is_known


def _row_checksum(cells: Iterable[object]) -> str:
    """Return a row's checksum, which stays the same if a spreadsheet only saves the row again."""
    return short_checksum(repr([_canonical(cell) for cell in cells]))


def _canonical(cell: object) -> str:
    """Return one spelling of a cell for all that a spreadsheet may give it, as `12,50` for 12.5."""
    text = "" if cell is None else str(cell)
    if len(text) < _MAX_NUMBER_LENGTH:
        value = number_in(text.lstrip("'"))
        if value is not None:
            return f"{value:.6g}"
    return "".join(_as_saved(text).split())


def _as_saved(text: str) -> str:
    """Return some text as it reads after a spreadsheet has opened and saved it."""
    return " ".join(printable(text).split()).lstrip("'= ")
