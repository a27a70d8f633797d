"""Calls a function that has source: binds its arguments, then inlines it or compiles it apart."""

from __future__ import annotations

from types import FunctionType

from turnkit_fast.compiler.codegen import memory, symbols
from turnkit_fast.compiler.frontend.source import COMPREHENSION, Code
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import RESUMABLE, Closure, Generator
from turnkit_fast.compiler.ir.frames import Callee
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import inlining, parameters, specializations
from turnkit_fast.compiler.semantics.inlining import (
    INLINED,
    RECURSIVE,
    positional,
    transients,
)
from turnkit_fast.compiler.typesystem.types import Keywords

_LONG = "<long>"
_COMPARISONS = ("__eq__", "__lt__", "__gt__", "__hash__")
MAX_CALL_DEPTH = 120
MAX_INLINED_LINES = 250


def call(
    b: Builder, function: FunctionType | Closure, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    code, outer, defaults = inlining.describe(b, function)
    return enter(b, (code, outer), _bind(b, code, arguments, keywords, defaults))


def enter(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """Call a function whose parameters each have their argument."""
    code, outer = callee
    if outer is None and registry.is_public(code.function):
        arguments = parameters.prepared(b, code, arguments)
    if outer is None and code.function in registry.NOINLINE:
        arguments = parameters.generalized(b, code, arguments)
    if code.name in _COMPARISONS and not code.is_ours and b.activation.frame.code.is_ours:
        return _invoke_comparison(b, callee, arguments)
    return invoke(b, callee, arguments)


def _invoke_comparison(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """Call a method that the library asks more or less often than CPython's sort or dict would."""
    with b.noting_changes() as changes:
        result = invoke(b, callee, arguments)
    changed = {site_types.root for site_types in changes}
    for value in arguments.values():
        if any(held.site_types.root in changed for held in symbols.objects_in(b, value.type)):
            raise b.refusal(f"a {callee[0].name} that changes its arguments can't be compiled")
    return result


def _bind(
    b: Builder,
    code: Code,
    arguments: list[Value],
    keywords: dict[str, Value],
    defaults: dict[str, Value],
) -> dict[str, Value]:
    names, declared = positional(code), code.arguments
    bound = dict(zip(names, arguments, strict=False))
    if declared.vararg:
        bound[declared.vararg.arg] = memory.record(arguments[len(names) :])
    by_name = [each.arg for each in (*declared.args, *declared.kwonlyargs)]
    others = {name: value for name, value in keywords.items() if name not in by_name}
    if declared.kwarg:
        bound[declared.kwarg.arg] = memory.record(list(others.values()), Keywords, tuple(others))
    named = {name: value for name, value in keywords.items() if name in by_name}
    is_wrong = (
        (len(arguments) > len(names) and not declared.vararg)
        or (others and not declared.kwarg)
        or named.keys() & bound.keys()
    )
    bound = defaults | bound | named
    if is_wrong or len(bound) < len(code.parameters):
        if code.is_ours:
            raise b.refusal(f"{code.name.strip('_')}() with these arguments can't be compiled")
        b.fail(TypeError)
    return {name: bound[name] for name in code.parameters}


def invoke(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    code, outer = callee
    callers = [activation.frame.code for activation in b.activation.chain()]
    if len(callers) > MAX_CALL_DEPTH:
        raise b.refusal("calls that nest this deeply can't be compiled")
    site_types = b.program.functions[code]
    if code in callers and not code.is_ours and code.name != COMPREHENSION:
        b.set_flag(site_types, RECURSIVE)
    is_recursive = b.flag(site_types, RECURSIVE)
    if code.is_generator:
        site = b.new_site("generator")
        if is_recursive or b.flag(site, RESUMABLE):
            return specializations.call(b, callee, arguments)
        return const(Generator(callee, arguments, site, b.loop))
    is_noinline = code.function in registry.NOINLINE and outer is None
    is_large = is_noinline if code.is_ours else code.is_large
    if code.is_ours and not is_large:
        return inlining.inline(b, callee, arguments)
    needs_caller = inlining.handlers_for(b, callee) or b.flag(site_types, INLINED)
    if not is_recursive and (needs_caller or not specializations.can_take(b, callee, arguments)):
        return inlining.inline(b, callee, arguments)
    if not (is_recursive or is_large or _LONG in site_types.known):
        discard, first = b.checkpoint(), len(b.blocks) - 1
        result = inlining.inline(b, callee, arguments)
        is_short = b.lines_since(first) <= MAX_INLINED_LINES
        if is_short or transients(result) or INLINED in site_types.known:
            return result
        b.set_flag(site_types, _LONG)
        discard()
    return specializations.call(b, callee, arguments)
