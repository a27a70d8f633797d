"""Reads a Jupyter notebook as a script: its code cells in order, without IPython's own commands."""

import ast
import json
import re
import textwrap
from pathlib import Path

from turnkit._api.errors import CELL_MARK, TurnkitError
from turnkit._loading.reading import read_text

MAX_MEGABYTES = 100
"""More than a script may have, since a notebook holds its pictures too."""
_PYTHON_CELLS = {"time", "timeit", "capture", "writefile", "file", "prun"}
"""The cell magics whose body is Python."""
_MAGIC = re.compile(r"^([ \t]*)(?:[%!?].*|[\w.]+\?\??|\w+ *= *[%!].*|(?:pip|ls|cd) [^=\n]*)$", re.M)


def script_of(path: Path) -> str:
    try:
        cells = json.loads(read_text(path, MAX_MEGABYTES))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise TurnkitError(
            f"{path} is not a notebook that Jupyter saved. Open it there, and save it again."
        ) from error
    return "\n".join(f"{CELL_MARK}\n{_as_python(source)}" for source in sources)


def _as_python(cell: str) -> str:
    """As in Jupyter, a cell with a syntax error fails by itself, and the others still run."""
    cell = cell.replace("\r\n", "\n")
    if magic := re.match(r"\s*%%(\w+).*\n?", cell):
        cell = "\n" + cell[magic.end() :] if magic[1] in _PYTHON_CELLS else ""
    cell, problem, line = textwrap.dedent(cell), "", 1
    for text in (cell, _MAGIC.sub(r"\1pass", cell)):  # In Python too, a line may begin with %.
        try:
            ast.parse(text)
            return text + "\n"
        except SyntaxError as error:
            problem, line = error.msg, error.lineno or 1
        except (ValueError, RecursionError, MemoryError):
            problem = "this cell can't be read"
    return "\n" * (line - 1) + f"raise SyntaxError({problem!r})\n"
