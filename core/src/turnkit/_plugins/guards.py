"""Stands between pluggy and a plugin's functions, so that a broken plugin breaks nothing else.

pluggy lets one plugin's exception end the whole call of a hook, and doesn't say which plugin gave
which result. So pluggy is given a *guard* for each function. The guard calls the function, turns
an exception into a warning, and notes the result in the current `Call`.
"""

import contextlib
import inspect
from collections.abc import Callable, Generator, Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import attrs

from turnkit._base.errors import TurnkitError, Unsupported, describe
from turnkit._plugins.discovery import Plugin


@attrs.frozen
class Reply:
    """What one plugin returned from a hook."""

    plugin: Plugin
    result: Any


@attrs.define
class Call:
    """One call of a hook, with all that the plugins have answered so far."""

    hook: str
    arguments: dict[str, Any]
    expected: Any
    """The class that each result must have."""
    is_first_only: bool
    """Whether the hook is declared with `firstresult`."""
    blame: Callable[[Plugin, str], None]
    replies: list[Reply] = attrs.Factory(list)
    refusal: Unsupported | None = None
    """The reason that a plugin gave for having no answer."""

    @contextlib.contextmanager
    def guarding(self, plugin: Plugin) -> Iterator[None]:
        """Turn an exception in the block into a warning about this plugin."""
        try:
            yield
        except Unsupported as refusal:
            self.refusal = refusal
        except BrokenPipeError:  # The reader of our output has left, which is no plugin's fault.
            raise
        except (Exception, SystemExit) as error:
            self.blame(plugin, f"failed in {self.hook}: {describe(error).removesuffix('.')}.")

    def accept(self, plugin: Plugin, result: Any) -> Any:
        """Note a plugin's result and return it. A result of the wrong class becomes None."""
        if result is None:
            return None
        if not isinstance(result, self.expected):
            kind = type(result).__name__
            self.blame(plugin, f"returned a {kind} from {self.hook}. See that hook's docs.")
            return None
        self.replies.append(Reply(plugin, result))
        return result

    def accept_from_wrapper(self, plugin: Plugin, returned: Any) -> Any:
        """Like `accept`, for what a wrapper returned. A new result counts as the wrapper's own."""
        results = [returned] if self.is_first_only else returned
        if not isinstance(results, list):
            raise TypeError("a wrapper must return the list of results: return (yield)")
        kept = []
        for result in results:
            is_known = any(result is reply.result for reply in self.replies)
            if is_known or self.accept(plugin, result) is not None:
                kept.append(result)
        if self.is_first_only:
            return kept[0] if kept else None
        return kept


current_call: ContextVar[Call] = ContextVar("current_call")
"""The call that pluggy is making in this thread. The guards take their arguments from it."""


def guard_function(plugin: Plugin, function: Any, offered: Sequence[str]) -> Callable[[], Any]:
    """Return the guard of an ordinary implementation. `offered` are the hook's arguments."""
    names = _wanted_arguments(function, offered)

    def guard() -> Any:
        call = current_call.get()
        with call.guarding(plugin):
            result = function(**{name: call.arguments[name] for name in names})
            return call.accept(plugin, result)
        return None

    return guard


def guard_wrapper(plugin: Plugin, function: Any, offered: Sequence[str]) -> Callable[[], Any]:
    """Return the guard of a wrapper. If the wrapper fails, the other results pass unchanged."""
    if not inspect.isgeneratorfunction(function):
        raise TurnkitError(f"{function.__name__} is marked as a wrapper, but has no yield")
    names = _wanted_arguments(function, offered)

    def guard() -> Generator[None, Any, Any]:
        call = current_call.get()
        paused = None
        with call.guarding(plugin):
            generator = function(**{name: call.arguments[name] for name in names})
            next(generator)  # Run the wrapper up to its `yield`.
            paused = generator
        if paused is None:
            return (yield)
        with contextlib.closing(paused):
            results = yield  # pluggy calls the other plugins here.
            with call.guarding(plugin):
                returned = _resume(paused, results)
                if returned or results:
                    return call.accept_from_wrapper(plugin, returned)
            return results

    return guard


def _wanted_arguments(function: Any, offered: Sequence[str]) -> list[str]:
    """Return the names of the hook's arguments that the function takes."""
    names = []
    for name, parameter in inspect.signature(function).parameters.items():
        is_positional = parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        if name in offered:
            names.append(name)
        elif is_positional and parameter.default is parameter.empty:
            has = ", ".join(offered) or "no arguments"
            raise TurnkitError(f"{function.__name__} asks for {name}, but that hook has {has}")
    return names


def _resume(wrapper: Generator[None, Any, Any], results: Any) -> Any:
    """Run the rest of a wrapper, and return what it returns."""
    try:
        wrapper.send(results)
    except StopIteration as end:
        return end.value
    raise RuntimeError("a wrapper must yield only once")
