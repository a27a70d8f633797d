"""Finds the names that a script's functions need, and that only its main block defines.

The block under `if __name__ == "__main__":` never runs here, since it usually plays a game. Yet
its author, who always runs the file, may have put `LIMIT = 3` or `import random` there.
"""

import ast
import builtins
import collections
from collections.abc import Container, Iterator
from typing import NamedTuple

_MAIN_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


class NeededName(NamedTuple):
    """A name that a function uses, and that only the main block sets."""

    name: str
    statement: ast.stmt
    """The first statement that sets it."""
    is_safe: bool
    """Whether that may run alone: it is an import, or sets a constant that is never changed."""


def needed_names(statements: list[ast.stmt], defined: Container[str]) -> Iterator[NeededName]:
    """Yield each such name of a script, leaving out those that are `defined` already."""
    setters = collections.defaultdict(list)
    for statement in _in_main_blocks(statements):
        for name in _names_set_by(statement):
            setters[name].append(statement)
    if not setters:
        return
    used = _names_in_definitions(statements)
    for name, (first, *later) in setters.items():
        if name in used and name not in defined and not hasattr(builtins, name):
            yield NeededName(name, first, is_safe=not later and _is_import_or_constant(first))


def _in_main_blocks(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) in _MAIN_TESTS:
            yield from statement.body


def _names_in_definitions(statements: list[ast.stmt]) -> set[str]:
    """Return every name that occurs in a top-level function or class."""
    names = set()
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return names


def _names_set_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name


def _is_import_or_constant(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return True
    if not (isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value):
        return False
    try:
        hash(ast.literal_eval(statement.value))  # A list or a dict may be filled in later.
    except (ValueError, TypeError):
        return False
    return True
