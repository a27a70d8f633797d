"""The `match` statement and its patterns.

Each pattern's function goes on emitting the path on which the value matches. The paths on which it
doesn't jump to the label `no`.
"""

import ast
import collections.abc
import contextlib
import functools
from typing import Any

from turnkit_fast.compiler.codegen import conditions, dispatch, flow, variables
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.interpreter import assignments
from turnkit_fast.compiler.interpreter.expressions import branch_on, evaluate
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Label, Variable
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.semantics import attributes, comparisons, indexing


def execute_match(b: Builder, node: ast.Match) -> None:
    """Emit a `match` statement, as one test after another."""
    subject = evaluate(b, node.subject)
    after: Label = []
    with contextlib.suppress(Unreachable):
        for case in node.cases:
            yes: Label = []
            no: Label = []
            with contextlib.suppress(Unreachable):
                _match(b, case.pattern, subject, no)
                _assign_captures(b, case.pattern)
                branch_on(b, case.guard or ast.Constant(True), yes, no)
            flow.emit_arm(b, yes, functools.partial(b.execute, case.body), after)
            flow.continue_at(b, no)
        flow.jump(b, after)
    flow.continue_at(b, after)


def _capture_variable(b: Builder, name: str) -> Variable:
    """Return where a name's value waits, since a pattern that fails further on assigns nothing."""
    return b.activation.frame.site, f"<captured {name}>"


def _assign_captures(b: Builder, pattern: ast.pattern) -> None:
    """Assign to the names in a pattern, once all of it has matched."""
    nodes = [each for each in ast.walk(pattern) if isinstance(each, ast.MatchAs | ast.MatchStar)]
    for name in dict.fromkeys(node.name for node in nodes if node.name):
        variables.assign(b, name, b.variables.pop(_capture_variable(b, name)))


def _match(b: Builder, pattern: ast.pattern, value: Value, no: Label) -> None:
    """Go on if the value matches the pattern, and else jump to `no`."""
    match pattern:
        case ast.MatchValue(node):
            _require(b, comparisons.compare(b, "eq", value, evaluate(b, node)), no)
        case ast.MatchSingleton(constant):
            _require(b, comparisons.identical(b, value, const(constant)), no)
        case ast.MatchAs(inner, name):
            if inner:
                _match(b, inner, value, no)
            if name:
                b.variables[_capture_variable(b, name)] = value
        case ast.MatchStar(name):
            if name:
                b.variables[_capture_variable(b, name)] = value
        case ast.MatchOr(alternatives):
            _match_any(b, alternatives, value, no)
        case ast.MatchSequence(parts):
            dispatch.by_class(b, value, lambda one: _match_sequence(b, parts, one, no))
        case ast.MatchClass():
            cls = evaluate(b, pattern.cls).constant
            dispatch.by_class(b, value, lambda one: _match_class(b, pattern, cls, one, no))
        case ast.MatchMapping(rest=None):
            _match_mapping(b, pattern, value, no)
        case _:
            raise b.refusal("this pattern can't be compiled")


def _require(b: Builder, condition: Value, no: Label) -> None:
    flow.continue_if(b, conditions.truth(b, condition), no)


def _match_any(b: Builder, alternatives: list[ast.pattern], value: Value, no: Label) -> None:
    """Match `this | that`."""
    yes: Label = []
    with contextlib.suppress(Unreachable):
        for alternative in alternatives:
            try_next: Label = []
            with contextlib.suppress(Unreachable):
                _match(b, alternative, value, try_next)
                flow.jump(b, yes)
            flow.continue_at(b, try_next)
        flow.jump(b, no)
    flow.continue_at(b, yes)


def _match_sequence(b: Builder, parts: list[ast.pattern], value: Value, no: Label) -> None:
    """Match `[first, *rest]`, for a value of one class."""
    cls = class_of(value)
    _require(b, const(issubclass(cls, collections.abc.Sequence) and not issubclass(cls, str)), no)
    star = assignments.place_of_star(parts)
    length = b.call(const(len), [value])
    if star is None:
        _require(b, comparisons.compare(b, "eq", length, const(len(parts))), no)
    else:
        _require(b, comparisons.compare(b, "ge", length, const(len(parts) - 1)), no)
    for part, item in zip(parts, assignments.unpack(b, value, len(parts), star), strict=True):
        _match(b, part, item, no)


def _match_mapping(b: Builder, pattern: ast.MatchMapping, value: Value, no: Label) -> None:
    """Match `{key: part}`."""
    _require(b, b.call(const(isinstance), [value, const(collections.abc.Mapping)]), no)
    for key_node, part in zip(pattern.keys, pattern.patterns, strict=True):
        key = evaluate(b, key_node)
        _require(b, indexing.contains(b, value, key), no)
        _match(b, part, indexing.get_item(b, value, key), no)


def _match_class(b: Builder, pattern: ast.MatchClass, cls: Any, value: Value, no: Label) -> None:
    """Match `Point(x, y=0)`, for a value of one class."""
    _require(b, const(issubclass(class_of(value), cls)), no)
    if pattern.patterns and not hasattr(cls, "__match_args__"):  # As in `int(n)`.
        _match(b, pattern.patterns[0], value, no)
        return
    positional_names = getattr(cls, "__match_args__", ())[: len(pattern.patterns)]
    names = [*positional_names, *pattern.kwd_attrs]
    parts = [*pattern.patterns, *pattern.kwd_patterns]
    if len(names) != len(parts):
        b.fail(TypeError)
    for name, part in zip(names, parts, strict=True):
        _match(b, part, attributes.get(b, value, name), no)
