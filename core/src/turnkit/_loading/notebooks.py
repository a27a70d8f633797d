"""Reads a Jupyter notebook as a script: its code cells in order, translated into plain Python.

IPython's own commands are kept where they run the author's Python, as `%time x = f()` does. The
others, such as `%matplotlib inline` and `!pip install numpy`, are left out. Every line of a cell
keeps its number.
"""

import ast
import json
import re
import textwrap
import warnings
from pathlib import Path
from typing import Any

from turnkit._base.errors import CELL_MARK, TurnkitError
from turnkit._loading.reading import read_text

MAX_MEGABYTES = 100
"""A notebook may be larger than a script, since it holds its pictures too."""

# IPython calls a command that begins with % a *magic*. One with %% applies to a whole cell.
_RUN_THEIR_CELL = {"time", "timeit", "capture", "prun", "debug", "memit"}
_SAVE_THEIR_CELL = {"writefile", "file"}
_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| +\.\.\.:)(?: |$)", re.MULTILINE)
"""The start of a line that was pasted from Python's prompt, or from IPython's."""
_TIMED = re.compile(r"(?P<target>[^%!]+=\s*)?%(?:time|prun)\s+(?P<code>.+)")
"""A line such as `%time x = f()`, or `x = %time f()`."""
_RUN = re.compile(r"%run\s+(?:-\w\s+)*['\"]?(?:\./)?(?P<module>\w+)(?:\.py)?['\"]?")
"""A line such as `%run helper.py`."""
_CAPTURED = re.compile(r"[\w\s,.]+=\s*(?P<command>[%!]\S*).*")
"""A line that keeps a command's output, such as `files = !ls`."""
_COMMAND = re.compile(r"[%!?].*|[\w.]+\?\??|(?:pip|conda|ls|cd|cat|mkdir|rm|cp|mv|matplotlib) .*")
"""Any other command: a magic, a shell command, or a request for help such as `len?`."""


def _display(*things: object, **options: object) -> None:
    for thing in things:
        print(thing)


def _do_nothing(*arguments: object, **options: object) -> None:
    return None


BUILTINS: dict[str, Any] = {
    "display": _display,
    "clear_output": _do_nothing,
    "get_ipython": _do_nothing,
}
"""Stand-ins for what a notebook has from IPython, which need not be installed here."""


def is_notebook(path: Path) -> bool:
    """Return whether the path has a notebook's suffix."""
    return path.suffix.lower() == ".ipynb"


def script_of(path: Path) -> str:
    """Return a notebook's code as one script, in which `CELL_MARK` begins each cell."""
    try:
        cells = json.loads(read_text(path, MAX_MEGABYTES))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise TurnkitError(
            f"{path} is not a notebook that Jupyter saved. Open it there, and save it again."
        ) from error
    saved_modules: list[str] = []
    parts = []
    for source in sources:
        cell = _without_cell_magics(source.replace("\r\n", "\n"), saved_modules)
        cell = _without_imports_of(saved_modules, cell)
        parts.append(f"{CELL_MARK}\n{_as_python(cell)}\n")
    return "\n".join(parts)


def _without_cell_magics(cell: str, saved_modules: list[str]) -> str:
    """Return the cell's body if that is Python, and else nothing.

    A module that the cell saves, with `%%writefile bot.py`, is added to `saved_modules`. Its code
    runs as part of the notebook, and no file is written.
    """
    while magic := _CELL_MAGIC.match(cell):
        file = magic["arguments"].strip().strip("'\"")
        if magic["name"] in _SAVE_THEIR_CELL and file.endswith(".py"):
            saved_modules.append(Path(file.split()[-1].strip("'\"")).stem)
        elif magic["name"] not in _RUN_THEIR_CELL:
            return ""
        blank_lines = "\n" * magic[0].count("\n")  # Later lines keep their numbers.
        cell = blank_lines + cell[magic.end() :]
    return cell


def _without_imports_of(saved_modules: list[str], cell: str) -> str:
    """Return the cell, with the notebook itself imported in place of each module that it saves."""

    def naming_the_notebook(found: re.Match[str]) -> str:
        name = found["alias"] or found["module"]
        return f"{found['indent']}{name} = __import__('sys').modules[__name__]"

    for module in map(re.escape, saved_modules):
        whole = rf"^(?P<indent>[ \t]*)import (?P<module>{module})(?: as (?P<alias>\w+))?[ \t]*$"
        cell = re.sub(whole, naming_the_notebook, cell, flags=re.MULTILINE)
        # The names that `from module import ...` asks for are defined already.
        names = rf"^(?P<indent>[ \t]*)from {module} import (?!.* as )[^(\n]*$"
        cell = re.sub(names, r"\g<indent>pass", cell, flags=re.MULTILINE)
    return cell


def _as_python(cell: str) -> str:
    """Return the cell, with each of IPython's commands translated.

    Only a line that Python rejects is translated, so a `%` or a `!` in a string or in a long
    formula stays. As in Jupyter, a cell with a syntax error fails by itself, and the others run.
    """
    if _PROMPT.match(cell.lstrip("\n")):
        cell = _PROMPT.sub("", cell)
    lines = textwrap.dedent(cell).split("\n")
    while error := _syntax_error("\n".join(lines)):
        number = min(error.lineno or 1, len(lines))
        if not _translate_last_command(lines, number):
            blank_lines = "\n" * (number - 1)
            return f"{blank_lines}raise SyntaxError({error.msg!r})"
    return "\n".join(lines)


def _translate_last_command(lines: list[str], count: int) -> bool:
    """Translate the last command among the first `count` lines. Return whether there was one.

    Python may blame a line after the command, as it does if the command has an odd quote.
    """
    index = count - 1
    while index >= 0:
        if _translate(lines, index):
            return True
        index -= 1
    return False


def _syntax_error(source: str) -> SyntaxError | None:
    """Return the first syntax error in a cell, if it has one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("this cell can't be read")
    return None


def _translate(lines: list[str], index: int) -> bool:
    """Replace the command at that index with Python. Return whether there was a command."""
    command = lines[index].strip()
    indentation = lines[index][: lines[index].index(command)]
    if timed := _TIMED.fullmatch(command):
        lines[index] = indentation + (timed["target"] or "") + timed["code"]
        return True
    if run := _RUN.fullmatch(command):
        python = f"from {run['module']} import *"
    elif captured := _CAPTURED.fullmatch(command):
        problem = f"{captured['command']} works only in Jupyter"
        python = f"raise RuntimeError({problem!r})"
    elif _COMMAND.fullmatch(command):
        python = "pass"
    else:
        return False
    is_continued = lines[index].endswith("\\")
    lines[index] = indentation + python
    while is_continued and index + 1 < len(lines):
        index += 1
        is_continued = lines[index].endswith("\\")
        lines[index] = ""
    return True
