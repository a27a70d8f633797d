"""Takes values apart: unpacking in assignments, and the patterns of `match`."""

import ast
import collections.abc
import contextlib
from typing import Any

from turnkit_fast.compiler.codegen import (
    conditions,
    flow,
    folding,
    integers,
    memory,
    sequences,
    symbols,
    variables,
)
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.interpreter import expressions
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Label, Variable
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import builtins
from turnkit_fast.compiler.semantics import attributes, comparisons, operators


def unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """`count` values, of which the one at `star` is a list of what the others leave."""

    def from_sequence(items: Value) -> Value:
        cls = symbols.class_of(items)
        if not (hasattr(cls, "__iter__") or hasattr(cls, "__getitem__")):
            folding.fail_for_class(b, iter, cls)
        if not symbols.base_class(items) or record_classes.written(cls, "__iter__"):
            if star is None:  # Python reads one item too many, and no more.
                items = b.call_library(builtins.at_most, items, const(count + 1))
            items = b.call(const(tuple), [items])
        items = symbols.demoted(b, items)
        if star is None:
            return memory.record(sequences.unpack(b, items, count, ValueError))
        length = sequences.length(b, items)
        b.guard(integers.compare(b, "ge", length, const(count - 1)), ValueError)
        last = star + 1 - count
        rest = operators.get_slice(b, items, const(star), const(last or None), NONE)
        parts = [operators.get_item(b, items, const(n)) for n in (*range(star), *range(last, 0))]
        return memory.record([*parts[:star], b.call(const(list), [rest]), *parts[star:]])

    return sequences.unpack(b, symbols.by_class(b, value, from_sequence), count, ValueError)


def match(b: Builder, pattern: ast.pattern, value: Value, no: Label) -> None:
    """Go on if the value matches, with the pattern's names assigned. Else jump to `no`."""
    _match(b, pattern, value, no)
    captures = (each for each in ast.walk(pattern) if isinstance(each, ast.MatchAs | ast.MatchStar))
    for name in dict.fromkeys(each.name for each in captures if each.name):
        variables.assign(b, name, b.variables.pop(_captured(b, name)))


def _captured(b: Builder, name: str) -> Variable:
    """Where a name's value waits, since a pattern that fails further on assigns nothing."""
    return b.activation.frame.site, f"<captured {name}>"


def _match(b: Builder, pattern: ast.pattern, value: Value, no: Label) -> None:
    match pattern:
        case ast.MatchValue(node):
            _require(b, comparisons.compare(b, "eq", value, expressions.evaluate(b, node)), no)
        case ast.MatchSingleton(constant):
            _require(b, comparisons.identical(b, value, const(constant)), no)
        case ast.MatchAs(inner, name):
            if inner:
                _match(b, inner, value, no)
            if name:
                b.variables[_captured(b, name)] = value
        case ast.MatchStar(name):
            if name:
                b.variables[_captured(b, name)] = value
        case ast.MatchOr(alternatives):
            _match_any(b, alternatives, value, no)
        case ast.MatchSequence(parts):
            symbols.by_class(b, value, lambda one: _match_sequence(b, parts, one, no))
        case ast.MatchClass():
            cls = expressions.evaluate(b, pattern.cls).constant
            symbols.by_class(b, value, lambda one: _match_class(b, pattern, cls, one, no))
        case ast.MatchMapping(keys, parts, None):
            is_mapping = b.call(const(isinstance), [value, const(collections.abc.Mapping)])
            _require(b, is_mapping, no)
            for node, part in zip(keys, parts, strict=True):
                key = expressions.evaluate(b, node)
                _require(b, comparisons.contains(b, value, key), no)
                _match(b, part, operators.get_item(b, value, key), no)
        case _:
            raise b.refusal("this pattern can't be compiled")


def _require(b: Builder, condition: Value, no: Label) -> None:
    yes: Label = []
    flow.branch(b, conditions.truth(b, condition), yes, no)
    flow.land(b, yes)


def _match_any(b: Builder, alternatives: list[ast.pattern], value: Value, no: Label) -> None:
    yes: Label = []
    with contextlib.suppress(Unreachable):
        for alternative in alternatives:
            other: Label = []
            with contextlib.suppress(Unreachable):
                _match(b, alternative, value, other)
                flow.jump(b, yes)
            flow.land(b, other)
        flow.jump(b, no)
    flow.land(b, yes)


def _match_sequence(b: Builder, parts: list[ast.pattern], value: Value, no: Label) -> None:
    cls = symbols.class_of(value)
    _require(b, const(issubclass(cls, collections.abc.Sequence) and not issubclass(cls, str)), no)
    star = next((n for n, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
    length = b.call(const(len), [value])
    name, count = ("eq", len(parts)) if star is None else ("ge", len(parts) - 1)
    _require(b, comparisons.compare(b, name, length, const(count)), no)
    for part, item in zip(parts, unpack(b, value, len(parts), star), strict=True):
        _match(b, part, item, no)


def _match_class(b: Builder, pattern: ast.MatchClass, cls: Any, value: Value, no: Label) -> None:
    _require(b, const(issubclass(symbols.class_of(value), cls)), no)
    if pattern.patterns and not hasattr(cls, "__match_args__"):  # as in int(n)
        _match(b, pattern.patterns[0], value, no)
        return
    names = [*getattr(cls, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs]
    parts = [*pattern.patterns, *pattern.kwd_patterns]
    if len(names) != len(parts):
        b.fail(TypeError)
    for name, part in zip(names, parts, strict=True):
        _match(b, part, attributes.get(b, value, name), no)
