"""Proves that a comprehension over a set gives one result in every order of the set.

Keeping a set's order takes time, so this proof spares it in `any(... for cell in cells)` and the
like. It has three parts:

1. The items only go to a builtin that ignores their order, such as `sorted` or `sum`.
2. Working out one item changes nothing that another could read.
3. Equal items can't be told apart, as `1` and `True` could.

All the items are worked out, even for `any`. So if one of them raises an exception that Python's
order might have reached, the code stops.

The first and the last part also serve for the result of a cached function; see `memo`.
"""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from turnkit_fast.compiler.codegen import conversion, symbols, variables
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Activation
from turnkit_fast.compiler.ir.program import Specialization
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import set_members, sets
from turnkit_fast.compiler.semantics import inlining
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FIELDS,
    ITEM,
    ORDERED,
    Object,
    SiteTypes,
    Type,
    has_one_form,
    walk,
)

_IGNORE_ORDER = (all, any, len, max, min, sorted, sum, primitives.in_any_order)
_KEEP_ITEMS = (list, tuple)
_MAKE_A_SET = (set, frozenset)
_KNOWN = (*_IGNORE_ORDER, *_KEEP_ITEMS, *_MAKE_A_SET)
_HARMLESS_KEYWORDS = ("default", "reverse")
_UNPROVEN = "<unproven>"


def in_any_order(
    b: Builder, node: Any, iterable: Value, listed: Callable[[Value], Value]
) -> Value | None:
    """Return the comprehension's result without using the set's order, or None if that isn't safe.

    `listed` writes the comprehension as a list comprehension over another iterable.
    """
    if not _is_unordered_set(b, iterable) or b.activation.handlers:
        return None
    consumers = _consumers_of(b, node)
    site = b.new_site("any order")
    if not consumers or _UNPROVEN in site.known:
        return None

    discard = b.checkpoint()
    with b.inside(site):
        if result := _proven_result(b, iterable, listed, consumers):
            return result
    site.known[_UNPROVEN] = BOOL
    discard()
    return None


def _proven_result(
    b: Builder, iterable: Value, listed: Callable[[Value], Value], consumers: list[Any]
) -> Value | None:
    before, first_callee = dict(b.variables), len(b.callees)
    with b.noting_changes() as changed:
        items = listed(b.call_library(set_members.members, iterable))
    if not has_items_of_one_form(b, items):
        return None

    called = _with_their_callees(b.callees[first_callee:])
    if any(
        specialization.is_busy or specialization in _with_their_callees(specialization.callees)
        for specialization in called
    ):
        return None  # What a recursive call changes isn't known yet.
    may_end_early = any in consumers or all in consumers
    if may_end_early and not all(specialization.callee[0].is_ours for specialization in called):
        return None  # Working out every item would waste too much.
    if not _has_changed_nothing(b, before, iterable, changed):
        return None

    if consumers[0] not in _MAKE_A_SET:
        return items
    members = b.call_library(sets.set_, items)
    return None if b.flag(members.type.site_types, ORDERED) else members


def has_items_of_one_form(b: Builder, value: Value) -> bool:
    """Is it a list or a tuple, in which equal items can't be told apart?"""
    if symbols.class_of(value) not in _KEEP_ITEMS:
        return False
    kind: Any = b.types.lift(value.type)
    if isinstance(kind, Object):
        return has_one_form(b.fact(kind.site_types, ITEM))
    return has_one_form(b.types.as_seq(kind).item)


def _is_unordered_set(b: Builder, value: Value) -> bool:
    if symbols.is_mixed(value) or symbols.class_of(value) not in set_members.SETS:
        return False
    return not b.flag(conversion.lifted(b, value).type.site_types, ORDERED)


# Part 1: where the items go.


def _consumers_of(b: Builder, node: Any) -> list[Any]:
    """The builtins that get the comprehension's items. Empty if anything else may get them."""
    code = b.activation.frame.code
    if code.is_ours or isinstance(node, ast.DictComp):
        return []
    if any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
        return []
    if isinstance(node, ast.SetComp):
        return [set]
    consumers = [_builtin_called_on(b, use) for use in _uses_of(code, node)]
    if len(consumers) == 1 and consumers[0] in _MAKE_A_SET and _is_argument(code, node):
        return consumers
    return consumers if all(each in _IGNORE_ORDER for each in consumers) else []


