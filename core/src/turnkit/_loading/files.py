"""Loads a name from a user's Python file, which is often a script rather than a module.

The file runs one top-level statement at a time. A statement that asks for input, raises or never
ends is skipped, so that the definitions after it still load.
"""

import __future__

import ast
import builtins
import contextlib
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from turnkit._api.errors import FILE_MODULE, TurnkitError, describe, unknown
from turnkit._api.text import listing
from turnkit._loading.functions import seed_globals
from turnkit._loading.quarantine import Skip, quarantine, reraise_skip, time_limit
from turnkit._loading.reading import read_text

MAX_MEGABYTES = 10
STATEMENT_SECONDS = 10.0
_NEVER_SHADOWED = {"collections", "functools", "itertools", "math", "os", "random", "sys", "time"}
"""One student's `random.py` must not break the rest of a class's folder."""


def load_name(file: str, name: str, modules: dict[str, Any], warn: Callable[[str], None]) -> Any:
    """The thing called `name` in `file`. `modules` holds the files that are already loaded."""
    path = Path(file).expanduser()
    if "*" in path.name and os.path.isdir(path.parent) and not os.path.exists(path):
        held = listing(sorted(os.listdir(path.parent)), 5) or "nothing"
        raise TurnkitError(f"{path.parent} has no file like {path.name}. It holds {held}.")
    module = _Loader(modules, warn).load(path)
    if name and hasattr(module, name):
        return getattr(module, name)
    if cause := module.__skipped__.get(name):
        raise TurnkitError(f"{name} was not defined, because {cause}")
    offered = [
        key
        for key, thing in vars(module).items()
        if callable(thing) and getattr(thing, "__module__", None) == module.__name__
    ]
    if not name:
        choices = ", ".join(offered) or "it defines nothing"
        raise TurnkitError(f"Say what to take from {file}, as {file}:NAME ({choices}).")
    for node in ast.walk(parse(path)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            raise TurnkitError(
                f"{file}, line {node.lineno}: {name} is defined inside a block that did not run "
                "or a class. Move it to the top level."
            )
    raise TurnkitError(f"{file}: {unknown('name', name, offered)}")


def parse(path: Path) -> ast.Module:
    source = read_text(path, MAX_MEGABYTES)
    try:
        return ast.parse(source, str(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _syntax_error(path, error) from error


def neighbour(folder: Path, name: str) -> Path | None:
    """The file that `import name` means to a script in `folder`, if it is one beside it."""
    path = folder / f"{name}.py"
    return path if name not in _NEVER_SHADOWED and os.path.isfile(path) else None


def _syntax_error(path: Path, error: Exception) -> TurnkitError:
    line = getattr(error, "lineno", None) or 1
    cause = getattr(error, "msg", None) or str(error) or "nested too deeply"
    return TurnkitError(
        f"{path}, line {line}: {type(error).__name__}: {cause.rstrip('.?')}. Mend that line."
    )


class _Loader:
    def __init__(self, modules: dict[str, Any], warn: Callable[[str], None]) -> None:
        self.modules = modules
        self.warn = warn

    def load(self, path: Path) -> Any:
        tree = None if str(path.absolute()) in self.modules else parse(path)
        shown, path = path, path.absolute()
        if tree is None:
            return self.modules[str(path)]
        # The name depends on the content, not the folder, so it is the same on every machine.
        digest = hashlib.sha256(ast.dump(tree).encode(errors="replace")).hexdigest()[:12]
        module: Any = ModuleType(FILE_MODULE + digest)
        module.__file__ = str(path)
        module.__skipped__ = {}
        module.__builtins__ = vars(builtins) | {
            "__import__": self._importer(path.parent),
            "__reraise_skip__": reraise_skip,
        }
        statements = self._compile(tree, shown, path)
        self.modules[str(path)] = sys.modules[module.__name__] = module
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # for packages beside the file
        seed_globals(0)
        skipped = []
        with quarantine(path), contextlib.chdir(path.parent):
            for statement, code in statements:
                if cause := self._run(statement, code, module):
                    skipped.append(f"{path.name}, line {statement.lineno} was skipped: {cause}.")
                    module.__skipped__.update(dict.fromkeys(_defined(statement), skipped[-1]))
        for message in skipped:
            self.warn(message)
        return module

    def _compile(self, tree: ast.Module, shown: Path, path: Path) -> list[tuple[ast.stmt, Any]]:
        for node in ast.walk(tree):
            if isinstance(node, ast.ExceptHandler):  # A bare `except:` must not swallow a Skip.
                guard = ast.Expr(ast.Call(ast.Name("__reraise_skip__", ast.Load()), [], []))
                node.body.insert(0, ast.fix_missing_locations(ast.copy_location(guard, node)))
        flags, statements = 0, []
        try:
            for statement in (part for whole in tree.body for part in _separated(whole)):
                code = compile(ast.Module([statement], []), str(path), "exec", flags, True)
                flags |= code.co_flags & __future__.annotations.compiler_flag
                statements.append((statement, code))
        except (SyntaxError, ValueError, RecursionError) as error:
            raise _syntax_error(shown, error) from error
        return statements

    def _run(self, statement: ast.stmt, code: Any, module: ModuleType) -> str | None:
        """Run one statement; return the reason if it had to be skipped."""
        if _is_endless(statement):
            return "it loops for ever"
        slow_by_nature = isinstance(statement, ast.Import | ast.ImportFrom)
        try:
            with time_limit(STATEMENT_SECONDS * (3 if slow_by_nature else 1)):
                exec(code, vars(module))
        except Skip as skip:
            return str(skip) or f"it ran for more than {STATEMENT_SECONDS:g} seconds"
        except (Exception, SystemExit) as error:
            return describe(error).removesuffix(".")
        return None

    def _importer(self, folder: Path) -> Callable[..., Any]:
        """An `import` that gives each folder its own `helper.py`, loaded with the same care."""

        def import_(name: str, *arguments: Any, **keywords: Any) -> Any:
            if not name.startswith("turnkit") and (path := neighbour(folder, name)):
                return self.load(path)
            return builtins.__import__(name, *arguments, **keywords)

        return import_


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


def _defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return [statement.name]
    if isinstance(statement, ast.ImportFrom):
        return [alias.asname or alias.name for alias in statement.names]
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return [target.id for target in targets if isinstance(target, ast.Name)]
