"""The clocks, `print` and `logging`. Only a function under `turnkit.compiled` may use these.

What is printed or logged waits until the call has ended. Otherwise it would appear twice, if plain
Python had to do the call again.
"""

import logging
import time
from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives
from turnkit_fast.compiler.library.registry import implements, methods_for

CLOCKS = ("time", "monotonic", "perf_counter", "process_time")
CLOCKS_IN_NANOSECONDS = tuple(f"{name}_ns" for name in CLOCKS)
OUTPUTS: tuple[Any, ...] = (print, logging.debug, logging.info, logging.warning, logging.error)


def _clock(name: str, ask: Any) -> Any:
    """Return a function that reads the clock of that name."""
    return lambda: ask(time, name)


def _output(function: Any) -> Any:
    """Return a function that has this one called later."""
    return lambda *values, **named: _later(function, "__call__", values, primitives.keywords(named))


def _later(owner: Any, method: str, values: Any, named: Any) -> None:
    outside_primitives.call_later((owner, method, values, named))


for _name in CLOCKS:
    implements(getattr(time, _name))(_clock(_name, outside_primitives.ask_float))
for _name in CLOCKS_IN_NANOSECONDS:
    implements(getattr(time, _name))(_clock(_name, outside_primitives.ask_int))
for _function in OUTPUTS:
    implements(_function)(_output(_function))


@methods_for(logging.Logger)
class Logger:
    """A logger's usual methods."""

    def debug(self, *values: Any) -> None:
        _later(self, "debug", values, ())

    def info(self, *values: Any) -> None:
        _later(self, "info", values, ())

    def warning(self, *values: Any) -> None:
        _later(self, "warning", values, ())

    def error(self, *values: Any) -> None:
        _later(self, "error", values, ())
