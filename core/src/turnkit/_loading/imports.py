"""What `import` means in a user's file: first the modules and packages beside it, then Python's."""

import builtins
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from turnkit._base.observing import unobserved
from turnkit._loading.shared_random import seed_numpy

_NEVER_SHADOWED = {"collections", "functools", "itertools", "math", "os", "random", "sys", "time"}
"""One student's `random.py` must not break the rest of a class's folder."""


def neighbour(folder: Path, name: str) -> Path | None:
    """The file that `import name` means to a script in `folder`, if it is one beside it."""
    path = folder / f"{name}.py"
    is_there = os.path.isfile(path) and is_spelled_so(path)
    return path if is_there and name not in _NEVER_SHADOWED else None


def is_spelled_so(path: Path) -> bool:
    """Windows and macOS find Queue.py when asked for queue.py, but Python's import does not."""
    if not os.path.exists(path):
        return False
    with contextlib.suppress(OSError), unobserved():  # The folder's other files don't matter.
        return path.name in os.listdir(path.parent)
    return False


class Home:
    """A script's folder. While its files load, the process is as if Python had been run there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.added: list[Path] = []
        """The folders that its files have put on `sys.path`."""
        self.is_for_good = False
        """In a process that belongs to one bot, a visit never ends."""
        self._outer_path: list[str] | None = None
        self._aliases: list[str] = []
        self._places: dict[str, Path] = {}

    @contextlib.contextmanager
    def visited(self) -> Iterator[None]:
        if self._outer_path is not None:
            yield
            return
        folder, path = os.getcwd(), list(sys.path)
        handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
        os.chdir(self.folder)
        try:
            self._outer_path = path
            sys.path += map(str, [self.folder, *self.added])
            yield
        finally:
            if not self.is_for_good:
                os.chdir(folder)
                for number, handler in handlers.items():
                    if handler is not None and signal.getsignal(number) != handler:
                        signal.signal(number, handler)
                sys.path[:], self._outer_path = path, None
                while self._aliases:
                    sys.modules.pop(self._aliases.pop(), None)

    def notice_path(self) -> None:
        for entry in sys.path:
            if entry not in (self._outer_path or sys.path) and isinstance(entry, str):
                folder = Path(entry).resolve()
                self.added += [folder] * (folder not in (self.folder, *self.added))

    def alias(self, name: str, module: Any) -> None:
        """So that pickle and importlib, which go by the usual name, find the same module."""
        is_free = name not in sys.modules and name.partition(".")[0] not in sys.stdlib_module_names
        if is_free and self._outer_path is not None:
            sys.modules[name] = module
            self._aliases.append(name)

    def place_of(self, name: str) -> Path | None:
        """The folder that holds the author's own module or package of that name."""
        if name.startswith("turnkit") or name in _NEVER_SHADOWED:
            return None
        if name not in self._places and not self._is_imported(name):
            is_standard = name in sys.stdlib_module_names
            for folder in [self.folder, *([] if is_standard else self.added)]:
                if neighbour(folder, name) or (not is_standard and self._is_package(folder / name)):
                    self._places[name] = folder
                    break
        return self._places.get(name)

    def _is_imported(self, name: str) -> bool:
        """Has Python itself imported it from here, as for an installed plugin or a notebook?"""
        module = sys.modules.get(name)
        file = (
            getattr(module, "__file__", None) if getattr(module, "__name__", "") == name else None
        )
        files = [
            f / own
            for f in (self.folder, *self.added)
            for own in (f"{name}.py", f"{name}/__init__.py")
        ]
        return bool(file) and os.path.realpath(str(file)) in map(os.path.realpath, files)

    def _is_package(self, folder: Path) -> bool:
        """One with compiled modules needs its real name, so Python imports it from `sys.path`."""
        if not (os.path.isdir(folder) and is_spelled_so(folder)):
            return False
        if any(any(folder.rglob(p)) for p in ("*.so", "*.pyd")):
            return False
        if os.path.isfile(folder / "__init__.py"):
            return True
        installed = PathFinder.find_spec(folder.name)
        return any(folder.rglob("*.py")) and not (installed and installed.origin)


class Importer:
    """The `__import__` of one file."""

    def __init__(self, file: Path, home: Home, load: Callable[[Path, Home, str], Any]) -> None:
        self._file, self._home, self._load = file, home, load

    def __call__(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        parts = name.split(".") if name else []
        place = self._file.parents[level - 1] if level else self._home.place_of(parts[0])
        if place is None:
            had_numpy = "numpy" in sys.modules
            module = builtins.__import__(name, globals, locals, fromlist or (), level)
            if not had_numpy:
                seed_numpy()
            return module
        modules = [self._module_at(place)] if level else []
        for part in parts:
            place /= part
            if not (module := self._module_at(place, *modules[-1:])):
                raise ModuleNotFoundError(f"No module named '{name}'", name=name)
            modules.append(module)
        if not fromlist:
            return modules[0]
        package = modules[-1]
        for item in getattr(package, "__all__", ()) if "*" in fromlist else fromlist:
            if hasattr(package, "__path__") and not hasattr(package, item):
                self._module_at(place / item, package)
        return package

    def _module_at(self, place: Path, package: Any = None) -> Any:
        is_folder = os.path.isdir(place) and is_spelled_so(place)
        file = place.with_name(f"{place.name}.py")
        if is_folder and os.path.isfile(place / "__init__.py"):
            path = place / "__init__.py"
        elif os.path.isfile(file) and is_spelled_so(file):
            path = file
        elif is_folder:
            path = place
        else:
            return None
        module = self._load(path, self._home, package.__name__ if package else "")
        if package:
            vars(package).setdefault(place.name, module)
        if place.is_relative_to(self._home.folder):
            self._home.alias(".".join(place.relative_to(self._home.folder).parts), module)
        return module
