"""Loads users' files as modules of their own, so that two folders may each have a `helper.py`."""

import ast
import builtins
import hashlib
import linecache
import os
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from turnkit._base.borrowing import LOADING
from turnkit._base.errors import FILE_MODULE, TurnkitError, line_in, unknown
from turnkit._base.text import listing
from turnkit._loading import main_blocks, notebooks, scripts
from turnkit._loading.imports import Home, Importer
from turnkit._loading.quarantine import quarantine, reraise_skip
from turnkit._loading.shared_random import seeded


class Files:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn = warn
        self.seed = 0
        """What `random` and `numpy.random` begin with while a file loads."""
        self.modules: dict[Path, Any] = {}
        self.on_load: Callable[[Any], object] = lambda module: None
        self._homes: dict[Path, Home] = {}

    def home(self, folder: Path) -> Home:
        return self._homes.setdefault(folder, Home(folder))

    def home_of(self, file: Path) -> Home:
        return self.home(absolute(file).parent)

    def take(self, file: str, name: str) -> Any:
        """The thing called `name` in `file`; without a name, the whole module."""
        path = Path(file).expanduser()
        with LOADING:
            if "*" in path.name and os.path.isdir(path.parent) and not os.path.exists(path):
                held = listing(sorted(os.listdir(path.parent)), 5) or "nothing"
                raise TurnkitError(f"{path.parent} has no file like {path.name}. It holds {held}.")
            module = self.load(path, self.home_of(path))
            if name and not hasattr(module, name):
                raise missing(module, file, name)
            return getattr(module, name) if name else module

    def load(self, shown: Path, home: Home, package: str = "") -> Any:
        """The module for a file or, if it is a folder, an empty package."""
        with LOADING:
            path = absolute(shown)
            if path not in self.modules:
                source = scripts.read_source(shown) if scripts.is_script(path) else ""
                statements = scripts.statements(source, shown)
                module = self.modules[path] = self._new_module(path, source, home)
                module.__package__ = module.__package__ or package
                self._run(module, statements, home)
            return self.modules[path]

    def _new_module(self, path: Path, source: str, home: Home) -> Any:
        file = path if scripts.is_script(path) else path / "__init__.py"
        name = _module_name(path, home)
        loader = SourceFileLoader(name, str(file))  # It is asked only for a package's data.
        places = [str(file.parent)] if file.name == "__init__.py" else None
        spec: Any = spec_from_file_location(
            name, file, loader=loader, submodule_search_locations=places
        )
        module: Any = module_from_spec(spec)
        module.__file__, module.__home__, module.__skipped__ = str(path), str(home.folder), {}
        module.__builtins__ = vars(builtins) | {
            "__import__": Importer(path, home, self.load),
            scripts.RERAISE_SKIP: reraise_skip,
        }
        if notebooks.is_notebook(path):
            module.__builtins__ |= notebooks.BUILTINS
        sys.modules[module.__name__] = module
        # Tracebacks and the compiler get the text that ran, however the file is encoded or edited.
        lines = [f"{line}\n" for line in source.split("\n")]
        linecache.cache[str(path)] = (len(source), None, lines, str(path))
        self.on_load(module)
        return module

    def _run(self, module: Any, statements: list[tuple[ast.stmt, Any]], home: Home) -> None:
        path, skipped = Path(module.__file__), []
        with seeded(self.seed), quarantine(path), home.visited():
            for statement, code in statements:
                if cause := scripts.run(statement, code, module):
                    place = f"{path.name}, {line_in(str(path), statement.lineno)}"
                    skipped.append(f"{place} was skipped: {cause.removesuffix(f' ({place})')}.")
                    module.__skipped__.update(
                        dict.fromkeys(scripts.defined(statement), skipped[-1])
                    )
                home.notice_path()
            _take_from_main_block(module, [statement for statement, _ in statements])
        for message in skipped:
            self.warn(message)


def _take_from_main_block(module: Any, statements: list[ast.stmt]) -> None:
    """Define what the file's functions need from its main block, or note why it is missing."""
    path = Path(module.__file__)
    for name, statement, is_safe in main_blocks.needed_names(statements, vars(module)):
        place = f"{path.name}, {line_in(str(path), statement.lineno)}"
        if not is_safe:
            module.__skipped__[name] = (
                f"{place} is under if __name__ == '__main__', which runs only when the file is "
                "started as a program. Move it above that line."
            )
        elif cause := scripts.run(statement, scripts.compiled(statement, path), module):
            module.__skipped__[name] = f"{place} was skipped: {cause}."


class FileFinder:
    """Lets a process that a bot has started import the bot's modules by their names."""

    def __init__(self, known: dict[str, tuple[str, str]]) -> None:
        self._known, self._files = known, Files(lambda text: None)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name in self._known else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        file, home = map(Path, self._known[placeholder.__name__])
        del sys.modules[placeholder.__name__]
        sys.modules[placeholder.__name__] = self._files.load(file, self._files.home(home))


def _module_name(path: Path, home: Home) -> str:
    """It outlasts an edit or a move, as a bot's pickles need, unless another file here has it."""
    near = path.relative_to(home.folder) if path.is_relative_to(home.folder) else Path(path.name)
    name = FILE_MODULE + re.sub(
        r"\W", "_", near.with_suffix("").as_posix() if near.name else "", flags=re.A
    )
    if getattr(sys.modules.get(name), "__file__", str(path)) == str(path):
        return name
    return f"{name}_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"


def absolute(path: Path) -> Path:
    return path.resolve() if ".." in path.parts else path.absolute()


def missing(module: Any, file: str, name: str) -> TurnkitError:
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
    advice = f" Or define {name} there." if offered else ""
    cause = f" {module.__skipped__['']}" if "" in module.__skipped__ else ""
    return TurnkitError(f"{file}: {unknown('name', name, offered)}{cause or advice}")
