"""Decides what a call means: a function with source, a class, or one of Python's own functions.

For one of Python's own functions, three ways are tried in this order:

1. Constant folding, if the function is pure and its arguments have few values.
2. An intrinsic, which emits instructions directly.
3. The library's version, which is Python source and is compiled like the author's.
"""

import functools
import operator
from collections.abc import Hashable
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

from turnkit.toolkit import plain_function
from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.codegen import dispatch, folding, methods, records, symbols
from turnkit_fast.compiler.codegen.value_classes import class_of, is_mixed
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import (
    classes,
    functions,
    intrinsic_table,
    memoization,
    pure_calls,
    rule_calls,
    structs,
)
from turnkit_fast.compiler.typesystem.types import Const, Method, Signature, Symbol, Union


def call(b: Builder, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Emit a call of any value, and return its result."""
    kind = callee.type
    if isinstance(kind, Const):
        return _call_constant(b, kind.value, arguments, keywords)
    if isinstance(kind, Symbol):
        return dispatch.by_constant(b, callee, lambda one: call(b, one, arguments, keywords))
    if isinstance(kind, Union):
        return dispatch.by_variant(b, callee, lambda one: call(b, one, arguments, keywords))
    if records.is_record_of(callee, Method):
        function, receiver = records.fields(b, callee)
        return call(b, function, [receiver, *arguments], keywords)
    if isinstance(kind, Signature):
        return structs.call_routine(b, callee, arguments)
    method = methods.special(callee, "__call__")
    if method is None:
        b.fail(TypeError)
    return call(b, method, arguments, keywords)


def _call_constant(
    b: Builder, callee: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit a call of a Python object that is known while compiling."""
    callee = plain_function(callee)
    if record_classes.is_numpys(callee) and callable(callee) and isinstance(callee, Hashable):
        if callee not in registry.FUNCTIONS:
            return _call_unknown(b, callee, arguments, keywords)
        callee = registry.FUNCTIONS[callee]
    if isinstance(callee, methods.BuiltinMethod):
        return _call_builtin_method(b, callee.name, arguments, keywords)
    if isinstance(callee, FunctionType | BuiltinMethodType | type) or _is_unbound_builtin(callee):
        if not keywords:
            if result := _try_folding(b, callee, arguments):
                return result
        if result := intrinsic_table.try_call(b, callee, arguments, keywords):
            return result
        callee = registry.FUNCTIONS.get(callee, callee)
    if isinstance(callee, Closure) or record_classes.is_written(callee):
        emit_call = functools.partial(functions.call, b, callee, arguments, keywords)
        return rule_calls.call(b, callee, arguments, emit_call)
    if isinstance(callee, cache_keys.CACHED):
        return memoization.call(b, callee, arguments, keywords)
    if isinstance(callee, type):
        if known := pure_calls.try_call(b, callee, arguments, keywords):
            return known
        return classes.construct(b, callee, arguments, keywords)
    return _call_wrapper(b, callee, arguments, keywords)


def _call_wrapper(
    b: Builder, callee: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit a call of a constant that passes the call on, such as a bound method or a `partial`."""
    if isinstance(callee, MethodType) and record_classes.is_written(callee.__func__):
        return call(b, const(callee.__func__), [const(callee.__self__), *arguments], keywords)
    if isinstance(callee, functools.partial):
        fixed = {name: const(value) for name, value in callee.keywords.items()}
        return call(b, const(callee.func), [*map(const, callee.args), *arguments], fixed | keywords)
    if isinstance(callee, operator.itemgetter | operator.attrgetter):
        keys = callee.__reduce__()[1]  # The arguments that it was made with.
        library_getter = call(b, const(type(callee)), [const(key) for key in keys], {})
        return call(b, library_getter, arguments, {})
    if _is_unbound_builtin(callee) and arguments:  # As in `map(str.upper, words)`.
        return _call_builtin_method(b, callee.__name__, arguments, keywords)
    receiver = getattr(callee, "__self__", None)
    is_method = isinstance(callee, BuiltinMethodType | MethodType)
    if is_method and not isinstance(receiver, ModuleType | type | None):
        if registry.methods_of(type(receiver)):
            return _call_builtin_method(b, callee.__name__, [const(receiver), *arguments], keywords)
    elif method := record_classes.written(type(callee), "__call__"):
        return call(b, const(method), [const(callee), *arguments], keywords)
    if not callable(callee):
        b.fail(TypeError)
    return _call_unknown(b, callee, arguments, keywords)


def _call_unknown(
    b: Builder, callee: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit a call of a function that the library lacks, if Python can make it while compiling."""
    result = pure_calls.try_call(b, callee, arguments, keywords)
    if result is None:
        raise classes.unsupported(b, callee)
    return result


def _is_unbound_builtin(callee: Any) -> bool:
    """Is this a method that was taken from one of Python's own classes, like `str.upper`?"""
    return hasattr(type(callee), "__objclass__")


def _try_folding(b: Builder, function: Any, arguments: list[Value]) -> Value | None:
    """Return Python's own answer for a pure function, or None if it can't be had."""
    if function not in registry.PURE or any(map(_is_constant_set, arguments)):
        return None
    has_symbol = any(isinstance(argument.type, Symbol) for argument in arguments)
    if has_symbol or function in registry.TABULATED:
        return folding.tabulated(b, function, arguments)
    return folding.folded(b, function, arguments)


def _is_constant_set(value: Value) -> bool:
    """Is it a constant set? An answer could show its order, which the library must track."""
    return value.is_const and isinstance(value.constant, set | frozenset)


def _call_builtin_method(
    b: Builder, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit a call of a method of one of Python's own classes. The receiver comes first."""
    receiver, others = arguments[0], arguments[1:]
    if is_mixed(receiver):
        return dispatch.by_class(
            b, receiver, lambda one: _call_builtin_method(b, name, [one, *others], keywords)
        )
    if receiver.is_const and name in registry.MUTATORS and class_of(receiver).__hash__ is None:
        raise b.refusal(SIDE_EFFECT)
    if not keywords:
        if result := _try_folding_method(b, name, receiver, others):
            return result
    receiver = symbols.unwrap_enum(b, receiver)
    cls = class_of(receiver)
    if method := registry.method(cls, name):
        return call(b, const(method), [receiver, *others], keywords)
    if not hasattr(cls, name):
        b.fail(AttributeError)
    raise b.refusal(f"{cls.__name__}.{name}() can't be compiled")


def _try_folding_method(
    b: Builder, name: str, receiver: Value, arguments: list[Value]
) -> Value | None:
    """Return Python's own answer for a method that changes nothing, or None."""
    is_pure = (
        issubclass(class_of(receiver), str | bytes | int | float | tuple)
        or name in registry.READERS
    )
    if not (is_pure and receiver.is_const_or_symbol) or any(map(_is_constant_set, arguments)):
        return None

    def ask(owner: Any, *rest: Any) -> Any:
        return getattr(owner, name)(*rest)

    only_reads = name == "get" and all(default.is_const for default in arguments[1:])
    return folding.tabulated(b, ask, [receiver, *arguments], only_reads=only_reads)


def function_of(b: Builder, callee: Value) -> Any:
    """Return the function that a callee is or, as a bound method, calls. None if it is unknown."""
    if records.is_record_of(callee, Method):
        callee, _ = records.fields(b, callee)
    if not callee.is_const:
        return None
    function = callee.constant
    return function.__func__ if isinstance(function, MethodType) else function
