"""Binds the arguments of a call to a function's parameters, by Python's rules."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn

from turnkit_fast.compiler.codegen import outside, records, variables
from turnkit_fast.compiler.frontend.source import Code, code_of
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.frames import Callee
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.types import Keywords


def callee_of(function: FunctionType | Closure) -> Callee:
    """Return a function's code, with the frame that it was defined in."""
    if isinstance(function, Closure):
        return Callee(function.code, function.outer)
    return Callee(code_of(function), None)


def defaults_of(b: Builder, function: FunctionType | Closure) -> dict[str, Value]:
    """Return the default value of each parameter that has one."""
    if isinstance(function, Closure):
        return {
            name: b.variables[function.site, name]
            for name in function.code.parameters
            if (function.site, name) in b.variables
        }
    # The defaults belong to the last parameters.
    names = reversed(code_of(function).positional)
    defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    values = {name: const(value) for name, value in defaults.items()}
    for name in defaults:
        if field := outside.field_for(b, function, name):  # As in `def search(state, memo={})`.
            values[name] = variables.read_lasting(b, field, name)
    return values


def bind(
    b: Builder,
    code: Code,
    arguments: list[Value],
    keywords: dict[str, Value],
    defaults: dict[str, Value],
) -> dict[str, Value]:
    """Return the value of each parameter, in the parameters' order."""
    declared = code.arguments
    bound = dict(zip(code.positional, arguments, strict=False))
    extra_arguments = arguments[len(code.positional) :]
    if declared.vararg:
        bound[declared.vararg.arg] = records.make(extra_arguments)
    elif extra_arguments:
        _fail_for_wrong_arguments(b, code)

    keyword_names = [each.arg for each in (*declared.args, *declared.kwonlyargs)]
    extra_keywords = {}
    for name, value in keywords.items():
        if name not in keyword_names:
            extra_keywords[name] = value
        elif name in bound:
            _fail_for_wrong_arguments(b, code)
        else:
            bound[name] = value
    if declared.kwarg:
        values = list(extra_keywords.values())
        bound[declared.kwarg.arg] = records.make(values, Keywords, tuple(extra_keywords))
    elif extra_keywords:
        _fail_for_wrong_arguments(b, code)

    bound = defaults | bound
    if len(bound) < len(code.parameters):
        _fail_for_wrong_arguments(b, code)
    return {name: bound[name] for name in code.parameters}


def _fail_for_wrong_arguments(b: Builder, code: Code) -> NoReturn:
    if code.is_ours:  # Python's own function may well take these arguments.
        raise b.refusal(f"{code.name.strip('_')}() with these arguments can't be compiled")
    b.fail(TypeError)


@functools.cache
def accepts(function: Callable[..., Any], count: int, *keywords: str) -> bool:
    """Can a Python function be called with this many arguments, and with these keywords?"""
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True
