"""Finds the installed plugins, by their entry points in the group `turnkit`."""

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
    from importlib.metadata import Distribution, EntryPoint

BUNDLED_KEYWORD = "turnkit-bundled"
"""The keyword in the metadata of each plugin that comes with Turnkit."""


class Point(NamedTuple):
    """An entry point. A process that is told these needn't read any package's metadata."""

    name: str
    target: str
    """`module`, or `module:object`."""

    @property
    def module(self) -> str:
        """The name of the module to import."""
        return self.target.partition(":")[0].strip()


@attrs.define(eq=False)
class Plugin:
    """One plugin, and how loading it went."""

    name: str
    status: str = "loaded"
    """`"loaded"`, `"disabled"` or `"failed"`."""
    hooks: list[str] = attrs.Factory(list)
    """The names of the hooks that it implements."""
    problems: list[str] = attrs.Factory(list)
    _point: Point | None = None
    _source: "Distribution | None" = None

    @property
    def source(self) -> "Distribution | None":
        """The installed distribution that brought the plugin. One given as an object has none."""
        if self._point and not self._source:
            self._source = dict(_entry_points(warn=lambda text: None)).get(self._point)
        return self._source

    @property
    def distribution(self) -> str:
        """The name by which pip knows the plugin."""
        return self.source.name if self.source else self.name

    @property
    def version(self) -> str:
        """The distribution's version, or an empty text."""
        return self.source.version if self.source else ""

    @property
    def is_bundled(self) -> bool:
        """Whether the plugin comes with Turnkit. Its names then give way to a third party's."""
        if self.source is None:
            return False
        keywords = self.source.metadata.get_all("Keywords") or []
        return BUNDLED_KEYWORD in ",".join(keywords).split(",")


Found = tuple[Plugin, Callable[[], object]]
"""A plugin, and the function that imports it."""


def installed_plugins(
    warn: Callable[[str], None], known: Iterable[Point] | None = None
) -> Iterator[Found]:
    """Yield the installed plugins in alphabetical order, without importing them.

    `known` gives the entry points, if another process has already read them. pluggy's own loader
    is not used, because it stops at the first broken plugin, and skips a repeated name silently.
    """
    disabled = {name.strip() for name in os.environ.get("TURNKIT_DISABLE", "").split(",")}
    found = _entry_points(warn) if known is None else [(point, None) for point in known]
    for point, source in sorted(found, key=lambda pair: pair[0]):
        status = "disabled" if point.name in disabled else "loaded"
        plugin = Plugin(point.name, status, point=point, source=source)
        yield plugin, functools.partial(_load, point.target)


def _load(target: str) -> object:
    """Import the module or the object that an entry point names."""
    module_name, _, object_name = target.partition(":")
    module = importlib.import_module(module_name.strip())
    if not object_name:
        return module
    return operator.attrgetter(object_name.strip())(module)


def _entry_points(warn: Callable[[str], None]) -> list[tuple[Point, "Distribution | None"]]:
    """Return each entry point in the group `turnkit`, with its distribution."""
    from importlib import metadata

    try:
        points = list(metadata.entry_points(group="turnkit"))
    except Exception:  # Some package's file is malformed. Going one by one is slower, but finds it.
        points = list(_readable_entry_points(metadata.distributions(), warn))
    # An entry point may end in a list of extras, such as `module [extra]`.
    return [(Point(point.name, point.value.partition("[")[0]), point.dist) for point in points]


def _readable_entry_points(
    distributions: Iterable["Distribution"], warn: Callable[[str], None]
) -> Iterator["EntryPoint"]:
    """Yield the entry points of each distribution, and warn of those that can't be read."""
    seen = set()
    for distribution in distributions:
        name = "without a name"
        try:
            name = distribution.metadata["Name"] or name
            normalized_name = re.sub(r"[-_.]+", "-", name).lower()
            if normalized_name not in seen:
                seen.add(normalized_name)
                yield from distribution.entry_points.select(group="turnkit")
        except Exception as error:
            warn(
                f"The package {name}, in {distribution.locate_file('')}, has an entry_points.txt "
                f"that can't be read ({describe(error)}). Reinstall or uninstall it."
            )
