"""Sees which files, folders and environment variables a worker uses.

Python announces most of that as audit events. It announces neither `os.stat` nor a look at an
environment variable, so those are wrapped.
"""

import functools
import os
from types import ModuleType
from typing import Any

from turnkit._base.observing import is_observing, unobserved
from turnkit._runner.observing.reporting import Reporter, absolute_path
from turnkit._runner.replies import Sighting


class FileUse:
    """Notes the use of files. Each `on_` method takes the arguments of an audit event."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def install(self) -> None:
        """Wrap the functions that have no audit event."""
        for name in ("stat", "lstat"):
            self._wrap_lookup(os, name, "size")
        self._wrap_lookup(os, "access", "type")
        for name in ("exists", "lexists", "isfile", "isdir"):
            self._wrap_lookup(os.path, name, "type")
        self._wrap_environment()

    def on_open(self, given: Any, mode: str | None, flags: int) -> None:
        path = absolute_path(given)
        if path is None:
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._reporter.written.add(path)
        if flags & (os.O_TRUNC | os.O_EXCL):  # The file starts out empty.
            self._reporter.made.add(path)
        elif not flags & os.O_WRONLY:
            self._reporter.note_path("content", path)

    def on_list(self, given: Any) -> None:
        self._reporter.note_path("listing", os.curdir if given is None else given)

    def on_new_folder(self, given: Any) -> None:
        if path := absolute_path(given):
            self._reporter.made.add(path)

    def on_database(self, given: Any) -> None:
        from urllib.parse import unquote, urlsplit

        name = os.fsdecode(given)
        if name.startswith("file:"):
            name = unquote(urlsplit(name).path)
        if name not in ("", ":memory:"):
            self._reporter.note_path("content", name)
            self._reporter.note_path("content", f"{name}-wal")  # SQLite's write-ahead log

    def on_library(self, given: Any) -> None:
        if given and os.path.dirname(given):  # A bare name means one of the system's libraries.
            self._reporter.note_path("content", given)

    def _wrap_lookup(self, module: ModuleType, name: str, kind: str) -> None:
        """Replace a function that takes a path with one that also notes a fact of this kind."""
        original = getattr(module, name)

        @functools.wraps(original)
        def look_up(path: Any, *arguments: Any, **keywords: Any) -> Any:
            if not is_observing.get():
                return original(path, *arguments, **keywords)
            with unobserved():
                if keywords.get("dir_fd") is None:
                    self._reporter.note_path(kind, path)
                return original(path, *arguments, **keywords)

        look_up.__module__ = module.__name__  # Pickle finds a function by its module and name.
        setattr(module, name, look_up)
        for capable in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in capable:
                capable.add(look_up)

    def _wrap_environment(self) -> None:
        reporter = self._reporter

        class ObservedEnvironment(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                if is_observing.get() and not str(name).startswith("TURNKIT_"):
                    reporter.note(Sighting("variable", str(name)))
                return super().__getitem__(name)

        os.environ.__class__ = ObservedEnvironment
