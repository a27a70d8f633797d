"""Loads users' files as modules of their own, so that two folders may each have a `helper.py`.

Such a module has two attributes more than others. `__home__` is the folder of the script that it
belongs to. `__skipped__` says, for each name whose statement did not run, why it did not.
"""

import ast
import builtins
import hashlib
import linecache
import os
import re
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from turnkit._base.borrowing import LOADING
from turnkit._base.errors import FILE_MODULE, TurnkitError, line_in, unknown
from turnkit._base.text import listing
from turnkit._loading import main_blocks, notebooks, scripts
from turnkit._loading.homes import Home
from turnkit._loading.imports import Importer
from turnkit._loading.quarantine import quarantine, reraise_skip
from turnkit._loading.shared_random import checksums_of_used, seed_numpy_if_new, seeded


class Files:
    """The users' files that one `Plugins` has loaded. Each is loaded once."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn = warn
        self.seed = 0
        """The seed that `random` and `numpy.random` are given when a file is loaded."""
        self.shared_draws: list[int] = []
        """Checksums of those generators, after each top-level statement that has used them."""
        self.modules: dict[Path, Any] = {}
        self.on_load: Callable[[Any], object] = lambda module: None
        """A function that is given each new module, before its code runs."""
        self._homes: dict[Path, Home] = {}

    def home(self, folder: Path) -> Home:
        """Return the one `Home` for this folder."""
        return self._homes.setdefault(folder, Home(folder))

    def home_of(self, file: Path) -> Home:
        """Return the home of a script."""
        return self.home(absolute(file).parent)

    def take(self, file: str, name: str) -> Any:
        """Return the thing called `name` in `file`. Without a name, return the whole module."""
        path = Path(file).expanduser()
        with LOADING:
            if "*" in path.name and os.path.isdir(path.parent) and not os.path.exists(path):
                held = listing(sorted(os.listdir(path.parent)), 5) or "nothing"
                raise TurnkitError(f"{path.parent} has no file like {path.name}. It holds {held}.")
            module = self.load(path, self.home_of(path))
            if not name:
                return module
            if not hasattr(module, name):
                raise missing(module, file, name)
            return getattr(module, name)

    def load(self, path: Path, home: Home) -> Any:
        """Return the module for a script. Its top level's random numbers come from `seed`."""
        with LOADING:
            if absolute(path) in self.modules:
                return self.modules[absolute(path)]
            with seeded(self.seed, self.warn):
                return self._import(path, home, package="")

    def _import(self, given_path: Path, home: Home, package: str) -> Any:
        """Return the module for a file or, for a folder, an empty package.

        A script's imports come straight here, and go on with the script's own random numbers.
        """
        with LOADING:
            path = absolute(given_path)
            if path not in self.modules:
                source = scripts.read_source(given_path) if scripts.is_script(path) else ""
                statements = scripts.statements(source, given_path)
                module = self._new_module(path, source, home)
                module.__package__ = module.__package__ or package
                self.modules[path] = module  # Its own imports may lead back to it.
                self._run(module, statements, home)
            return self.modules[path]

    def _new_module(self, path: Path, source: str, home: Home) -> Any:
        """Return an empty module, which is ready to run this source."""
        file = path if scripts.is_script(path) else path / "__init__.py"
        name = _module_name(path, home)
        loader = SourceFileLoader(name, str(file))  # It is asked only for a package's data.
        package_folders = [str(file.parent)] if file.name == "__init__.py" else None
        spec: Any = spec_from_file_location(
            name, file, loader=loader, submodule_search_locations=package_folders
        )
        module: Any = module_from_spec(spec)
        module.__file__ = str(path)
        module.__home__ = str(home.folder)
        module.__skipped__ = {}
        module.__builtins__ = vars(builtins) | {
            "__import__": Importer(path, home, self._import),
            scripts.RERAISE_SKIP: reraise_skip,
        }
        if notebooks.is_notebook(path):
            module.__builtins__ |= notebooks.BUILTINS
        sys.modules[name] = module
        # Tracebacks and the compiler get the text that ran, however the file is encoded or edited.
        lines = [f"{line}\n" for line in source.split("\n")]
        linecache.cache[str(path)] = (len(source), None, lines, str(path))
        self.on_load(module)
        return module

    def _run(self, module: Any, statements: list[scripts.Statement], home: Home) -> None:
        """Run the module's top level, and warn of each statement that had to be skipped."""
        path = Path(module.__file__)
        warnings = []
        with quarantine(path), home.visited():
            for statement in statements:
                if cause := self._run_statement(statement, module):
                    place = _place_of(statement.node, path)
                    warning = f"{place} was skipped: {cause.removesuffix(f' ({place})')}."
                    warnings.append(warning)
                    first_cause = _first_cause(cause, module) or warning
                    for name in scripts.defined(statement.node):
                        module.__skipped__[name] = first_cause
                home.notice_path()
            _take_from_main_block(module, [statement.node for statement in statements])
        for warning in warnings:
            self.warn(warning)

    def _run_statement(self, statement: scripts.Statement, module: Any) -> str | None:
        """Run one statement, and note its random draws. Return the reason if it was skipped."""
        if statement.is_import:  # What a library draws is not the script's doing.
            return scripts.run(statement, module)
        before = checksums_of_used()
        had_numpy = "numpy" in sys.modules
        cause = scripts.run(statement, module)
        if not had_numpy:  # Its generator begins unseeded, which would look like a draw.
            seed_numpy_if_new()
        after = checksums_of_used()
        if after != before:
            self.shared_draws += after
        return cause


