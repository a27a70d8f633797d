"""Loads plugins and calls their hooks, so that a broken plugin breaks nothing else.

This is the only module that drives pluggy.
"""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import metadata
from typing import Any

import attrs
import pluggy

from turnkit._api import hookspecs
from turnkit._api.errors import Unsupported, describe, unknown

HOOKS = [name for name in vars(hookspecs) if name.startswith("turnkit_")]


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


class Hooks:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.plugins: list[Plugin] = []
        self._warn = warn
        self._manager = pluggy.PluginManager("turnkit")
        self._manager.add_hookspecs(hookspecs)

    def load_installed(self) -> None:
        # pluggy's own loader stops at the first broken plugin, and skips a repeated name silently.
        disabled = {name.strip() for name in os.environ.get("TURNKIT_DISABLE", "").split(",")}
        for point in sorted(
            metadata.entry_points(group="turnkit"), key=lambda p: (p.name, p.value)
        ):
            if point.name in disabled:
                self.plugins.append(Plugin(point.name, point.dist, "disabled"))
            else:
                self.load(Plugin(point.name, point.dist), point.load)

    def load(self, plugin: Plugin, loader: Callable[[], object]) -> None:
        slot = str(len(self.plugins))
        self.plugins.append(plugin)
        try:
            with contextlib.redirect_stdout(sys.stderr):
                module = loader()
            self._manager.register(module, slot)
            self._inspect(plugin, module)
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(slot):
                self._manager.unregister(name=slot)
            plugin.status = "failed"
            plugin.hooks.clear()
            invalid = isinstance(error, pluggy.PluginValidationError)
            cause = " ".join(str(error).split("\n")[1:] or [str(error)]) if invalid else ""
            self.blame(
                plugin,
                f"failed to load: {cause or describe(error)}. "
                f"Mend or uninstall it, or set TURNKIT_DISABLE={plugin.name}.",
            )

    def _inspect(self, plugin: Plugin, module: object) -> None:
        for name in dir(module):
            marks = self._manager.parse_hookimpl_opts(module, name)
            if marks is None:
                if name in HOOKS:
                    self.blame(plugin, f"defines {name} without @hookimpl. Add the decorator.")
                continue
            hook = marks.get("specname") or name
            if marks.get("wrapper") or marks.get("hookwrapper"):
                raise Unsupported(f"{hook} is a hook wrapper, and Turnkit calls none")
            if hook in HOOKS:
                plugin.hooks.append(hook)
            elif not marks.get("optionalhook"):
                self.blame(
                    plugin, f"has a hook that is never called. {unknown('hook', hook, HOOKS)}"
                )

    def blame(self, plugin: Plugin, problem: str) -> None:
        if problem not in plugin.problems:
            plugin.problems.append(problem)
            self._warn(f"The plugin {plugin.name} ({plugin.distribution}) {problem}")

    def call(self, hook: str, expected: Any, **arguments: Any) -> Iterator[tuple[Plugin, Any]]:
        """Each plugin's answer of the `expected` type. An `Unsupported` is an answer too."""
        return self._call_each(self._implementations(hook), hook, expected, arguments)

    def registrations(self, hook: str) -> Iterator[tuple[Plugin, Mapping[Any, Any], bool]]:
        """Each plugin's names from a registering hook, and whether they give way to others'."""
        for found in self._implementations(hook):
            for plugin, offer in self._call_each([found], hook, Mapping, {}):
                if isinstance(offer, Mapping):
                    yield plugin, offer, found.trylast

    def _implementations(self, hook: str) -> list[pluggy.HookImpl]:
        """In the order in which pluggy would call them."""
        return list(reversed(getattr(self._manager.hook, hook).get_hookimpls()))

    def _call_each(
        self,
        implementations: list[pluggy.HookImpl],
        hook: str,
        expected: Any,
        arguments: Mapping[str, Any],
    ) -> Iterator[tuple[Plugin, Any]]:
        for found in implementations:
            plugin = self.plugins[int(found.plugin_name)]
            wanted = [name for name in (*found.argnames, *found.kwargnames) if name in arguments]
            try:
                answer = found.function(**{name: arguments[name] for name in wanted})
            except Unsupported as refusal:
                yield plugin, refusal
            except BrokenPipeError:
                raise
            except (Exception, SystemExit) as error:
                self.blame(plugin, f"failed in {hook}: {describe(error)}.")
            else:
                if answer is not None and isinstance(answer, expected):
                    yield plugin, answer
                elif answer is not None:
                    kind = type(answer).__name__
                    self.blame(plugin, f"returned a {kind} from {hook}. See that hook's docs.")
