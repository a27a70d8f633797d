"""Runs a user's Python file, which is often a script rather than a module.

It runs one top-level statement at a time. A statement that asks for input, raises or never ends is
skipped, so that the definitions after it still load.
"""

import __future__

import ast
import inspect
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

from turnkit._base.errors import TurnkitError, describe
from turnkit._loading import notebooks
from turnkit._loading.quarantine import Skip, time_limit
from turnkit._loading.reading import read_python

MAX_MEGABYTES = 10
STATEMENT_SECONDS = 10.0
IMPORT_FACTOR = 3
"""An import may take so many times as long as another statement."""
RERAISE_SKIP = "__reraise_skip__"
"""A builtin that the module must have, so that a bare `except:` doesn't swallow a `Skip`."""


class Statement(NamedTuple):
    """One top-level statement of a script."""

    node: ast.stmt
    code: CodeType

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def is_script(path: Path) -> bool:
    """Return whether the path has the suffix of a Python file, or of a notebook."""
    return path.suffix.lower() in (".py", ".pyw", ".ipynb")


def read_source(path: Path) -> str:
    """Return the Python code in a file or in a notebook."""
    if notebooks.is_notebook(path):
        return notebooks.script_of(path)
    return read_python(path, MAX_MEGABYTES)


def parse(source: str, path: Path) -> ast.Module:
    """Return the syntax tree of a source, or raise an error that names the line to fix."""
    try:
        return ast.parse(source, str(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _syntax_error(path, error) from error


def statements(source: str, path: Path) -> list[Statement]:
    """Return each top-level statement of a source, compiled by itself."""
    tree = parse(source, path)
    _guard_except_blocks(tree)
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if notebooks.is_notebook(path) else 0
    found = []
    try:
        for whole in tree.body:
            for node in _separated(whole):
                statement = compiled(node, path, flags)
                # `from __future__ import annotations` holds for all later statements.
                flags |= statement.code.co_flags & __future__.annotations.compiler_flag
                found.append(statement)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise _syntax_error(path, error) from error
    return found


def compiled(node: ast.stmt, path: Path, flags: int = 0) -> Statement:
    """Return one statement of the file, with its code."""
    module = ast.Module(body=[node], type_ignores=[])
    return Statement(node, compile(module, str(path.absolute()), "exec", flags, dont_inherit=True))


def run(statement: Statement, module: ModuleType) -> str | None:
    """Run one statement in the module. Return the reason if it had to be skipped."""
    if _is_endless(statement.node):
        return "it loops for ever"
    seconds = STATEMENT_SECONDS * IMPORT_FACTOR if statement.is_import else STATEMENT_SECONDS
    try:
        with time_limit(seconds):
            if statement.code.co_flags & inspect.CO_COROUTINE:  # A notebook may use `await`.
                import asyncio

                asyncio.run(FunctionType(statement.code, vars(module))())
            else:
                exec(statement.code, vars(module))
    except Skip as skip:
        return str(skip) or f"it ran for more than {seconds:g} seconds"
    except (Exception, SystemExit) as error:
        return describe(error).removesuffix(".")
    return None


def defined(node: ast.stmt) -> list[str]:
    """Return the names that a statement gives values to.

    A notebook's broken cell has become a `raise`. Its names are unknown, and are given as `""`.
    """
    match node:
        case ast.Raise():
            return [""]
        case ast.ClassDef() | ast.FunctionDef():
            return [node.name]
        case ast.Import() | ast.ImportFrom():
            return [alias.asname or alias.name for alias in node.names]
        case ast.Assign():
            return [target.id for target in node.targets if isinstance(target, ast.Name)]
    return []


def _guard_except_blocks(tree: ast.Module) -> None:
    """Begin each `except` block with a call of `RERAISE_SKIP`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler):
            call = ast.Call(func=ast.Name(RERAISE_SKIP, ast.Load()), args=[], keywords=[])
            guard = ast.copy_location(ast.Expr(call), node)
            node.body.insert(0, ast.fix_missing_locations(guard))


def _syntax_error(path: Path, error: Exception) -> TurnkitError:
    line = getattr(error, "lineno", None) or 1
    cause = getattr(error, "msg", None) or str(error) or "nested too deeply"
    return TurnkitError(
        f"{path}, line {line}: {type(error).__name__}: {cause.rstrip('.?')}. Fix that line."
    )


def _separated(node: ast.stmt) -> list[ast.stmt]:
    """Return `import a, b` as two statements, so that a missing module costs only itself."""
    if not isinstance(node, ast.Import):
        return [node]
    return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]


def _is_endless(node: ast.stmt) -> bool:
    """Return whether a statement is `while True:` with no `break`, and so surely a main loop."""
    return (
        isinstance(node, ast.While)
        and isinstance(node.test, ast.Constant)
        and bool(node.test.value)
        and not any(isinstance(part, ast.Break) for part in ast.walk(node))
    )