def is_order_of_result_ignored(b: Builder, function: Any) -> bool:
    """Does the list or tuple that is being asked of this function go only to uses without order?

    The result is followed through `list()`, `tuple()` and the `return` of an inlined function.
    """
    activation: Activation | None = b.activation
    while activation and activation.direct_call == (activation.node, function):
        code, node = activation.frame.code, activation.direct_call[0]
        with b.running(activation):
            while _builtin_called_on(b, node) in _KEEP_ITEMS:
                node = _parents_in(code)[node]
            if _builtin_called_on(b, node) in _IGNORE_ORDER:
                return True
        match _parents_in(code)[node]:
            case ast.UnaryOp(ast.Not()) | ast.If() | ast.While():
                return True
            case ast.Return() if not code.is_ours:
                b.set_flag(b.program.functions[code], inlining.INLINED)  # For each use on its own.
                if activation is b.outermost:
                    return False
                activation, function = activation.caller, code.function
            case _:
                return False
    return False


def _is_argument(code: Code, node: ast.AST) -> bool:
    return isinstance(_parents_in(code)[node], ast.Call)


def _uses_of(code: Code, node: ast.expr) -> list[ast.expr]:
    """The expression itself, or each mention of the local variable that it is assigned to."""
    match _parents_in(code)[node]:
        case ast.Assign([ast.Name(name) as target]) if isinstance(node, ast.ListComp):
            if name in code.locals and name not in code.rebound:
                names = [each for each in _parents_in(code) if isinstance(each, ast.Name)]
                return [each for each in names if each.id == name and each is not target]
    return [node]


def _builtin_called_on(b: Builder, use: ast.AST) -> Any:
    """The function `f`, if this expression stands in `f(expression)` and `f` is no variable."""
    code = b.activation.frame.code
    match _parents_in(code).get(use):
        case ast.Call(ast.Name(name), [argument], keywords) if argument is use:
            is_shadowed = variables.local(b, name) or name in _names_bound_in(code)
            if not is_shadowed and all(map(_is_harmless, keywords)):
                function = variables.outside(b, name)
                return function if any(function is known for known in _KNOWN) else None
    return None


def _is_harmless(keyword: ast.keyword) -> bool:
    return keyword.arg in _HARMLESS_KEYWORDS and isinstance(keyword.value, ast.Constant)


@functools.lru_cache(maxsize=200)
def _parents_in(code: Code) -> dict[ast.AST, ast.AST]:
    nodes = [each for statement in code.body for each in ast.walk(statement)]
    return {child: parent for parent in nodes for child in ast.iter_child_nodes(parent)}


def _names_bound_in(code: Code) -> set[str]:
    """The names that the function, or one that is nested in it, gives a value to."""
    names = set()
    for node in _parents_in(code):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                names.add(name)
            case ast.MatchAs(_, str(name)) | ast.alias(_, str(name)) | ast.alias(name):
                names.add(name)
    return names


# Part 2: what working out an item changes.


def _with_their_callees(called: Iterable[Specialization]) -> list[Specialization]:
    found = list(dict.fromkeys(called))
    for specialization in found:
        found += [each for each in dict.fromkeys(specialization.callees) if each not in found]
    return found


def _has_changed_nothing(
    b: Builder, before: dict[Any, Value], iterable: Value, changed: set[SiteTypes]
) -> bool:
    """Are all the variables, and all the objects that they lead to, as they were `before`?"""
    frames = {site for site, _ in before} | {b.activation.frame.site}
    for variable in before.keys() | b.variables.keys():
        if variable[0] in frames and b.variables.get(variable) is not before.get(variable):
            return False
    changed_roots = {site_types.root for site_types in changed}
    for held in objects_in(b, [value.type for value in (*before.values(), iterable)]):
        is_generator = issubclass(held.cls, Iterator)  # To advance one is a change too.
        if is_generator or (
            held.site_types.root in changed_roots and held.cls is not sets.FrozenSet
        ):
            return False
    return True


def objects_in(b: Builder, kinds: list[Type]) -> set[Object]:
    """The objects that values of these types may be, or may hold at any depth."""
    found: set[Object] = set()
    while kinds:
        for part in walk(kinds.pop()):
            if isinstance(part, Object) and part not in found:
                found.add(part)
                kinds.append(b.fact(part.site_types, ITEM))
                if part.cls is not sets.FrozenSet:
                    kinds.append(b.fact(part.site_types, FIELDS))
    return found
