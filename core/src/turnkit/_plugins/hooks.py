"""Loads plugins and calls their hooks. This is the only module that drives pluggy."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from turnkit._api import hookspecs
from turnkit._base.borrowing import borrowed_streams
from turnkit._base.errors import TurnkitError, Unsupported, describe, unknown
from turnkit._plugins.discovery import Found, Plugin
from turnkit._plugins.guards import Call, Reply, current_call, guard_function, guard_wrapper

HOOKS = [name for name in vars(hookspecs) if name.startswith("turnkit_")]
_DECLARING = "turnkit_addhooks"


class Replies(NamedTuple):
    """What the plugins answered to one call of a hook."""

    kept: list[Reply]
    """The hook's results, in order."""
    replaced: list[Reply]
    """The results that a wrapper left out, or replaced by its own."""
    refusal: Unsupported | None
    """The reason that a plugin gave for having no answer."""


class Hooks:
    """The loaded plugins' implementations of every hook."""

    def __init__(self, found: Iterable[Found], warn: Callable[[str], None]) -> None:
        self.plugins: list[Plugin] = []
        self.warn = warn
        self.on_call: Callable[[str], object] = lambda hook: None
        """Is told the name of each hook that is called, as a stored result may depend on it."""
        self._manager = pluggy.PluginManager("turnkit")
        self._manager.add_hookspecs(hookspecs)
        self._declared = set(HOOKS)
        modules = self._import_all(found)
        # All hooks are declared first, so that the order of the plugins doesn't matter.
        for step in (self._declare, self._register):
            for plugin, module in modules.items():
                if plugin.status == "loaded":
                    with self._loading(plugin):
                        step(plugin, module)

    def call(self, hook: str, expected: Any = object, /, **arguments: Any) -> Any:
        """Return the list of results, or the first one if the hook is declared with `firstresult`.

        A result that is not of the class `expected` is left out, with a warning. If there is no
        first result because a plugin raised `Unsupported`, that error is raised here.
        """
        result, _ = self._call(hook, expected, arguments)
        return result

    def replies(self, hook: str, expected: Any, /, **arguments: Any) -> Replies:
        """Like `call`, but tell which plugin gave each result."""
        results, call = self._call(hook, expected, arguments)
        kept, replaced = [], list(call.replies)
        for result in results or ():
            for index, reply in enumerate(replaced):
                if reply.result is result:
                    kept.append(replaced.pop(index))
                    break
        return Replies(kept, replaced, call.refusal)

    def blame(self, plugin: Plugin, problem: str) -> None:
        """Warn of a plugin's problem, once."""
        if problem not in plugin.problems:
            plugin.problems.append(problem)
            self.warn(f"The plugin {plugin.name} ({plugin.distribution}) {problem}")

    def _call(self, hook: str, expected: Any, arguments: dict[str, Any]) -> tuple[Any, Call]:
        if hook not in self._declared:
            raise unknown("hook", hook, self._declared)
        self.on_call(hook)
        caller = getattr(self._manager.hook, hook)
        missing = [name for name in caller.spec.argnames if name not in arguments]
        if missing:
            raise TurnkitError(f"The hook {hook} needs a value for {' and '.join(missing)}.")
        is_first_only = bool(caller.spec.opts.get("firstresult"))
        call = Call(hook, arguments, expected, is_first_only, self.blame)
        token = current_call.set(call)
        try:
            result = caller(**arguments)
        finally:
            current_call.reset(token)
        if result is None and is_first_only and call.refusal:
            raise call.refusal
        return result, call

    def _import_all(self, found: Iterable[Found]) -> dict[Plugin, object]:
        """Import each plugin. What one prints meanwhile must not spoil a command's output."""
        modules = {}
        for plugin, load in found:
            self.plugins.append(plugin)
            if plugin.status == "loaded":
                with self._loading(plugin), borrowed_streams(stdout=sys.stderr):
                    modules[plugin] = load()
        return modules

    @contextlib.contextmanager
    def _loading(self, plugin: Plugin) -> Iterator[None]:
        """If the block raises an exception, leave the plugin out and warn."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(self._unique_name(plugin)):
                self._manager.unregister(name=self._unique_name(plugin))
            plugin.status = "failed"
            plugin.hooks.clear()
            self.blame(
                plugin,
                f"failed to load: {describe(error).removesuffix('.')}. "
                f"Fix or uninstall it, or set TURNKIT_DISABLE={plugin.name}.",
            )

    def _unique_name(self, plugin: Plugin) -> str:
        """Return the plugin's name for pluggy. Two plugins may have the same name of their own."""
        return str(self.plugins.index(plugin))

    def _declare(self, plugin: Plugin, module: object) -> None:
        """Add the hooks that the plugin declares through `turnkit_addhooks`."""
        if not (hasattr(module, _DECLARING) and self._marks(module, _DECLARING)):
            return
        specs = getattr(module, _DECLARING)()
        names = set()
        for name in dir(specs):
            marks = self._manager.parse_hookspec_opts(specs, name)
            if marks is None:
                continue
            if name in self._declared:
                raise TurnkitError(f"the hook {name} is already declared")
            if marks["historic"]:
                raise TurnkitError("historic hooks are not supported")
            names.add(name)
        self._manager.add_hookspecs(specs)
        self._declared |= names

    def _register(self, plugin: Plugin, module: object) -> None:
        """Give pluggy a guard for each of the plugin's functions that is marked `@hookimpl`."""
        guards = ModuleType(plugin.name)
        for name in dir(module):
            marks = self._marks(module, name)
            if marks is None:
                if name in HOOKS:
                    self.blame(plugin, f"defines {name} without @hookimpl. Add the decorator.")
                continue
            hook = marks.get("specname") or name
            if hook in self._declared:
                plugin.hooks.append(hook)
                setattr(guards, name, self._guard(plugin, hook, getattr(module, name), marks))
            elif not marks.get("optionalhook"):
                advice = unknown("hook", hook, self._declared)
                self.blame(plugin, f"has a hook that is never called. {advice}")
        self._manager.register(guards, self._unique_name(plugin))

    def _guard(self, plugin: Plugin, hook: str, function: Any, marks: Any) -> Any:
        """Return the function's guard, with the same marks."""
        if marks["hookwrapper"]:
            raise TurnkitError(
                f"{function.__name__} is marked hookwrapper=True. Mark it wrapper=True, and "
                "return the results"
            )
        offered = getattr(self._manager.hook, hook).spec.argnames
        make_guard = guard_wrapper if marks["wrapper"] else guard_function
        return hookspecs.hookimpl(**marks)(make_guard(plugin, function, offered))

    def _marks(self, module: object, name: str) -> Any:
        """Return the arguments of a function's `@hookimpl`, or None if it has no such mark."""
        return self._manager.parse_hookimpl_opts(module, name)
