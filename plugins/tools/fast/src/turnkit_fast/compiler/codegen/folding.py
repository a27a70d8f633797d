"""Asks Python for the answers in advance, where a pure function's arguments have few values."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from turnkit_fast.compiler.codegen import constants, integers, memory
from turnkit_fast.compiler.errors import ERROR, NO_MEMORY, Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.set_slots import has_fixed_order, sets_in
from turnkit_fast.compiler.ir.builder import Builder, Observed
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.inference import Transient
from turnkit_fast.compiler.typesystem.types import BOOL, Const, Int, Record, Symbol, Type

MAX_TABLE = 600
MAX_CONSTANT = 1_000_000
"""The most bits or items that an operator may give while compiling."""
MAX_FACTORIAL = 1000
_EXAMPLES = {type(each): each for each in (None, True, 1, 1.0, "a", (1, 1), [1, 1])}


def folded(
    b: Builder, function: Callable[..., Any], values: Sequence[Value], *, picks: bool = False
) -> Value | None:
    """The result, if all arguments are constants."""
    if all(value.is_const for value in values):
        return tabulated(b, function, values, picks=picks)
    return None


def tabulated(
    b: Builder, function: Callable[..., Any], values: Sequence[Value], *, picks: bool = False
) -> Value | None:
    """The result from a table of all results, or None if there are too many.

    A list that Python makes anew on each call can't come from a table. `picks` says that the
    function only picks out what is already there.
    """
    count = math.prod(_count(value.type) for value in values)
    if count > MAX_TABLE:
        return None
    b.spend(int(count) // 2)
    results: list[Any] = []
    errors: list[type[Exception] | None] = []
    for arguments in itertools.product(*(_domain(b, value.type) for value in values)):
        if _is_huge(function, arguments):
            b.fail(NO_MEMORY)
        if _is_slow(function, arguments):
            return None
        try:
            results.append(function(*arguments))
            errors.append(None)
        except Exception as error:
            errors.append(type(error))
    if not (picks or all(map(_is_immutable, results))):
        return None
    if function is not getattr and _shows_salted_order(values, results):
        b.program.is_for_one_process = True
    raised = set(filter(None, errors))
    failure = Observed(raised.pop()) if len(raised) == 1 else ERROR
    if not results:
        b.fail(failure)
    if len(errors) == 1:
        return const(results[0])
    if all(Const(result) == Const(results[0]) for result in results):
        kind: Type = Const(results[0])
    else:
        try:
            kind = b.types.constants.of(results)
        except Refusal:
            return None
    index = _index(b, values)
    if len(results) < len(errors):
        b.guard(look_up(b, index, [not error for error in errors], BOOL).register, failure)
        given = iter(results)
        results = [results[0] if error else next(given) for error in errors]
    return Value(kind) if isinstance(kind, Const) else look_up(b, index, results, kind)


def fail_for_class(b: Builder, function: Callable[..., Any], *classes: type) -> NoReturn:
    """The compiler has no way to apply `function` to values of these classes.

    That is a `TypeError` which the author may catch only if Python raises one for examples.
    """
    if all(cls in _EXAMPLES for cls in classes) and not b.activation.frame.code.is_ours:
        try:
            function(*(_EXAMPLES[cls] for cls in classes))
        except TypeError:
            b.fail(Observed(TypeError))
    b.fail(TypeError)


def _shows_salted_order(values: Sequence[Value], results: list[Any]) -> bool:
    """May the results show the order of a set of strings, which differs between processes?"""
    given = [each for value in values for each in memory.constants_in(value.type)]
    salted = (not has_fixed_order(members) for each in given for members in sets_in(each))
    may_show = any(
        isinstance(result, str) or any(len(s) > 1 and has_fixed_order(s) for s in sets_in(result))
        for result in results
    )
    return may_show and any(salted)


def look_up(b: Builder, index: str, values: list[Any], kind: Type) -> Value:
    if index == "0":
        return b.convert(const(values[0]), kind)
    address = b.offset(constants.table(b, values, kind), index, b.layout.size(kind))
    return memory.load(b, kind, address)


def _count(kind: Type) -> float:
    if isinstance(kind, Const):
        return math.inf if isinstance(kind.value, Transient | Iterator) else 1
    if isinstance(kind, Int):
        return min(kind.high - kind.low + 1, MAX_TABLE + 1)
    if isinstance(kind, Symbol):
        return sum(map(_count, kind.choices))
    if (
        isinstance(kind, Record)
        and record_classes.is_record(kind.cls)
        and kind.cls is not range
        and not record_classes.is_number(kind.cls)
        and not record_classes.is_ours(
            kind.cls
        )  # Python would answer for our stand-in, not its own class.
    ):
        return math.prod(map(_count, kind.items))
    return 2 if kind is BOOL else math.inf


def _domain(b: Builder, kind: Type) -> Sequence[Any]:
    if isinstance(kind, Const):
        return [kind.value]
    if isinstance(kind, Int):
        return range(kind.low, kind.high + 1)
    if isinstance(kind, Symbol):
        return [choice.value for choice in b.layout.choices(kind)]
    if isinstance(kind, Record):
        rows = itertools.product(*(_domain(b, item) for item in kind.items))
        return [record_classes.assemble(kind.cls, kind.names, list(row)) for row in rows]
    return [False, True]


def _index(b: Builder, values: Sequence[Value]) -> str:
    """Where these values come in the product of their domains."""
    index = "0"
    for value in values:
        kind = value.type
        if _count(kind) == 1:
            continue
        if isinstance(kind, Record):
            place = _index(b, memory.fields(b, value))
        elif isinstance(kind, Symbol):
            place = rank(b, value)
        else:
            number = integers.as_int(b, value)
            place = integers.arithmetic(b, "sub", number, const(number.type.low)).register
        if index != "0":
            place = b.emit(f"add i64 {place}, {b.emit(f'mul i64 {index}, {_count(kind)}')}")
        index = place
    return index


def rank(b: Builder, symbol: Value) -> str:
    """Where a symbol comes among its type's choices."""
    numbers = [b.layout.number(choice) for choice in b.layout.choices(symbol.type)]
    if len(numbers) == 1:
        return "0"
    offset = b.emit(f"sub i64 {symbol.register}, {numbers[0]}")
    if numbers[-1] - numbers[0] < len(numbers):
        return offset
    ranks = [0] * (numbers[-1] - numbers[0] + 1)
    for place, number in enumerate(numbers):
        ranks[number - numbers[0]] = place
    return look_up(b, offset, ranks, Int(0, len(numbers) - 1)).register


