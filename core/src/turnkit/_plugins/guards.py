"""Stands between pluggy and a plugin's functions, so that a broken one breaks nothing else."""

import contextlib
import inspect
from collections.abc import Callable, Generator, Iterator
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
    gives_way: bool = False


@attrs.define
class Call:
    """One call of a hook. pluggy returns bare results, so who gave which is noted here."""

    hook: str
    arguments: dict[str, Any]
    expected: Any
    is_first_only: bool
    blame: Callable[[Plugin, str], None]
    replies: list[Reply] = attrs.Factory(list)
    refusal: Unsupported | None = None

    @contextlib.contextmanager
    def guarding(self, plugin: Plugin) -> Iterator[None]:
        try:
            yield
        except Unsupported as refusal:
            self.refusal = refusal
        except BrokenPipeError:
            raise
        except (Exception, SystemExit) as error:
            self.blame(plugin, f"failed in {self.hook}: {describe(error).removesuffix('.')}.")

    def accept(self, plugin: Plugin, result: Any, *, gives_way: bool = False) -> Any:
        if result is not None and not isinstance(result, self.expected):
            kind = type(result).__name__
            self.blame(plugin, f"returned a {kind} from {self.hook}. See that hook's docs.")
            return None
        if result is not None:
            self.replies.append(Reply(plugin, result, gives_way))
        return result

    def accept_wrapped(self, plugin: Plugin, result: Any) -> Any:
        """Whatever a wrapper passes on that nobody has given yet is the wrapper's own."""
        items = [result] if self.is_first_only else result
        if not isinstance(items, list):
            raise TypeError("a wrapper must return the list of results: return (yield)")
        known = [reply.result for reply in self.replies]
        kept = [
            i for i in items if any(i is k for k in known) or self.accept(plugin, i) is not None
        ]
        return next(iter(kept), None) if self.is_first_only else kept


current_call: ContextVar[Call] = ContextVar("current_call")


def guarded(plugin: Plugin, function: Any, marks: Any, offered: tuple[str, ...]) -> Any:
    """A stand-in for `function` that never raises. `offered` are the hook's arguments."""
    names = [
        name
        for name, p in inspect.signature(function).parameters.items()
        if name in offered or (p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD)
    ]

    if extra := [name for name in names if name not in offered]:
        has = ", ".join(offered) or "no arguments"
        raise TurnkitError(f"{function.__name__} asks for {extra[0]}, but that hook has {has}")
    is_wrapper = marks["wrapper"] or marks["hookwrapper"]
    if is_wrapper and not inspect.isgeneratorfunction(function):
        raise TurnkitError(f"{function.__name__} is marked as a wrapper, but has no yield")

    def plain() -> Any:
        call = current_call.get()
        with call.guarding(plugin):
            result = function(**{name: call.arguments[name] for name in names})
            return call.accept(plugin, result, gives_way=marks["trylast"])
        return None

    def wrapper() -> Generator[None, Any, Any]:
        call, steps = current_call.get(), None
        with call.guarding(plugin):
            begun = function(**{name: call.arguments[name] for name in names})
            next(begun)
            steps = begun
        if steps is None:
            return (yield)
        with contextlib.closing(steps):
            inner = yield
            if not marks["wrapper"]:  # The older kind changes pluggy's `Result` in place.
                with call.guarding(plugin):
                    _finish(steps, inner)
                    inner.force_result(call.accept_wrapped(plugin, inner.get_result()))
                return None
            with call.guarding(plugin):
                result = _finish(steps, inner)
                return call.accept_wrapped(plugin, result) if result or inner else inner
            return inner

    return wrapper if is_wrapper else plain


def _finish(steps: Generator[None, Any, Any], inner: Any) -> Any:
    try:
        steps.send(inner)
    except StopIteration as end:
        return end.value
    raise RuntimeError("a wrapper must yield only once")
