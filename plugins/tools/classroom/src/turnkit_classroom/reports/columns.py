"""The columns of the marks, for the terminal's table, `--csv` and `--json`.

To add a column to all three, add one entry to `COLUMNS`:

    Column("illegal", lambda result: result.positions - result.legal, heading="Illegal"),

A figure that must be counted during the marking first needs a field in `results.Result`, which
`marking.grading_run.GradingRun` fills.
"""

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit_classroom.results import Result


@attrs.frozen
class Column:
    """One column of the marks."""

    name: str
    """The column's heading in the CSV file, and its key in the JSON."""
    value: Callable[[Result], object]
    """Returns a player's cell: a number, a text or None."""
    heading: str = ""
    """The column's heading in the terminal's table. Without one, the table leaves it out."""
    in_table: Callable[[Result], str] | None = None
    """Returns a player's cell for the table, if that should differ from `value`."""


def _legal_in_table(result: Result) -> str:
    return f"{result.legal}/{result.positions}"


def _best_in_table(result: Result) -> str:
    """Return how often the player found a best move; or, in a hidden game, its exploitability."""
    if result.exploitability is not None:
        return f"{result.exploitability:.4f}"
    if result.decisive:
        return f"{result.correct}/{result.decisive}"
    return "-"


def _first_problem(result: Result) -> str:
    """Return why the player did not load; or else its simplest mistake; or else its slowness."""
    for part in result.parts:
        if problem := _first_problem(part.result):
            return f"{part.name}: {problem}"
    if result.error:
        return result.error
    if result.mistakes:
        return str(result.mistakes[0])
    return result.slowness


def _mark(result: Result) -> float | None:
    """Return the mark, or None for work that could not be opened, which must not look like a 0."""
    return result.mark if result.opened else None


def _mark_in_table(result: Result) -> str:
    return f"{result.mark:g}" if result.opened else "-"


def _comments(result: Result) -> str:
    of_parts = [
        f"{each.name}: {each.result.comment}" for each in result.parts if each.result.comment
    ]
    return " ".join([result.comment, *of_parts]).strip()


PART_PREFIX = "part "
"""In the CSV file, it stands before the name of each part of an assignment."""
COLUMNS = [
    Column("player", lambda result: result.player, heading="Player"),
    Column("status", lambda result: result.status, heading="Status"),
    Column("positions", lambda result: result.positions),
    Column("legal", lambda result: result.legal, heading="Legal", in_table=_legal_in_table),
    Column("decisive", lambda result: result.decisive),
    Column("correct", lambda result: result.correct, heading="Best", in_table=_best_in_table),
    Column(
        "score",
        lambda result: result.score,
        heading="Score",
        in_table=lambda result: f"{result.score:g}%",
    ),
    Column("mistakes", lambda result: result.mistake_count),
    Column("first_problem", _first_problem),
    Column("warnings", lambda result: " ".join(result.warnings)),
    Column("spec", lambda result: result.spec),
    Column("mark", _mark, heading="Mark", in_table=_mark_in_table),
    Column("id", lambda result: result.id),
    Column("slow", lambda result: result.slow),
    Column("exploitability", lambda result: result.exploitability),
    Column(
        "flags", lambda result: " ".join(f"[{each.kind}] {each.message}" for each in result.flags)
    ),
    Column("days_late", lambda result: result.days_late),
    Column("overridden", lambda result: "yes" if result.is_overridden else ""),
    Column("comment", _comments),
]
"""Every column, in the order in which the table and the CSV file show them."""


def part_columns(results: Sequence[Result]) -> list[Column]:
    """Return a column for the mark in each part, if these are the results of an assignment."""

    def column(index: int, name: str) -> Column:
        return Column(
            PART_PREFIX + name,
            lambda result: _mark(result.parts[index].result),
            heading=name,
            in_table=lambda result: _mark_in_table(result.parts[index].result),
        )

    parts = results[0].parts if results else []
    return [column(index, part.name) for index, part in enumerate(parts)]


def table(results: Sequence[Result]) -> tuple[list[str], list[list[object]]]:
    """Return the headings and the rows of the terminal's table."""
    columns = [column for column in COLUMNS if column.heading]
    if parts := part_columns(results):
        by_name = {column.name: column for column in columns}
        columns = [by_name["player"], by_name["status"], *parts, by_name["mark"]]
    header = [column.heading for column in columns]
    if any(result.task == "strategy" for result in results):
        header[header.index("Best")] = "Exploitability"
    rows = [[(column.in_table or column.value)(each) for column in columns] for each in results]
    return header, rows


def json_object(result: Result) -> dict[str, Any]:
    """Return a player's entry in the JSON: every field of the result, and every other column.

    Where a field and a column share a name, the field wins, so `mistakes` is the whole list.
    """
    entry = attrs.evolve(result, parts=[]).as_json()
    entry["parts"] = [
        {"name": part.name, "weight": part.weight} | json_object(part.result)
        for part in result.parts
    ]
    for column in COLUMNS:
        entry.setdefault(column.name, column.value(result))
    return entry
