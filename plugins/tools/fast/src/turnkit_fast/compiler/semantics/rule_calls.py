"""Calls of the game's `apply` and `evaluate`, in a bot's search.

After `board[:i] + (mark,) + board[i + 1:]`, the types no longer show that a board has nine cells.
After `pits[i] += 1`, they no longer show that a pit fits in a byte. So after `apply`, guards check
that the position has the shape that was seen in random play, and later code can rely on that.

A search may need `evaluate` only once in a long while. So if that can't be compiled, the code
stops when it gets there, and the rest of the search is still compiled.
"""

from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import flow, objects, records
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.type_operations import (
    family,
    is_flat,
    union_of,
    variants,
    variants_by_family,
)
from turnkit_fast.compiler.typesystem.types import Int, Object, Record, Seq, Type

_RULES = ("moves", "chances", "apply", "outcome", "evaluate", "observe")


def call(
    b: Builder, function: Any, arguments: list[Value], emit_call: Callable[[], Value]
) -> Value:
    """Emit a call of a function that has source, which may be one of these two rules."""
    surroundings = b.program.surroundings
    if surroundings is None or not (arguments and arguments[0].holds(surroundings.game)):
        return emit_call()
    rules = type(surroundings.game)
    if function is getattr(rules, "evaluate", None):
        return flow.speculatively(b, emit_call)
    result = emit_call()
    if function is not rules.apply:
        return result
    return as_position(b, result)


def as_position(b: Builder, value: Value) -> Value:
    """Return a position in the type that all positions share, so that each rule has one copy."""
    assert b.program.surroundings
    shape = b.program.surroundings.shape
    if shape is None:
        return value
    if isinstance(value.type, Object) and isinstance(shape, Record) and value.type.cls is shape.cls:
        value = records.make(objects.as_fields(b, value, shape.names), shape.cls, shape.names)
    kind = _tightened(b, b.types.lift(value.type), shape)
    positions = b.program.global_sites[as_position]
    b.types.learn(positions, ITEM, kind)
    return b.convert(b.convert(value, kind), b.assume(positions, ITEM))


def is_rule(b: Builder, function: Any) -> bool:
    """Is this one of the rules of the game that a bot is compiled for?"""
    if b.program.surroundings is None:
        return False
    return any(
        function is getattr(type(b.program.surroundings.game), name, None) for name in _RULES
    )


def _tightened(b: Builder, kind: Type, shape: Type) -> Type:
    """Return the type, with the shape's fixed lengths and the shape's bounds on ints."""
    shapes = variants_by_family(shape)
    tightened = []
    for variant in variants(kind):
        if family(variant) in shapes:
            variant = _tightened_variant(b, variant, shapes[family(variant)])
        tightened.append(variant)
    if is_flat(shape) and not isinstance(shape, Record):
        return b.types.join(union_of(tightened), shape)
    return union_of(tightened)


def _tightened_variant(b: Builder, kind: Type, shape: Type) -> Type:
    if isinstance(shape, Int):
        return shape
    if isinstance(shape, Seq) and isinstance(kind, Seq | Record):
        items = b.types.as_seq(kind)
        length = shape.length if shape.length.low == shape.length.high else items.length
        return Seq(items.cls, _tightened(b, items.item, shape.item), length)
    if isinstance(shape, Record) and isinstance(kind, Seq):
        parts = [_tightened(b, kind.item, part) for part in shape.items]
        return Record(tuple, tuple(parts))
    if isinstance(shape, Record) and isinstance(kind, Record):
        if len(kind.items) == len(shape.items) and kind.cls not in registry.STORED_FORMS:
            pairs = zip(kind.items, shape.items, strict=True)
            parts = [_tightened(b, mine, part) for mine, part in pairs]
            return Record(kind.cls, tuple(parts), kind.names)
    return kind
