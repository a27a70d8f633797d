"""Reads a function's bytecode, for what its syntax tree doesn't show."""

import dis
import functools
import itertools
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from turnkit_fast.compiler.errors import NoSource

Span = tuple[int | None, ...]
"""A place in the source: its first line, last line, first column and last column."""


class SetLiteral(NamedTuple):
    """The constant that CPython made of a display such as `{1, 2, 3}`. It decides the order."""

    members: frozenset[Any]
    is_copied: bool
    """Is a new set made from it? A `for` loop or an `in` uses the frozenset itself."""


@functools.lru_cache(maxsize=100)
def set_literals(outermost: CodeType) -> dict[Span, SetLiteral]:
    """Return each constant frozenset in the function's bytecode, by its place in the source."""
    found = {}
    for code in nested_code(outermost):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for step, following in itertools.pairwise(steps):
            if isinstance(step.argval, frozenset):
                if step.positions is None or step.positions.col_offset is None:
                    raise NoSource(f"the bytecode of {outermost.co_qualname} has no columns")
                is_copied = following.opname == "SET_UPDATE"
                found[tuple(step.positions)] = SetLiteral(step.argval, is_copied)
    return found


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """Yield a code object, and those of all the functions that are nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def names_used(code: CodeType) -> set[str]:
    """Return the globals and attributes that the code, or a function nested in it, refers to."""
    return {name for inner in nested_code(code) for name in inner.co_names}


def names_assigned(code: CodeType) -> set[str]:
    """Return the globals and the enclosing functions' variables that the code assigns to."""
    return {
        step.argval
        for inner in nested_code(code)
        for step in dis.get_instructions(inner)
        if step.opname == "STORE_GLOBAL"
        or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
    }


def attributes_assigned(code: CodeType) -> set[str]:
    """Return the names of the attributes that the code assigns to, of whatever object."""
    steps = [step for inner in nested_code(code) for step in dis.get_instructions(inner)]
    return {step.argval for step in steps if step.opname == "STORE_ATTR"}


def is_same_function(loaded: CodeType, found: CodeType) -> bool:
    """Is the running code what the source gives, apart from what a module's loader has added?"""
    if (loaded.co_name, loaded.co_firstlineno) != (found.co_name, found.co_firstlineno):
        return False
    if loaded == found:
        return True
    # Loaders, such as pytest's and the engine's own, add calls under names that no author uses.
    added = names_used(loaded) - names_used(found)
    removed = names_used(found) - names_used(loaded)
    is_instrumented = any(name.startswith(("@", "__")) for name in added)
    return is_instrumented and removed <= {"AssertionError"}
