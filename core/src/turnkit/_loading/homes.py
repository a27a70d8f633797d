"""A script's *home*: its folder, which is its working directory and holds its own modules."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from turnkit._base.observing import unobserved

_NEVER_SHADOWED = {"collections", "functools", "itertools", "math", "os", "random", "sys", "time"}
"""One student's `random.py` must not break the rest of a class's folder."""


class Home:
    """A script's folder. Inside it, the process is as if Python had been run there.

    A worker moves into its bot's home for good. Any other home, such as that of a game's file, is
    only visited while its files load.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_permanent = False
        """Whether a visit never ends."""
        self._added_folders: list[Path] = []
        """The folders that its files have put on `sys.path`."""
        self._outer_path: list[str] | None = None
        """`sys.path` as it was before entering, or None while the process is outside."""
        self._aliases: list[str] = []
        self._places: dict[str, Path] = {}

    def enter(self) -> None:
        """Make the folder the working directory, and put it on `sys.path`, unless that is done."""
        if self._outer_path is None:
            os.chdir(self.folder)
            self._outer_path = list(sys.path)
            sys.path += [str(folder) for folder in (self.folder, *self._added_folders)]

    @contextlib.contextmanager
    def visited(self) -> Iterator[None]:
        """Run the block inside the home. Afterwards undo what a script's top level may change."""
        if self.is_permanent or self._outer_path is not None:
            self.enter()
            yield
            return
        path_before = list(sys.path)
        with contextlib.chdir(self.folder), _restoring_signal_handlers():
            try:
                self.enter()
                yield
            finally:
                sys.path[:] = path_before
                self._outer_path = None
                while self._aliases:
                    sys.modules.pop(self._aliases.pop(), None)

    def notice_path(self) -> None:
        """Remember the folders that a script has added to `sys.path`, for its later imports."""
        if self._outer_path is None:
            return
        for entry in sys.path:
            if isinstance(entry, str) and entry not in self._outer_path:
                folder = Path(entry).resolve()
                if folder != self.folder and folder not in self._added_folders:
                    self._added_folders.append(folder)

    def alias(self, name: str, module: Any) -> None:
        """Give a module its usual name too, since pickle and importlib look for it by that."""
        is_free = name not in sys.modules and name.partition(".")[0] not in sys.stdlib_module_names
        if is_free and self._outer_path is not None:
            sys.modules[name] = module
            self._aliases.append(name)

    def place_of(self, name: str) -> Path | None:
        """Return the folder that holds the author's own module or package of that name, if any."""
        if name.startswith("turnkit") or name in _NEVER_SHADOWED:
            return None
        if name not in self._places:
            place = None if self._is_imported_by_python(name) else self._search(name)
            if place is None:
                return None
            self._places[name] = place
        return self._places[name]

    def _search(self, name: str) -> Path | None:
        if name in sys.stdlib_module_names:  # Only a file beside the script hides one of those.
            return self.folder if is_module_file(self.folder / f"{name}.py") else None
        for folder in (self.folder, *self._added_folders):
            if is_module_file(folder / f"{name}.py") or _is_package(folder / name):
                return folder
        return None

    def _is_imported_by_python(self, name: str) -> bool:
        """Return whether Python itself has imported the module from here, as for a plugin."""
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None)
        if not file or getattr(module, "__name__", "") != name:  # It may be one of our aliases.
            return False
        own_files = [
            os.path.realpath(folder / own)
            for folder in (self.folder, *self._added_folders)
            for own in (f"{name}.py", f"{name}/__init__.py")
        ]
        return os.path.realpath(str(file)) in own_files


def is_module_file(path: Path) -> bool:
    """Return whether there is a file with exactly this name."""
    return os.path.isfile(path) and _is_spelled_so(path)


def is_module_folder(path: Path) -> bool:
    """Return whether there is a folder with exactly this name."""
    return os.path.isdir(path) and _is_spelled_so(path)


def _is_spelled_so(path: Path) -> bool:
    """Return whether the capitals match. Windows and macOS find Queue.py for queue.py."""
    with contextlib.suppress(OSError), unobserved():  # The folder's other files don't matter.
        return path.name in os.listdir(path.parent)
    return False


def _is_package(folder: Path) -> bool:
    """Return whether a folder is a package that we load ourselves."""
    if not is_module_folder(folder):
        return False
    if any(folder.rglob("*.so")) or any(folder.rglob("*.pyd")):
        return False  # Compiled modules need their real names, so Python imports them.
    if os.path.isfile(folder / "__init__.py"):
        return True
    # As in Python, a folder without __init__.py gives way to an installed package.
    installed = PathFinder.find_spec(folder.name)
    return any(folder.rglob("*.py")) and not (installed and installed.origin)


@contextlib.contextmanager
def _restoring_signal_handlers() -> Iterator[None]:
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)
