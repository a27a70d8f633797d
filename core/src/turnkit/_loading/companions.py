"""Finds the files that a script needs, by reading it rather than running it."""

import ast
import os
import re
from pathlib import Path

from turnkit._api.errors import TurnkitError
from turnkit._loading.imports import is_spelled_so, neighbour
from turnkit._loading.scripts import is_script, parse, read_source

_RELATIVE = re.compile(r"(\.[/\\])?\w[\w .-]*([/\\]\w[\w .-]*)*[/\\]?")
_LOGGERS = {"basicConfig", "FileHandler", "RotatingFileHandler", "TimedRotatingFileHandler"}


def companions(script: Path) -> list[Path]:
    """The script, the modules near it that it imports, and the data files that it names.

    A name counts in the script's folder, and in any folder below that is named too. Files that it
    opens for writing are left out, so that keeping a log doesn't make it a new script.
    """
    found, folders = [script], [script.parent]
    for path in found:
        modules, names = _mentions(path)
        for folder in folders:
            paths = [folder / name for name in names]
            folders += [p for p in paths if p not in folders and os.path.isdir(p)]
            paths = [p for p in paths if os.path.isfile(p) and p.suffix != ".py"]
            for name in modules:
                module = neighbour(folder, name)
                if module:
                    paths.append(module)
                elif is_spelled_so(folder / name):
                    paths += sorted((folder / name).glob("**/*.py"))
            found += [p for p in dict.fromkeys(paths) if p not in found]
    return found


def _mentions(script: Path) -> tuple[list[str], list[str]]:
    """The modules that it imports, and the strings in it that could be relative paths to read."""
    try:
        source = read_source(script) if is_script(script) else ""
        nodes = list(ast.walk(parse(source, script)))
    except TurnkitError:
        nodes = []
    modules, names, written = [], [], []
    for node in nodes:
        match node:
            case ast.Import(names=aliases):
                modules += [alias.name.partition(".")[0] for alias in aliases]
            case ast.ImportFrom(module=str(name)):
                modules.append(name.partition(".")[0])
            case ast.Constant(value=str(text)) if len(text) < 200 and _RELATIVE.fullmatch(text):
                names.append(text)
            case ast.Call(
                args=[ast.Constant(value=name), ast.Constant(value="a" | "w" | "ab" | "wb")]
            ):
                written.append(name)
            case ast.Call(func=ast.Attribute(attr=called) | ast.Name(id=called)) if (
                called in _LOGGERS
            ):
                given = [*node.args[:1], *(k.value for k in node.keywords if k.arg == "filename")]
                written += [each.value for each in given if isinstance(each, ast.Constant)]
    return modules, [name for name in names if name not in written]