def _is_immutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_immutable, value))
    return not isinstance(value, Iterator) and type(value).__hash__ is not None


def _is_huge(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """As `9 ** 9 ** 9` is, which must not hang the compiler if the rules never get to it."""
    if len(arguments) != 2:
        return False
    numbers = [each for each in arguments if isinstance(each, int)]
    if function is operator.mul and len(numbers) == 1:
        items = arguments[0] if isinstance(arguments[1], int) else arguments[1]
        return numbers[0] * _size(items) > MAX_CONSTANT
    if function is operator.lshift and len(numbers) == 2:
        return numbers[1] > MAX_CONSTANT
    if function in (operator.pow, pow) and len(numbers) == 2:
        return (_size(numbers[0]) - 1) * numbers[1] > MAX_CONSTANT
    return False


def _size(value: Any) -> int:
    """How many bits or items it has."""
    if isinstance(value, int):
        return value.bit_length()
    return len(value) if isinstance(value, tuple | list | str) else 0


def _is_slow(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """As `sum(range(10**12))` is. Compiled code can stop in the middle, and Python's can't."""
    if function in (math.factorial, math.comb, math.perm):
        return any(isinstance(each, int) and each > MAX_FACTORIAL for each in arguments)
    is_long = any(isinstance(each, range) and each[MAX_CONSTANT:] for each in arguments)
    return is_long and function is not len and function is not getattr
