"""The statements that bind or unbind a target: `=`, `+=` and `del`."""

import ast
from collections.abc import Sequence

from turnkit_fast.compiler.codegen import (
    dispatch,
    folding,
    integers,
    records,
    sequences,
    symbols,
    variables,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, sequence_class
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.interpreter import expressions
from turnkit_fast.compiler.interpreter.expressions import evaluate, slice_bounds
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import builtins as library_builtins
from turnkit_fast.compiler.library import sequences as library_sequences
from turnkit_fast.compiler.semantics import attributes, indexing, iteration, operators


def execute_assignment(b: Builder, node: ast.Assign | ast.AnnAssign) -> None:
    """Emit `a = b = value`, or `a: T = value`."""
    if node.value is None:  # It is only an annotation.
        return
    value = evaluate(b, node.value)
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    for target in targets:
        assign(b, target, value)


def assign(b: Builder, target: ast.expr, value: Value) -> None:
    """Assign a value to any target: a name, an attribute, a slice, an item or several of those."""
    match target:
        case ast.Name(name):
            variables.assign(b, name, value)
        case ast.Attribute(owner, name):
            attributes.assign(b, evaluate(b, owner), name, value)
        case ast.Subscript(owner, index):
            indexing.set_item(b, evaluate(b, owner), evaluate(b, index), value)
        case ast.Tuple(targets) | ast.List(targets):
            parts = unpack(b, value, len(targets), place_of_star(targets))
            for each, part in zip(targets, parts, strict=True):
                assign(b, each.value if isinstance(each, ast.Starred) else each, part)


def execute_augmented_assignment(b: Builder, node: ast.AugAssign) -> None:
    """Emit `target += value` or the like. The target's own parts are evaluated only once."""

    def updated(old: Value) -> Value:
        name = expressions.OPERATORS[type(node.op)]
        return operators.binary(b, name, old, evaluate(b, node.value), in_place=True)

    match node.target:
        case ast.Name(name):
            variables.assign(b, name, updated(variables.read(b, name)))
        case ast.Attribute(owner, name):
            target = evaluate(b, owner)
            attributes.assign(b, target, name, updated(attributes.get(b, target, name)))
        case ast.Subscript(owner, index):
            items = evaluate(b, owner)
            place = evaluate(b, index)
            indexing.set_item(b, items, place, updated(indexing.get_item(b, items, place)))


def execute_delete(b: Builder, node: ast.Delete) -> None:
    """Emit `del`, of slices, items and local variables."""
    for target in node.targets:
        match target:
            case ast.Subscript(owner, ast.Slice() as bounds):
                items = evaluate(b, owner)
                b.call_library(library_sequences.delete_slice, items, *slice_bounds(b, bounds))
            case ast.Subscript(owner, index):
                indexing.delete_item(b, evaluate(b, owner), evaluate(b, index))
            case ast.Name(name):
                _delete_variable(b, name)
            case _:
                raise b.refusal("this use of 'del' can't be compiled")


def _delete_variable(b: Builder, name: str) -> None:
    variable = variables.local(b, name)
    if variable is None or variables.is_boxed(b, variable):
        raise b.refusal("this use of 'del' can't be compiled")
    variables.read(b, name)  # This stops the code if the variable has no value.
    b.variables.pop(variable, None)


# Unpacking.


def place_of_star(nodes: Sequence[ast.AST]) -> int | None:
    """Return the index of the `*rest` among some targets or patterns, or None if there is none."""
    for index, node in enumerate(nodes):
        if isinstance(node, ast.Starred | ast.MatchStar):
            return index
    return None


def unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """Return `count` values from an iterable. The one at `star` is a list of all that are left."""

    def as_record(iterable: Value) -> Value:
        items = _as_sequence(b, iterable, count, star)
        if star is None:
            return records.make(sequences.unpack(b, items, count, ValueError))
        return records.make(_unpack_with_star(b, items, count, star))

    return sequences.unpack(b, dispatch.by_class(b, value, as_record), count, ValueError)


def _as_sequence(b: Builder, iterable: Value, count: int, star: int | None) -> Value:
    """Return the items that Python would read from an iterable of one class, as a sequence."""
    cls = class_of(iterable)
    if not iteration.is_iterable(cls):
        folding.fail_for_classes(b, iter, cls)
    if not sequence_class(iterable) or record_classes.written(cls, "__iter__"):
        if star is None:  # Python reads one item too many, and no more.
            iterable = b.call_library(library_builtins.at_most, iterable, const(count + 1))
        iterable = b.call(const(tuple), [iterable])
    return symbols.unwrap_enum(b, iterable)


def _unpack_with_star(b: Builder, items: Value, count: int, star: int) -> list[Value]:
    length = sequences.length(b, items)
    b.guard(integers.compare(b, "ge", length, const(count - 1)), ValueError)
    count_after = count - star - 1
    stop = const(-count_after if count_after else None)
    middle = indexing.get_slice(b, items, const(star), stop, NONE)
    before = [indexing.get_item(b, items, const(index)) for index in range(star)]
    after = [indexing.get_item(b, items, const(index)) for index in range(-count_after, 0)]
    return [*before, b.call(const(list), [middle]), *after]
