"""What `import` means in a user's file: first the modules and packages beside it, then Python's."""

import builtins
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from turnkit._loading.homes import Home, is_module_file, is_module_folder
from turnkit._loading.shared_random import seed_numpy

LoadModule = Callable[[Path, Home, str], Any]
"""A function that returns the module for a file or a folder, given its home and its package."""


class Importer:
    """The `__import__` of one file. Python calls it for each import statement there."""

    def __init__(self, file: Path, home: Home, load: LoadModule) -> None:
        self._file = file
        self._home = home
        self._load = load

    def __call__(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Import as `builtins.__import__` does. `level` counts the dots of a relative import."""
        parts = name.split(".") if name else []
        is_relative = level > 0
        place = self._file.parents[level - 1] if is_relative else self._home.place_of(parts[0])
        if place is None:
            return _import_installed(name, globals, locals, fromlist or ())

        # For `import a.b.c`, these are the modules a, a.b and a.b.c.
        modules = [self._module_at(place, package=None)] if is_relative else []
        for part in parts:
            place /= part
            module = self._module_at(place, package=modules[-1] if modules else None)
            if module is None:
                raise ModuleNotFoundError(f"No module named '{name}'", name=name)
            modules.append(module)
        if not fromlist:
            return modules[0]
        self._load_submodules(modules[-1], place, fromlist)
        return modules[-1]

    def _load_submodules(self, package: Any, folder: Path, names: Sequence[str]) -> None:
        """Load those names of `from package import ...` that are modules in its folder."""
        if not hasattr(package, "__path__"):
            return
        if "*" in names:
            names = getattr(package, "__all__", ())
        for name in names:
            if not hasattr(package, name):
                self._module_at(folder / name, package)

    def _module_at(self, place: Path, package: Any) -> Any:
        """Return the module that is the folder `place` or the file `place`.py, or else None."""
        path = _source_of(place)
        if path is None:
            return None
        module = self._load(path, self._home, package.__name__ if package else "")
        if package:
            vars(package).setdefault(place.name, module)
        if place.is_relative_to(self._home.folder):
            self._home.alias(".".join(place.relative_to(self._home.folder).parts), module)
        return module


def _source_of(place: Path) -> Path | None:
    """Return what to load for a module, in Python's order: a package, a file, or a bare folder."""
    is_folder = is_module_folder(place)
    if is_folder and os.path.isfile(place / "__init__.py"):
        return place / "__init__.py"
    file = place.with_name(f"{place.name}.py")
    if is_module_file(file):
        return file
    return place if is_folder else None


def _import_installed(name: str, globals: Any, locals: Any, fromlist: Sequence[str]) -> Any:
    """Import in Python's own way. If that brings in numpy, seed its generator too."""
    had_numpy = "numpy" in sys.modules
    module = builtins.__import__(name, globals, locals, fromlist)
    if not had_numpy:
        seed_numpy()
    return module
