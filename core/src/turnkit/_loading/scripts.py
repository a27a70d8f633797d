"""Runs a user's Python file, which is often a script rather than a module.

It runs one top-level statement at a time. A statement that asks for input, raises or never ends is
skipped, so that the definitions after it still load.
"""

import __future__

import ast
import inspect
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from turnkit._base.errors import TurnkitError, describe
from turnkit._loading import notebooks
from turnkit._loading.quarantine import Skip, time_limit
from turnkit._loading.reading import read_text

MAX_MEGABYTES = 10
STATEMENT_SECONDS = 10.0
RERAISE_SKIP = "__reraise_skip__"
"""A builtin that the module must have, so that a bare `except:` doesn't swallow a `Skip`."""


def is_script(path: Path) -> bool:
    return path.suffix.lower() in (".py", ".pyw", ".ipynb")


def read_source(path: Path) -> str:
    if notebooks.is_notebook(path):
        return notebooks.script_of(path)
    return read_text(path, MAX_MEGABYTES)


def parse(source: str, path: Path) -> ast.Module:
    try:
        return ast.parse(source, str(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _syntax_error(path, error) from error


def statements(source: str, path: Path) -> list[tuple[ast.stmt, CodeType]]:
    """Each top-level statement, with its code."""
    tree = parse(source, path)
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler):
            guard = ast.Expr(ast.Call(ast.Name(RERAISE_SKIP, ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(guard, node)))
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if notebooks.is_notebook(path) else 0
    found = []
    try:
        for statement in (part for whole in tree.body for part in _separated(whole)):
            code = compiled(statement, path, flags)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            found.append((statement, code))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise _syntax_error(path, error) from error
    return found


def compiled(statement: ast.stmt, path: Path, flags: int = 0) -> CodeType:
    code: CodeType = compile(ast.Module([statement], []), str(path.absolute()), "exec", flags, True)
    return code


def run(statement: ast.stmt, code: CodeType, module: ModuleType) -> str | None:
    """Run one statement; return the reason if it had to be skipped."""
    if _is_endless(statement):
        return "it loops for ever"
    slow_by_nature = isinstance(statement, ast.Import | ast.ImportFrom)
    try:
        with time_limit(STATEMENT_SECONDS * (3 if slow_by_nature else 1)):
            if code.co_flags & inspect.CO_COROUTINE:  # A notebook may await at its top level.
                import asyncio

                asyncio.run(FunctionType(code, vars(module))())
            else:
                exec(code, vars(module))
    except Skip as skip:
        return str(skip) or f"it ran for more than {STATEMENT_SECONDS:g} seconds"
    except (Exception, SystemExit) as error:
        return describe(error).removesuffix(".")
    return None


def _syntax_error(path: Path, error: Exception) -> TurnkitError:
    line = getattr(error, "lineno", None) or 1
    cause = getattr(error, "msg", None) or str(error) or "nested too deeply"
    return TurnkitError(
        f"{path}, line {line}: {type(error).__name__}: {cause.rstrip('.?')}. Fix that line."
    )


def _separated(statement: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing module costs only itself."""
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]


def _is_endless(statement: ast.stmt) -> bool:
    """Is it `while True:` with no `break`, and so a main loop for certain?"""
    return (
        isinstance(statement, ast.While)
        and isinstance(statement.test, ast.Constant)
        and bool(statement.test.value)
        and not any(isinstance(node, ast.Break) for node in ast.walk(statement))
    )


def defined(statement: ast.stmt) -> list[str]:
    """The names that it gives values. A notebook's broken cell has unknown ones, given as `""`."""
    if isinstance(statement, ast.Raise):
        return [""]
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in statement.names]
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return [target.id for target in targets if isinstance(target, ast.Name)]
