"""The teacher's own marks and comments. They stand in a CSV file that Turnkit only ever reads."""

import os
from collections.abc import Sequence

import attrs

from turnkit import TurnkitError
from turnkit_classroom.gradebooks import names
from turnkit_classroom.gradebooks.cells import number_in
from turnkit_classroom.gradebooks.sheets import Sheet
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.results import Result
from turnkit_classroom.wording import did_you_mean

COLUMNS = ("player", "part", "mark", "days_late", "comment")


@attrs.frozen
class Override:
    """One row of the file. An empty cell is None, or an empty text."""

    place: str
    """The file and the row, for a message."""
    player: str
    part: str
    mark: float | None
    days_late: int | None
    comment: str

    def apply_to(self, result: Result) -> None:
        """Give the result this row's mark and comment."""
        result.comment = self.comment
        if self.mark is None:
            return
        before = f", in place of {result.mark:g}" if result.opened else ""
        result.adjustments.append(f"The teacher has set the mark to {self.mark:g}{before}.")
        result.mark = self.mark
        result.opened = result.is_overridden = True


@attrs.frozen
class Overrides:
    """The rows of the file, sorted out by hand-in."""

    rows: dict[tuple[str, str], Override] = attrs.Factory(dict)
    """Each row, by the name of its hand-in and by its part, which is empty for the whole."""
    notes: list[str] = attrs.Factory(list)
    """A sentence for each row that fits no hand-in, or that spells its name in another way."""


def read(
    path: str | os.PathLike[str] | None, hand_ins: Sequence[HandIn], parts: Sequence[str]
) -> Overrides:
    """Return the overrides of a file, if there is one. `parts` has the names of the parts."""
    overrides = Overrides()
    if path is None:
        return overrides
    owners: dict[str, set[str]] = {}
    for hand_in in hand_ins:
        for author in hand_in.student.authors:
            for name in (author.name, author.id, author.email):
                owners.setdefault(_plain(name), set()).add(hand_in.name)
    owners |= {_plain(hand_in.name): {hand_in.name} for hand_in in hand_ins}

    for row in _rows(path, parts):
        candidates = sorted(owners.get(_plain(row.player)) or _named_like(row.player, hand_ins))
        if not candidates:
            hint = did_you_mean(row.player, [hand_in.name for hand_in in hand_ins])
            hint = hint or " Write a name from the table of marks."
            overrides.notes.append(
                f"{row.place} was not used: no hand-in belongs to '{row.player}'.{hint}"
            )
            continue
        if len(candidates) > 1:
            choices = " or ".join(candidates)
            raise TurnkitError(f"{row.place}: {row.player} may be {choices}. Write one of those.")
        if earlier := overrides.rows.get((candidates[0], row.part)):
            raise TurnkitError(f"{row.place} is for the same work as {earlier.place}. Keep one.")
        if _plain(row.player) not in owners:
            overrides.notes.append(f"{row.place}: '{row.player}' was taken to be {candidates[0]}.")
        overrides.rows[candidates[0], row.part] = row
    return overrides


def _named_like(name: str, hand_ins: Sequence[HandIn]) -> set[str]:
    """Return the hand-ins whose system would write this name as it does, such as `lovelaceada`."""
    return {
        hand_in.name
        for hand_in in hand_ins
        for author in hand_in.student.authors
        if names.closeness(author.name, name, hand_in.student.system) is not None
    }


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _rows(path: str | os.PathLike[str], parts: Sequence[str]) -> list[Override]:
    sheet = Sheet(path)
    filled = [index for index, cells in enumerate(sheet.rows) if any(cells)]
    if not filled:
        return []
    header = [cell.lower().replace(" ", "_") for cell in sheet.rows[filled[0]]]
    named = [heading for heading in header if heading]
    if "player" not in named or not set(named) <= set(COLUMNS) or len(set(named)) < len(named):
        raise TurnkitError(
            f"The first row of {path} has the headings {', '.join(named)}. It needs player, and "
            f"may have, once each: {', '.join(COLUMNS[1:])}."
        )
    rows = []
    for index in filled[1:]:
        place = f"Row {index + 1} of {path}"
        cells = dict.fromkeys(COLUMNS, "")
        for column, cell in enumerate(sheet.rows[index]):
            if cell and (column >= len(header) or not header[column]):
                raise TurnkitError(
                    f"{place} has '{cell}' under no heading. Put a comment that holds a comma "
                    "within quotation marks."
                )
            if cell:
                cells[header[column]] = cell
        rows.append(_override(place, cells, parts))
    return rows


def _override(place: str, cells: dict[str, str], parts: Sequence[str]) -> Override:
    """Return the override of one row, after checking each cell."""
    if not cells["player"]:
        raise TurnkitError(f"{place} names no player. Write a name from the table of marks.")
    part = {name.casefold(): name for name in parts}.get(cells["part"].casefold(), "")
    if cells["part"] and not part:
        choices = f"Choose from: {', '.join(parts)}." if parts else "Leave that cell empty."
        raise TurnkitError(f"{place}: there is no part '{cells['part']}'. {choices}")
    mark = number_in(cells["mark"].removesuffix("%").strip())
    if cells["mark"] and (mark is None or not 0 <= mark <= 100):
        raise TurnkitError(f"{place}: the mark '{cells['mark']}' must be a number from 0 to 100.")
    if mark and mark < 1 and "%" not in cells["mark"]:
        raise TurnkitError(
            f"{place}: the mark {mark:g} may be out of 1 or out of 100. Write {100 * mark:g}, or "
            f"else {mark:g}%."
        )
    days = number_in(cells["days_late"])
    if cells["days_late"] and (days is None or days < 0 or not days.is_integer() or part):
        raise TurnkitError(f"{place}: days_late must be a whole number, in a row without a part.")
    days_late = None if days is None else int(days)
    return Override(place, cells["player"], part, mark, days_late, cells["comment"])
