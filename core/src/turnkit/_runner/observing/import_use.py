"""Sees which modules a worker imports, and where it looks for them."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from turnkit._base.observing import is_observing, unobserved
from turnkit._loading import facts
from turnkit._runner.observing.plugin_use import PluginUse
from turnkit._runner.observing.program_use import UNSEEN_PROGRAM
from turnkit._runner.observing.reporting import Reporter, absolute_path, is_part_of_the_system
from turnkit._runner.replies import Sighting

_CORE = str(Path(__file__).parents[2]) + os.sep
_STARTS_PYTHON = ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver")
"""These modules start a new interpreter without an audit event."""


class ImportUse:
    """A finder for `sys.meta_path`. It stands first, asks the others, and notes their answer."""

    def __init__(self, reporter: Reporter, plugin_use: PluginUse) -> None:
        self._reporter = reporter
        self._plugin_use = plugin_use
        self._usual_path: set[str] = set()
        """The folders on `sys.path` that the referee has too."""
        self._installed: set[str] = set()
        """The packages that were looked for on the usual path."""
        self._installed_files: set[str] = set()

    def install(self) -> None:
        self._usual_path = set(sys.path)
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """Find a module, for Python's import system. `path` is its package's, if it has one."""
        package = name.partition(".")[0]
        if package == "turnkit" or target or not is_observing.get():
            return None  # All of core's code counts anyway.
        with unobserved():
            other_finders = (finder for finder in sys.meta_path if finder is not self)
            spec = facts.ask_finders(other_finders, name, path)
            self._note_module(name, path, facts.file_of(spec))
        self._plugin_use.note_first_import(package)
        return spec

    def on_load(self, file: Any) -> None:
        """Note a file that a loader reads. `pkgutil`, for one, uses loaders without a finder."""
        is_known = file in self._installed_files or str(file).startswith(_CORE)
        is_no_file = str(file).startswith("<")
        if not (is_known or is_no_file):
            self._reporter.note_path("content", file)

    def _note_module(self, name: str, path: Sequence[str] | None, file: str) -> None:
        """Note that a module was looked for, and was found in `file`."""
        package = name.partition(".")[0]
        last_name = name.rpartition(".")[2]
        if name in _STARTS_PYTHON:
            self._reporter.note_unseen(UNSEEN_PROGRAM)
        # The referee doesn't have the bot's own folders on its path, so it checks those as files.
        own_folders = self._own_folders(package, path)
        for folder in own_folders:
            is_zip_file = os.path.isfile(folder)
            self._reporter.note_path("content" if is_zip_file else "type", folder)
            self._reporter.note_path("type", os.path.join(folder, last_name))
            self._reporter.note_path("type", os.path.join(folder, f"{last_name}.py"))
        if any(_holds_module(folder, last_name, file) for folder in own_folders):
            if os.path.isabs(file):
                self._reporter.note_path("content", file)
        elif path is None or package in self._installed:
            self._note_installed(name, package, file)

    def _own_folders(self, package: str, path: Sequence[str] | None) -> list[str]:
        """Return the folders in which a module is looked for, and which the referee lacks."""
        if path is None:
            folders = [folder for folder in sys.path if folder not in self._usual_path]
        elif package in self._installed:
            folders = []
        else:
            folders = list(path)
        return [folder for folder in map(absolute_path, folders) if folder]

    def _note_installed(self, name: str, package: str, file: str) -> None:
        self._installed.add(package)
        self._installed_files.add(file)
        is_pythons_own = package in sys.stdlib_module_names and (
            is_part_of_the_system(file) or not os.path.isabs(file)
        )
        if not is_pythons_own:
            self._reporter.note(Sighting("module", name, facts.stamp_of(file), file))


def _holds_module(folder: str, name: str, file: str) -> bool:
    """Return whether the module was found in this folder."""
    place = os.path.join(folder, name)
    if not os.path.isabs(file):  # A module without a file is a folder of other modules.
        return file != facts.MISSING and os.path.isdir(place)
    return (absolute_path(file) or "").startswith((f"{place}.", f"{place}{os.sep}"))
