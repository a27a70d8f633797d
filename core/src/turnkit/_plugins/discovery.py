"""Finds the installed plugins."""

import functools
import importlib
import operator
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import attrs

from turnkit._base.errors import describe

if TYPE_CHECKING:
    from importlib import metadata


class Point(NamedTuple):
    """An entry point. A process that is told these needn't read any package's metadata."""

    name: str
    target: str
    """`module`, or `module:object`."""

    @property
    def module(self) -> str:
        return self.target.partition(":")[0].strip()


@attrs.define(eq=False)
class Plugin:
    """One plugin, and how loading it went."""

    name: str
    status: str = "loaded"
    hooks: list[str] = attrs.Factory(list)
    problems: list[str] = attrs.Factory(list)
    _point: Point | None = None
    _source: "metadata.Distribution | None" = None

    @property
    def source(self) -> "metadata.Distribution | None":
        if self._point and not self._source:
            self._source = dict(_entry_points(lambda text: None)).get(self._point)
        return self._source

    @property
    def distribution(self) -> str:
        return self.source.name if self.source else self.name

    @property
    def version(self) -> str:
        return self.source.version if self.source else ""


Found = tuple[Plugin, Callable[[], object]]
"""A plugin, and the function that imports it."""


def installed_plugins(
    warn: Callable[[str], None], known: Iterable[Point] | None = None
) -> Iterator[Found]:
    # pluggy's own loader stops at the first broken plugin, and skips a repeated name silently.
    disabled = {name.strip() for name in os.environ.get("TURNKIT_DISABLE", "").split(",")}
    found = _entry_points(warn) if known is None else [(point, None) for point in known]
    for point, source in sorted(found, key=lambda pair: pair[0]):
        status = "disabled" if point.name in disabled else "loaded"
        plugin = Plugin(point.name, status, point=point, source=source)
        yield plugin, functools.partial(_load, point.target)


def _load(target: str) -> object:
    module, _, name = target.partition(":")
    loaded = importlib.import_module(module.strip())
    return operator.attrgetter(name.strip())(loaded) if name else loaded


def _entry_points(
    warn: Callable[[str], None],
) -> list[tuple[Point, "metadata.Distribution | None"]]:
    from importlib import metadata

    try:
        points = list(metadata.entry_points(group="turnkit"))
    except Exception:  # Some package's file is malformed. Going one by one is slower, but finds it.
        points = list(_sound_entry_points(metadata.distributions(), warn))
    return [(Point(point.name, point.value.partition("[")[0]), point.dist) for point in points]


def _sound_entry_points(
    distributions: Iterable["metadata.Distribution"], warn: Callable[[str], None]
) -> Iterator["metadata.EntryPoint"]:
    seen = set()
    for distribution in distributions:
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
