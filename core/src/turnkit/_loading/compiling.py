"""The decorator `turnkit.compiled`. A plugin does the compiling; without one, it does nothing."""

import contextlib
import enum
import functools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import attrs

from turnkit._api.compiled_functions import CallTerms, CompiledFunction
from turnkit._base.errors import TurnkitError, Unsupported

if TYPE_CHECKING:
    from turnkit._loading.plugins import Plugins

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Mode(enum.Enum):
    """What a call of a decorated function does."""

    COMPILED = enum.auto()
    TIMED = enum.auto()
    """It uses code that is ready, but compiles nothing."""
    PLAIN = enum.auto()
    PREPARING = enum.auto()
    """It compiles, and then raises `Prepared` in place of running."""


class Prepared(BaseException):
    """Leaves a function that has been compiled. No adapter around it catches this."""


_mode = ContextVar("mode", default=Mode.COMPILED)
_host: ContextVar["tuple[Plugins, CallTerms] | None"] = ContextVar("host", default=None)
"""The plugins and the terms in a player's own process. Elsewhere, the installed plugins serve."""


def compiled(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a function whose first argument is a game run as machine code, with the same results.

    It is compiled together with the rules of that game, and with all that it calls. What can't be
    compiled runs in plain Python, and a warning says why.

    The new function has a method `prepare`. Given the arguments of a typical call, it compiles at
    once, so that no timed move has to wait for that.
    """
    if isinstance(function, MethodType):
        return MethodType(compiled(function.__func__), function.__self__)
    if not isinstance(function, FunctionType):
        raise TurnkitError(
            f"turnkit.compiled takes a function, and not a {type(function).__name__}. Write "
            "@turnkit.compiled on the line above its def, below any other decorator."
        )
    plain: Callable[Parameters, Result] = plain_function(function)
    offer = _Offer(plain)

    @functools.wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        mode = _mode.get()
        if mode is Mode.PREPARING:
            offer.prepare(*arguments, **keywords)
            raise Prepared
        runner = None if mode is Mode.PLAIN else offer.runner()
        if runner is None:
            return plain(*arguments, **keywords)
        result: Result = runner.call(arguments, keywords, offer.terms())
        return result

    vars(call)["prepare"] = offer.prepare
    return call


class _Offer:
    """Asks the plugins for one function, when it is first called."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._plugins: Plugins | None = None
        self._runner: CompiledFunction | None = None

    def runner(self) -> CompiledFunction | None:
        """Return what runs the function compiled, or None if no plugin offers that."""
        if self._plugins is None:
            from turnkit._loading.plugins import Plugins, session_of

            host = _host.get()
            self._plugins = host[0] if host else Plugins()
            hooks = session_of(self._plugins).hooks
            try:
                self._runner = hooks.call("turnkit_compile_function", function=self._function)
            except Unsupported as reason:
                self.terms().warn(f"{self._function.__name__} runs in plain Python. {reason}")
        return self._runner

    def terms(self) -> CallTerms:
        assert self._plugins
        host = _host.get()
        terms = host[1] if host else CallTerms(self._plugins.warn)
        return attrs.evolve(terms, may_compile=False) if _mode.get() is Mode.TIMED else terms

    def prepare(self, *arguments: Any, **keywords: Any) -> None:
        """Compile the function for calls like this one, without calling it."""
        # The compiler tries the rules out, and those may call a decorated function too.
        with in_mode(Mode.PLAIN):
            if runner := self.runner():
                runner.prepare(arguments, keywords, self.terms())


def plain_function(function: Any) -> Any:
    """Return the function inside `turnkit.compiled`, or else the given thing itself."""
    # Another decorator around it would have copied all its attributes, so those tell nothing.
    while type(function) is FunctionType and function.__globals__ is globals():
        if not hasattr(function, "__wrapped__"):
            break
        function = function.__wrapped__
    return function


def host_in(plugins: "Plugins", terms: CallTerms, mode: Mode) -> None:
    """From now on, run decorated functions with these plugins, on these terms and in this mode."""
    _host.set((plugins, terms))
    _mode.set(mode)


@contextlib.contextmanager
def in_mode(mode: Mode) -> Iterator[None]:
    """Run decorated functions in this mode, within the block. `Prepared` only ends the block."""
    token = _mode.set(mode)
    try:
        with contextlib.suppress(Prepared):
            yield
    finally:
        _mode.reset(token)
