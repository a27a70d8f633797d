"""Turns results into text for a `Terminal`: aligned columns, JSON and CSV."""

import csv
import inspect
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from turnkit._base.text import jsonable, printable

_NUMBER = r"[-+\d.,%/]*"
"""A pattern for cells such as `-1.5`, `1,000`, `50%` and `3/4`, and for an empty cell."""
_FORMULA_STARTS = ("=", "+", "-", "@")
_BYTE_ORDER_MARK = "\ufeff"
"""Excel reads a file as UTF-8 only if the file begins with this mark."""


def aligned_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Return the lines of a table, the header first. A column of numbers is aligned to the right.

    `rich.table` would do this too, but importing it takes longer than most commands run.
    """
    from rich.cells import cell_len  # A character may be two cells of the screen wide, or none.

    body = [[printable(str(cell)) for cell in row] for row in rows]
    table = [list(header), *body]
    for column in range(len(header)):
        width = max(cell_len(row[column]) for row in table)
        is_numeric = all(re.fullmatch(_NUMBER, row[column]) for row in body)
        for row in table:
            padding = " " * (width - cell_len(row[column]))
            row[column] = padding + row[column] if is_numeric else row[column] + padding
    return ["  ".join(row).rstrip() for row in table]


def json_pieces(data: Any) -> Iterator[str]:
    """Yield the JSON text of `data` in pieces, so that a long generator is never held in memory."""
    if inspect.isgenerator(data):
        yield "["
        separator = ""
        for item in data:
            yield separator + json.dumps(jsonable(item))
            separator = ", "
        yield "]"
    elif isinstance(data, dict) and any(inspect.isgenerator(value) for value in data.values()):
        yield "{"
        separator = ""
        for key, value in data.items():
            yield f"{separator}{json.dumps(str(key))}: "
            yield from json_pieces(value)
            separator = ", "
        yield "}"
    else:
        yield json.dumps(jsonable(data))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Return the text of a CSV file, in which a spreadsheet will find no formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow([_without_formula(cell) for cell in row])
    return _BYTE_ORDER_MARK + text.getvalue()


def _without_formula(cell: object) -> object:
    """Return a cell, with an apostrophe before any text that a spreadsheet would run."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return f"'{text}"
    return text
