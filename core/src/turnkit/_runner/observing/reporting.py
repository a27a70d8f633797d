"""Tells the referee of each thing that a worker relies on, once."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any

from turnkit._base.observing import unobserved
from turnkit._loading import facts
from turnkit._runner.replies import Sighting

MAX_SIGHTINGS = 20_000

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_KERNEL_FOLDERS = ("/proc/", "/sys/", "/dev/")
_VALUE_OF = {
    "content": facts.stamp_of,
    "listing": facts.listing_of,
    "size": facts.size_of,
    "type": facts.type_of,
}


class Reporter:
    """Passes on the sightings that matter, and that it has not passed on before."""

    def __init__(self, send: Callable[[Sighting], object]) -> None:
        self._send = send
        self._reported: set[tuple[str, str]] = set()
        self.written: set[str] = set()
        """The files that this process has opened for writing."""
        self.made: set[str] = set()
        """Files and folders whose whole content this process made, so that they are no inputs."""
        self.loading_plugin: str | None = None
        self._held: dict[str, list[Sighting]] = {}
        """What each plugin read while it loaded. That counts only once the plugin is used."""

    def note(self, sighting: Sighting) -> None:
        """Report a sighting, unless it is known, or belongs to a plugin that may not be used."""
        if self.loading_plugin is not None:
            self._held[self.loading_plugin].append(sighting)
            return
        key = (sighting.kind, sighting.subject)
        if key in self._reported or len(self._reported) > MAX_SIGHTINGS:
            return
        self._reported.add(key)
        if len(self._reported) > MAX_SIGHTINGS:
            sighting = Sighting("unseen", f"it looks at more than {MAX_SIGHTINGS:,} files")
        self._send(sighting)

    def note_path(self, kind: str, given: Any) -> None:
        """Note the `content`, `listing`, `size` or `type` of what a path names."""
        path = absolute_path(given)
        if path is None or not self.is_input(path) or (kind, path) in self._reported:
            return
        if kind == "size" and path in self.written:
            return  # The file is a log, which grows.
        with unobserved():
            self.note(Sighting(kind, path, _VALUE_OF[kind](path)))

    def note_unseen(self, reason: str) -> None:
        """Note that the player relies on something that can't be observed."""
        self.note(Sighting("unseen", reason))

    def is_input(self, path: str) -> bool:
        """Return False if the path is the system's, or lies in what this process has made."""
        if is_part_of_the_system(path):
            return False
        while self.made:
            if path in self.made:
                return False
            path, name = os.path.split(path)
            if not name:
                break
        return True

    @contextlib.contextmanager
    def holding_back_for(self, plugin: str) -> Iterator[None]:
        """Hold back what is seen in this block, until `note_use_of` is called for the plugin."""
        self.loading_plugin = plugin
        self._held[plugin] = []
        try:
            yield
        finally:
            self.loading_plugin = None

    def note_use_of(self, plugin: str) -> None:
        """Note all that a plugin read while it loaded."""
        if plugin == self.loading_plugin:
            return
        if self.loading_plugin is None:
            sightings = self._held.pop(plugin, [])
        else:  # One plugin imports another, and neither may ever be used.
            sightings = self._held.get(plugin, [])
        for sighting in dict.fromkeys(sightings):  # This drops repeats, and keeps the order.
            self.note(sighting)


def absolute_path(given: Any) -> str | None:
    """Return the absolute path, or None for what is no path, such as an open file's number."""
    try:
        path = os.fsdecode(given)
        # After a symbolic link, ".." doesn't lead back to where the path came from.
        return os.path.realpath(path) if ".." in path else os.path.abspath(path)
    except (TypeError, ValueError, OSError):
        return None


def is_part_of_the_system(path: str) -> bool:
    """Return whether a path is bytecode, a device, or a file that Python's version stands for."""
    is_standard = path.startswith(_STANDARD_LIBRARY) and "site-packages" not in path
    is_the_kernels = path.startswith(_KERNEL_FOLDERS) and not path.startswith("/dev/shm/")
    return is_standard or is_the_kernels or "__pycache__" in path
