"""Finds the installed plugins."""

import os
import re
from collections.abc import Callable, Iterator
from importlib import metadata

import attrs

from turnkit._api.errors import describe


@attrs.define(eq=False)
class Plugin:
    """One plugin, and how loading it went."""

    name: str
    source: metadata.Distribution | None = None
    status: str = "loaded"
    hooks: list[str] = attrs.Factory(list)
    problems: list[str] = attrs.Factory(list)

    @property
    def distribution(self) -> str:
        return self.source.name if self.source else self.name

    @property
    def version(self) -> str:
        return self.source.version if self.source else ""


Found = tuple[Plugin, Callable[[], object]]
"""A plugin, and the function that imports it."""


def installed_plugins(warn: Callable[[str], None]) -> Iterator[Found]:
    # pluggy's own loader stops at the first broken plugin, and skips a repeated name silently.
    disabled = {name.strip() for name in os.environ.get("TURNKIT_DISABLE", "").split(",")}
    for point in sorted(_entry_points(warn), key=lambda point: (point.name, point.value)):
        status = "disabled" if point.name in disabled else "loaded"
        yield Plugin(point.name, point.dist, status), point.load


def _entry_points(warn: Callable[[str], None]) -> list[metadata.EntryPoint]:
    try:
        return list(metadata.entry_points(group="turnkit"))
    except Exception:  # Some package's file is malformed. Going one by one is slower, but finds it.
        return list(_sound_entry_points(warn))


def _sound_entry_points(warn: Callable[[str], None]) -> Iterator[metadata.EntryPoint]:
    seen = set()
    for distribution in metadata.distributions():
        name = "without a name"
        try:
            name = distribution.metadata["Name"] or name
            if (key := re.sub(r"[-_.]+", "-", name).lower()) not in seen:
                seen.add(key)
                yield from distribution.entry_points.select(group="turnkit")
        except Exception as error:
            warn(
                f"The package {name}, in {distribution.locate_file('')}, has an entry_points.txt "
                f"that can't be read ({describe(error)}). Reinstall or uninstall it."
            )
