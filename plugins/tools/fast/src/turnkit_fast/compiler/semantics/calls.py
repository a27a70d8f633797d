"""Decides what a call means: a function with source, a class, or one of Python's own functions."""

import functools
import inspect
import operator
from collections.abc import Callable
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

from turnkit_fast.compiler.cache_analysis.cache_keys import CACHED
from turnkit_fast.compiler.codegen import (
    flow,
    folding,
    integers,
    memory,
    methods,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import classes, functions, inlining, memoization, structs
from turnkit_fast.compiler.typesystem.types import Method, Record, Signature, Symbol

Keywords = dict[str, Value]
_MAX_SPREAD = 12


Intrinsic = Callable[..., Value | None]
"""Writes a call's code itself. Returns None for arguments that it leaves to the library."""
_INTRINSICS: dict[Any, tuple[Intrinsic, bool]] = {}


def intrinsic(*functions: Any, by_class: bool = False) -> Callable[[Intrinsic], Intrinsic]:
    """With `by_class`, it is called for each class that its arguments may have."""

    def register(emit: Intrinsic) -> Intrinsic:
        _INTRINSICS.update(dict.fromkeys(functions, (emit, by_class)))
        return emit

    return register


def call(
    b: Builder, callee: Value, arguments: list[Value], keywords: Keywords | None = None
) -> Value:
    named, kind = keywords or {}, callee.type
    if callee.is_const:
        return _call_constant(b, callee.constant, arguments, named)
    if isinstance(kind, Symbol):
        return symbols.by_constant(b, callee, lambda one: call(b, one, arguments, named))
    if symbols.is_mixed(callee):
        return flow.by_variant(b, callee, lambda one: call(b, one, arguments, named))
    if isinstance(kind, Record) and kind.cls is Method:
        function, receiver = memory.fields(b, callee)
        return call(b, function, [receiver, *arguments], named)
    if isinstance(kind, Signature):
        return structs.call(b, callee, arguments)
    if (method := methods.special(b, callee, "__call__")) is None:
        b.fail(TypeError)
    return call(b, method, arguments, named)


def _call_constant(b: Builder, callee: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if isinstance(callee, methods.BuiltinMethod):
        return _call_method(b, callee.name, arguments, keywords)
    if isinstance(callee, FunctionType | BuiltinMethodType | type) or _is_slot(callee):
        result = None if keywords else _precomputed(b, callee, arguments)
        result = result or _call_intrinsic(b, callee, arguments, keywords)
        if result:
            return result
        callee = registry.FUNCTIONS.get(callee, callee)
    if isinstance(callee, Closure) or record_classes.is_written(callee):
        return functions.call(b, callee, arguments, keywords)
    if isinstance(callee, CACHED):
        return memoization.call(b, callee, arguments, keywords)
    if isinstance(callee, type):
        return classes.construct(b, callee, arguments, keywords)
    if isinstance(callee, MethodType) and record_classes.is_written(callee.__func__):
        return call(b, const(callee.__func__), [const(callee.__self__), *arguments], keywords)
    if isinstance(callee, functools.partial):
        named = {name: const(value) for name, value in callee.keywords.items()} | keywords
        return call(b, const(callee.func), [*map(const, callee.args), *arguments], named)
    if isinstance(callee, operator.itemgetter | operator.attrgetter):
        keys = callee.__reduce__()[1]
        return call(b, call(b, const(type(callee)), list(map(const, keys))), arguments)
    if _is_slot(callee) and arguments:  # as in map(str.upper, words)
        return _call_method(b, callee.__name__, arguments, keywords)
    receiver = getattr(callee, "__self__", None)
    if isinstance(callee, BuiltinMethodType) and not isinstance(receiver, ModuleType | type | None):
        if registry.methods_of(type(receiver)):
            return _call_method(b, callee.__name__, [const(receiver), *arguments], keywords)
    elif method := record_classes.written(type(callee), "__call__"):
        return call(b, const(method), [const(callee), *arguments], keywords)
    if not callable(callee):
        b.fail(TypeError)
    raise classes.unsupported(b, callee)


def _call_intrinsic(
    b: Builder, function: Any, arguments: list[Value], keywords: Keywords
) -> Value | None:
    if function not in _INTRINSICS:
        return None
    emit, by_class = _INTRINSICS[function]
    if not takes(emit, 1 + len(arguments), *keywords):
        return None
    if by_class and any(map(symbols.is_mixed, arguments)):
        again = const(function)
        return symbols.by_classes(b, arguments, lambda *each: call(b, again, [*each], keywords))
    return emit(b, *arguments, **keywords)


@functools.cache
def takes(function: Callable[..., Any], count: int, *keywords: str) -> bool:
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def _is_slot(callee: Any) -> bool:
    return hasattr(type(callee), "__objclass__")


def _precomputed(b: Builder, function: Any, arguments: list[Value]) -> Value | None:
    if function not in registry.PURE or any(map(_is_unordered, arguments)):
        return None
    is_worth_a_table = function in registry.TABULATED or any(
        isinstance(argument.type, Symbol) for argument in arguments
    )
    return (folding.tabulated if is_worth_a_table else folding.folded)(b, function, arguments)


def _is_unordered(value: Value) -> bool:
    return value.is_const and isinstance(value.constant, set | frozenset)


def _call_method(b: Builder, name: str, arguments: list[Value], keywords: Keywords) -> Value:
    """A method of one of Python's own classes."""
    receiver, others = arguments[0], arguments[1:]
    if symbols.is_mixed(receiver):
        return symbols.by_class(
            b, receiver, lambda r: _call_method(b, name, [r, *others], keywords)
        )
    cls = symbols.class_of(receiver)
    if receiver.is_const and name in registry.MUTATORS and cls.__hash__ is None:
        raise b.refusal(SIDE_EFFECT)
    is_pure = issubclass(cls, str | int | float | tuple) or name in registry.READERS
    is_known = receiver.is_const or isinstance(receiver.type, Symbol)
    if is_pure and is_known and not keywords and not any(map(_is_unordered, others)):

        def ask(owner: Any, *rest: Any) -> Any:
            return getattr(owner, name)(*rest)

        picks = name == "get" and all(other.is_const for other in others[1:])
        if result := folding.tabulated(b, ask, arguments, picks=picks):
            return result
    receiver = symbols.demoted(b, receiver)
    cls = symbols.class_of(receiver)
    if method := registry.method(cls, name):
        return call(b, const(method), [receiver, *others], keywords)
    if not hasattr(cls, name):
        b.fail(AttributeError)
    raise b.refusal(f"{cls.__name__}.{name}() can't be compiled")


def call_spread(b: Builder, callee: Value, items: Value, keywords: Keywords) -> Value:
    """`callee(*items)`, for a tuple whose length may be known only at run time."""
    if sequences.is_short_tuple(items):
        return call(b, callee, memory.fields(b, items), keywords)
    count = integers.as_int(b, sequences.length(b, items))

    def spread(number: int) -> Callable[[], Value]:
        return lambda: call(b, callee, sequences.unpack(b, items, number, too_many), keywords)

    too_many = b.guard_failure(f"a call with more than {_MAX_SPREAD} arguments can't be compiled")
    function, first = _resolved(b, callee)
    if function and count.type.high > 3:
        code, _, defaults = inlining.describe(b, function)
        names = inlining.positional(code)
        rest = code.arguments.vararg
        if rest and len(names) == len(first) and keywords.keys() <= defaults.keys():
            bound = defaults | keywords | dict(zip(names, first, strict=True)) | {rest.arg: items}
            if len(bound) == len(code.parameters):
                return functions.enter(b, (code, None), bound)
    numbers = range(count.type.low, max(count.type.low, min(count.type.high, _MAX_SPREAD)) + 1)
    arms = [
        (lambda n=number: integers.compare(b, "eq", count, const(n)), spread(number))
        for number in numbers[:-1]
    ]
    return flow.cases(b, list(arms), spread(numbers[-1]))


def function_of(b: Builder, callee: Value) -> Any:
    """The constant that a callee is or, for a bound method, calls. None if that isn't known."""
    if isinstance(callee.type, Record) and callee.type.cls is Method:
        callee = memory.fields(b, callee)[0]
    if not callee.is_const:
        return None
    function = callee.constant
    return function.__func__ if isinstance(function, MethodType) else function


def _resolved(b: Builder, callee: Value) -> tuple[Any, list[Value]]:
    """The function with source that a callee surely is, if any, and its bound argument."""
    first = []
    if isinstance(callee.type, Record) and callee.type.cls is Method:
        callee, *first = memory.fields(b, callee)
    if not callee.is_const or type(callee.constant).__hash__ is None:
        return None, []
    function = registry.FUNCTIONS.get(callee.constant, callee.constant)
    if isinstance(function, methods.BuiltinMethod):
        function = registry.method(symbols.class_of(first[0]), function.name)
    is_plain = record_classes.is_written(function) and function not in _INTRINSICS
    return function if is_plain else None, first
