"""Displays and comprehensions: the expressions that build a tuple, a list, a set or a dict.

Each function that has subexpressions is given `evaluate`, which emits one of them.
"""

import ast
import functools
from collections.abc import Callable
from typing import Any, TypeGuard

from turnkit_fast.compiler.codegen import lists, records, sequences
from turnkit_fast.compiler.frontend.desugaring import FIRST_ITERABLE, RESULT_LIST
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Callee
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library.containers import dicts, sets
from turnkit_fast.compiler.semantics import functions, indexing, inlining, iteration, order_proofs

Evaluate = Callable[[Builder, ast.expr], Value]


def sequence(b: Builder, cls: type, nodes: list[ast.expr], evaluate: Evaluate) -> Value:
    """Return a tuple or a list of these items, some of which may have a `*`."""
    parts: list[Value] = []
    plain_items: list[Value] = []  # Those since the last `*`.
    for node in nodes:
        if isinstance(node, ast.Starred):
            starred = b.call(const(tuple), [evaluate(b, node.value)])
            if plain_items:
                parts.append(records.make(plain_items))
            parts.append(starred)
            plain_items = []
        else:
            plain_items.append(evaluate(b, node))
    if cls is tuple and not parts:
        return records.make(plain_items)
    if plain_items:
        parts.append(records.make(plain_items))
    return sequences.joined(b, cls, parts)


def set_display(b: Builder, node: ast.Set, evaluate: Evaluate) -> Value:
    """Emit `{a, b, *c}` by the same steps as CPython, since the steps decide the set's order."""
    if literal := b.code.set_literal(node):
        members = const(literal.members)
        return b.call_library(sets.set_, members) if literal.is_copied else members
    if not any(isinstance(each, ast.Starred) for each in node.elts):
        return b.call_library(sets.set_, sequence(b, tuple, node.elts, evaluate))
    result = b.call_library(sets.set_)
    for each in node.elts:
        if isinstance(each, ast.Starred):
            b.call_library(sets.Set.update, result, evaluate(b, each.value))
        else:
            b.call_library(sets.Set.add, result, evaluate(b, each))
    return result


def dict_display(b: Builder, node: ast.Dict, evaluate: Evaluate) -> Value:
    """Emit `{key: value, **other}`."""
    result = b.call_library(dicts.dict_)
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            b.call_library(dicts.spread, result, evaluate(b, value))
        else:
            indexing.set_item(b, result, evaluate(b, key), evaluate(b, value))
    return result


def is_plain_dict(node: ast.expr) -> TypeGuard[ast.Dict]:
    """Is the node a dict display without any `**`?"""
    return isinstance(node, ast.Dict) and None not in node.keys


def pairs_of(b: Builder, node: ast.Dict, evaluate: Evaluate) -> list[tuple[Value, Value]]:
    """Return the keys and values of a plain dict display, without making the dict."""
    nodes = zip(node.keys, node.values, strict=True)
    return [(evaluate(b, key), evaluate(b, value)) for key, value in nodes if key]


def read_only_dict(b: Builder, node: ast.Dict, evaluate: Evaluate) -> Value:
    """Emit a dict that is indexed at once, as in `{"up": -1, "down": 1}[move]`.

    Nothing can change such a dict. So if it holds only constants, it is a constant itself.
    """
    pairs = pairs_of(b, node, evaluate)
    has_simple_keys = all(key.is_const and isinstance(key.constant, int | str) for key, _ in pairs)
    if has_simple_keys and all(value.is_const for _, value in pairs):
        table = {key.constant: value.constant for key, value in pairs}
        return b.program.intern(table, (dict, *[each.type for pair in pairs for each in pair]))
    result = b.call_library(dicts.dict_)
    for key, value in pairs:
        indexing.set_item(b, result, key, value)
    return result


def comprehension(b: Builder, node: Any, iterable: Value) -> Value:
    """Emit a comprehension or a generator expression, whose first iterable is evaluated already."""
    emit_list = functools.partial(_list_comprehension, b, node)
    if result := order_proofs.in_any_order(b, node, iterable, emit_list):
        return result
    if isinstance(node, ast.ListComp):
        return emit_list(iterable)
    if isinstance(node, ast.GeneratorExp):
        return _generator(b, node, iteration.started(b, iterable))
    collect = sets.set_ if isinstance(node, ast.SetComp) else dicts.dict_
    return b.call_library(collect, _generator(b, node, iterable))


def _list_comprehension(b: Builder, node: ast.AST, iterable: Value) -> Value:
    result = lists.empty(b, lists.FIRST_CAPACITY)
    callee = Callee(b.code.list_function(node), b.activation.frame)
    inlining.inline(b, callee, {FIRST_ITERABLE: iterable, RESULT_LIST: result})
    return lists.with_new_header(b, result)


def _generator(b: Builder, node: ast.AST, iterable: Value) -> Value:
    callee = Callee(b.code.nested(node), b.activation.frame)
    return functions.invoke(b, callee, {FIRST_ITERABLE: iterable})
