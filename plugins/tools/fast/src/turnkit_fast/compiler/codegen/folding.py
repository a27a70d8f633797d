"""Constant folding: asks Python for a pure function's answers while compiling.

If the arguments are constants, so is the result. If they can have only a few values, Python is
asked about all of them, and the compiled code looks the answer up in a table.
"""

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from turnkit_fast.compiler.codegen import lookup_tables
from turnkit_fast.compiler.errors import ERROR, NO_MEMORY, Refusal
from turnkit_fast.compiler.frontend import set_slots
from turnkit_fast.compiler.ir.builder import Builder, Observed
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.type_operations import constants_in
from turnkit_fast.compiler.typesystem.types import BOOL, Const, Type

MAX_CONSTANT = 1_000_000
"""The most bits or items that an operator may give while compiling."""
MAX_FACTORIAL = 1000
_CALLS_PER_UNIT_OF_WORK = 2
_EXAMPLES = {type(each): each for each in (None, True, 1, 1.0, "a", (1, 1), [1, 1])}


class _Answers(NamedTuple):
    """What Python gave for each combination of arguments."""

    results: list[Any]
    """The results of the calls that returned."""
    errors: list[type[Exception] | None]
    """For every call, the class of the exception that it raised, or None."""


def folded(
    b: Builder, function: Callable[..., Any], values: Sequence[Value], *, only_reads: bool = False
) -> Value | None:
    """Return the result as a constant if all the arguments are constants, or else None."""
    if all(value.is_const for value in values):
        return tabulated(b, function, values, only_reads=only_reads)
    return None


def tabulated(
    b: Builder, function: Callable[..., Any], values: Sequence[Value], *, only_reads: bool = False
) -> Value | None:
    """Return the result from a table of all possible results, or None if there can be no table.

    A list that Python makes anew on each call can't come from a table. `only_reads` says that the
    function only picks out what is already there, so that its results may be lists too.
    """
    answers = _ask_python(b, function, values)
    if answers is None or not (only_reads or all(map(_is_immutable, answers.results))):
        return None
    if function is not getattr and _may_show_salted_order(values, answers.results):
        b.program.is_for_one_process = True
    return _emit_lookup(b, values, answers)


def _ask_python(
    b: Builder, function: Callable[..., Any], values: Sequence[Value]
) -> _Answers | None:
    """Call the function on every combination of arguments, unless that would take too long."""
    count = math.prod(lookup_tables.domain_size(value.type) for value in values)
    if count > lookup_tables.MAX_TABLE:
        return None
    b.spend(int(count) // _CALLS_PER_UNIT_OF_WORK)
    answers = _Answers([], [])
    for arguments in itertools.product(*[lookup_tables.domain(b, value.type) for value in values]):
        if _is_huge(function, arguments):
            b.fail(NO_MEMORY)
        if _is_slow(function, arguments):
            return None
        try:
            answers.results.append(function(*arguments))
            answers.errors.append(None)
        except Exception as error:
            answers.errors.append(type(error))
    return answers


def _emit_lookup(b: Builder, values: Sequence[Value], answers: _Answers) -> Value | None:
    """Emit the code that picks the answer for these values. Returns None if it has no type."""
    results, errors = answers
    raised = {error for error in errors if error}
    failure = Observed(raised.pop()) if len(raised) == 1 else ERROR
    if not results:
        b.fail(failure)
    if len(errors) == 1:
        return const(results[0])

    kind: Type = Const(results[0])
    if not all(Const(result) == kind for result in results):
        try:
            kind = b.types.constants.of(results)
        except Refusal:
            return None
    index = lookup_tables.index_of(b, values)
    if len(results) < len(errors):
        succeeds = [error is None for error in errors]
        b.guard(lookup_tables.look_up(b, index, succeeds, BOOL).register, failure)
        # The table needs some entry for the calls that raised, though it is never read.
        remaining = iter(results)
        results = [next(remaining) if has_result else results[0] for has_result in succeeds]
    if isinstance(kind, Const):
        return Value(kind)
    return lookup_tables.look_up(b, index, results, kind)


def fail_for_classes(b: Builder, function: Callable[..., Any], *classes: type) -> NoReturn:
    """Emit a `TypeError`, since the compiler can't apply `function` to values of these classes.

    The author may catch that error only if Python raises one too, for examples of the classes.
    """
    if all(cls in _EXAMPLES for cls in classes) and not b.code.is_ours:
        try:
            function(*[_EXAMPLES[cls] for cls in classes])
        except TypeError:
            b.fail(Observed(TypeError))
    b.fail(TypeError)


def _may_show_salted_order(values: Sequence[Value], results: list[Any]) -> bool:
    """May the results show the order of a set of strings, which differs between processes?"""
    if not any(map(_can_show_an_order, results)):
        return False
    given = [constant for value in values for constant in constants_in(value.type)]
    given_sets = [members for constant in given for members in set_slots.sets_in(constant)]
    return not all(map(set_slots.has_fixed_order, given_sets))


def _can_show_an_order(result: Any) -> bool:
    """Is it a text, or does it hold a set that would pass for the same in every process?"""
    if isinstance(result, str):
        return True
    held = set_slots.sets_in(result)
    return any(len(members) > 1 and set_slots.has_fixed_order(members) for members in held)


def _is_immutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_immutable, value))
    return not isinstance(value, Iterator) and type(value).__hash__ is not None


def _is_huge(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """Is the result vast, like `9 ** 9 ** 9`? That mustn't hang the compiler if it is never run."""
    if len(arguments) != 2:
        return False
    left, right = arguments
    if isinstance(left, int) and isinstance(right, int):
        if function is operator.lshift:
            return right > MAX_CONSTANT
        if function in (operator.pow, pow):
            return (left.bit_length() - 1) * right > MAX_CONSTANT
    elif function is operator.mul:
        for items, times in ((left, right), (right, left)):
            if isinstance(items, tuple | list | str | bytes) and isinstance(times, int):
                return len(items) * times > MAX_CONSTANT
    return False


def _is_slow(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """Would the call take long, like `sum(range(10**12))`? Only compiled code can stop midway."""
    if function in (math.factorial, math.comb, math.perm):
        return any(isinstance(each, int) and each > MAX_FACTORIAL for each in arguments)
    if function is len or function is getattr:
        return False
    # `len` of a vast range raises an error, but a slice of it works.
    return any(isinstance(each, range) and each[MAX_CONSTANT:] for each in arguments)
