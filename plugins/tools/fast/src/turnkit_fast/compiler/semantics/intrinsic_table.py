"""The table of intrinsics: functions for whose calls the compiler emits the code by itself.

The package `intrinsics` fills the table, and `calls` consults it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from turnkit_fast.compiler.codegen import dispatch
from turnkit_fast.compiler.codegen.value_classes import is_mixed
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.semantics import binding

Intrinsic = Callable[..., Value | None]
"""Takes the builder and a call's arguments, emits the call's code, and returns its result.

It returns None for arguments that it leaves to the library.
"""


class _Registration(NamedTuple):
    emit: Intrinsic
    by_class: bool


_TABLE: dict[Any, _Registration] = {}


def intrinsic(*functions: Any, by_class: bool = False) -> Callable[[Intrinsic], Intrinsic]:
    """Return a decorator that registers an intrinsic for these Python functions.

    With `by_class`, the intrinsic is called once for each class that its arguments may have.
    """

    def register(emit: Intrinsic) -> Intrinsic:
        for function in functions:
            _TABLE[function] = _Registration(emit, by_class)
        return emit

    return register


def has_intrinsic(function: Any) -> bool:
    """Is an intrinsic registered for this function?"""
    return function in _TABLE


def try_call(
    b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value | None:
    """Emit the call by the function's intrinsic. Returns None if none takes these arguments."""
    if function not in _TABLE:
        return None
    emit, by_class = _TABLE[function]
    if not binding.accepts(emit, 1 + len(arguments), *keywords):
        return None
    if by_class and any(map(is_mixed, arguments)):
        callee = const(function)
        return dispatch.by_classes(b, arguments, lambda *each: b.call(callee, list(each), keywords))
    return emit(b, *arguments, **keywords)
