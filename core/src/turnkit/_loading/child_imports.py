"""Lets a process that a bot starts with `multiprocessing` import the bot's modules by name.

Those modules have made-up names, so the worker lists their files in an environment variable.
"""

import json
import os
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from turnkit._loading.files import Files

_VARIABLE = "TURNKIT_LOADED_FILES"


def publish(module: Any) -> None:
    """Tell all later child processes where a user's module comes from."""
    published = _published()
    published[module.__name__] = [module.__file__, module.__home__]
    os.environ[_VARIABLE] = json.dumps(published)


def _published() -> dict[str, list[str]]:
    """Return the file and the home of each module, by the module's name."""
    published: dict[str, list[str]] = json.loads(os.environ.get(_VARIABLE, "{}"))
    return published


class FileFinder:
    """A finder and loader for `sys.meta_path`, which imports the modules that were published."""

    def __init__(self) -> None:
        self._published = _published()
        self._files = Files(warn=lambda text: None)  # The worker has given the same warnings.

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name in self._published else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an empty module, as a placeholder."""

    def exec_module(self, placeholder: ModuleType) -> None:
        """Load the file, and put its module in the placeholder's place."""
        name = placeholder.__name__
        file, home = self._published[name]
        del sys.modules[name]
        sys.modules[name] = self._files.load(Path(file), self._files.home(Path(home)))