def absolute(path: Path) -> Path:
    """Return the absolute path. Symbolic links are resolved only where `..` makes that needed."""
    return path.resolve() if ".." in path.parts else path.absolute()


def missing(module: Any, file: str, name: str) -> TurnkitError:
    """Return the error for a name that a file lacks, or for no name having been given."""
    if cause := module.__skipped__.get(name):
        return TurnkitError(f"{name} was not defined, because {cause}")
    offered = [
        key
        for key, thing in vars(module).items()
        if callable(thing) and getattr(thing, "__module__", None) == module.__name__
    ]
    if not name:
        choices = ", ".join(offered) or "it defines nothing"
        return TurnkitError(f"Say what to take from {file}, as {file}:NAME ({choices}).")
    path = Path(module.__file__)
    for node in ast.walk(scripts.parse(scripts.read_source(path), path)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            return TurnkitError(
                f"{file}, {line_in(str(path), node.lineno)}: {name} is not at the top level. Move "
                "it out of the class, the function or the block, such as if __name__ == '__main__'."
            )
    message = f"{file}: {unknown('name', name, offered)}"
    if broken_cell := module.__skipped__.get(""):  # The name may have been in there.
        return TurnkitError(f"{message} {broken_cell}")
    if offered:
        return TurnkitError(f"{message} Or define {name} there.")
    return TurnkitError(message)


def _first_cause(cause: str, module: Any) -> str | None:
    """If a statement failed for want of a name, return why the line that defines it was skipped."""
    undefined = re.match(r"NameError: name '(\w+)' is not defined", cause)
    reason: str | None = module.__skipped__.get(undefined[1]) if undefined else None
    return reason


def _place_of(node: ast.stmt, path: Path) -> str:
    return f"{path.name}, {line_in(str(path), node.lineno)}"


def _take_from_main_block(module: Any, nodes: list[ast.stmt]) -> None:
    """Define what the file's functions need from its main block, or note why it is missing."""
    path = Path(module.__file__)
    for needed in main_blocks.needed_names(nodes, vars(module)):
        place = _place_of(needed.statement, path)
        if not needed.is_safe:
            module.__skipped__[needed.name] = (
                f"{place} is under if __name__ == '__main__', which runs only when the file is "
                "started as a program. Move it above that line."
            )
        elif cause := scripts.run(scripts.compiled(needed.statement, path), module):
            module.__skipped__[needed.name] = f"{place} was skipped: {cause}."


def _module_name(path: Path, home: Home) -> str:
    """Return the name for a file's module.

    A bot's pickles hold this name, so it should outlast an edit, or a move of the folder. Only if
    another file in this process has the name already is a hash of the whole path added.
    """
    is_inside = path.is_relative_to(home.folder)
    short_path = path.relative_to(home.folder) if is_inside else Path(path.name)
    stem = short_path.with_suffix("").as_posix() if short_path.name else ""
    name = FILE_MODULE + re.sub(r"\W", "_", stem, flags=re.ASCII)
    namesake = sys.modules.get(name)
    if getattr(namesake, "__file__", str(path)) == str(path):
        return name
    return f"{name}_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
