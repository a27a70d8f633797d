"""Loads plugins and calls their hooks. This is the only module that drives pluggy."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

import pluggy

from turnkit._api import hookspecs
from turnkit._base.borrowing import borrowed_streams
from turnkit._base.errors import TurnkitError, describe, unknown
from turnkit._plugins.discovery import Found, Plugin
from turnkit._plugins.guards import Call, Reply, current_call, guarded

HOOKS = [name for name in vars(hookspecs) if name.startswith("turnkit_")]
_DECLARING = "turnkit_addhooks"


class Hooks:
    def __init__(self, found: Iterable[Found], warn: Callable[[str], None]) -> None:
        self.plugins: list[Plugin] = []
        self.warn = warn
        self.on_call: Callable[[str], object] = lambda hook: None
        self._manager = pluggy.PluginManager("turnkit")
        self._manager.add_hookspecs(hookspecs)
        self._declared = set(HOOKS)
        modules = {}
        for plugin, load in found:
            self.plugins.append(plugin)
            if plugin.status == "loaded":
                with self._loading(plugin), borrowed_streams(stdout=sys.stderr):
                    modules[plugin] = load()
        # All hooks are declared first, so that the order of the plugins doesn't matter.
        for step in (self._declare, self._register):
            for plugin, module in modules.items():
                if plugin.status == "loaded":
                    with self._loading(plugin):
                        step(plugin, module)

    @contextlib.contextmanager
    def _loading(self, plugin: Plugin) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(self._slot(plugin)):
                self._manager.unregister(name=self._slot(plugin))
            plugin.status = "failed"
            plugin.hooks.clear()
            self.blame(
                plugin,
                f"failed to load: {describe(error).removesuffix('.')}. "
                f"Fix or uninstall it, or set TURNKIT_DISABLE={plugin.name}.",
            )

    def _slot(self, plugin: Plugin) -> str:
        return str(self.plugins.index(plugin))

    def _declare(self, plugin: Plugin, module: object) -> None:
        if not (hasattr(module, _DECLARING) and self._marks(module, _DECLARING)):
            return
        specs = getattr(module, _DECLARING)()
        marks = {name: self._manager.parse_hookspec_opts(specs, name) for name in dir(specs)}
        names = {name for name in marks if marks[name] is not None}
        if taken := names & self._declared:
            raise TurnkitError(f"the hook {min(taken)} is already declared")
        if any(mark["historic"] for mark in marks.values() if mark):
            raise TurnkitError("historic hooks are not supported")
        self._manager.add_hookspecs(specs)
        self._declared |= names

    def _register(self, plugin: Plugin, module: object) -> None:
        stand_ins = ModuleType(plugin.name)
        for name in dir(module):
            marks = self._marks(module, name)
            if marks is None:
                if name in HOOKS:
                    self.blame(plugin, f"defines {name} without @hookimpl. Add the decorator.")
            elif (hook := marks.get("specname") or name) in self._declared:
                plugin.hooks.append(hook)
                offered = getattr(self._manager.hook, hook).spec.argnames
                stand_in = guarded(plugin, getattr(module, name), marks, offered)
                setattr(stand_ins, name, hookspecs.hookimpl(**marks)(stand_in))
            elif not marks.get("optionalhook"):
                advice = unknown("hook", hook, self._declared)
                self.blame(plugin, f"has a hook that is never called. {advice}")
        self._manager.register(stand_ins, self._slot(plugin))

    def _marks(self, module: object, name: str) -> Any:
        return self._manager.parse_hookimpl_opts(module, name)

    def blame(self, plugin: Plugin, problem: str) -> None:
        if problem not in plugin.problems:
            plugin.problems.append(problem)
            self.warn(f"The plugin {plugin.name} ({plugin.distribution}) {problem}")

    def call(self, hook: str, expected: Any = object, /, **arguments: Any) -> Any:
        """The list of results, or the first one if the hook is declared with `firstresult`."""
        return self._call(hook, expected, arguments)[0]

    def replies(
        self, hook: str, expected: Any, /, **arguments: Any
    ) -> tuple[list[Reply], list[Reply]]:
        """Each result with the plugin that gave it; and also those that wrappers replaced."""
        results, call = self._call(hook, expected, arguments)
        replaced, kept = list(call.replies), []
        for result in results or ():
            index = next((i for i, r in enumerate(replaced) if r.result is result), None)
            if index is not None:
                kept.append(replaced.pop(index))
        return kept, replaced

    def _call(self, hook: str, expected: Any, arguments: dict[str, Any]) -> tuple[Any, Call]:
        if hook not in self._declared:
            raise unknown("hook", hook, self._declared)
        self.on_call(hook)
        caller = getattr(self._manager.hook, hook)
        if missing := [name for name in caller.spec.argnames if name not in arguments]:
            raise TurnkitError(f"The hook {hook} needs a value for {' and '.join(missing)}.")
        call = Call(
            hook, arguments, expected, bool(caller.spec.opts.get("firstresult")), self.blame
        )
        token = current_call.set(call)
        try:
            result = caller(**arguments)
        finally:
            current_call.reset(token)
        if result is None and call.is_first_only and call.refusal:
            raise call.refusal
        return result, call
