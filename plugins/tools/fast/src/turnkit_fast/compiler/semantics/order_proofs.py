"""Proves that a comprehension over a set gives one result in every order of the set.

Keeping a set's order takes time, so this proof spares it in `any(... for cell in cells)` and the
like. It has three parts:

1. The items only go to a builtin that ignores their order, such as `sum` (see `item_uses`).
2. Working out one item changes nothing that another could read.
3. Equal items can't be told apart, as `1` and `True` could.

All the items are worked out, even for `any`. So if one of them raises an exception that Python's
order might have reached, the code stops.

The first and the last part also serve for the result of a cached function; see `memoization`.
"""

from collections.abc import Callable, Iterator
from typing import Any

from turnkit_fast.compiler.codegen import conversion, outside
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Variables
from turnkit_fast.compiler.ir.program import Specialization, with_their_callees
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library.containers import set_members, sets
from turnkit_fast.compiler.semantics import item_uses
from turnkit_fast.compiler.typesystem.site_keys import FIELDS, ITEM, ORDERED
from turnkit_fast.compiler.typesystem.type_operations import has_one_form, objects_in
from turnkit_fast.compiler.typesystem.types import BOOL, Object, SiteTypes, Type

_UNPROVEN = "<unproven>"
"""Flags a comprehension for which the proof has failed, so that no later pass tries it."""


def in_any_order(
    b: Builder, node: Any, iterable: Value, emit_list: Callable[[Value], Value]
) -> Value | None:
    """Return the comprehension's result without using the set's order, or None if that isn't safe.

    `emit_list` emits the comprehension as a list comprehension over another iterable.
    """
    if not _is_unordered_set(b, iterable) or b.activation.handlers:
        return None
    consumers = item_uses.consumers_of(b, node)
    site = b.new_site("any order")
    if not consumers or _UNPROVEN in site.known:
        return None

    discard = b.checkpoint()
    with b.inside(site):
        if result := _proven_result(b, iterable, emit_list, consumers):
            return result
    site.known[_UNPROVEN] = BOOL
    discard()
    return None


def _is_unordered_set(b: Builder, value: Value) -> bool:
    """Is the value surely a set, and one that doesn't keep its order anyway?"""
    if class_of(value) not in set_members.SETS:
        return False
    return not b.has_flag(conversion.lifted(b, value).type.site_types, ORDERED)


def _proven_result(
    b: Builder, iterable: Value, emit_list: Callable[[Value], Value], consumers: list[Any]
) -> Value | None:
    """Emit the comprehension on trial, and check parts 2 and 3. Returns None if either fails."""
    variables_before = dict(b.variables)
    first_callee = len(b.callees)
    with b.noting_changes() as changed:
        items = emit_list(b.call_library(set_members.members, iterable))
    if not has_items_of_one_form(b, items):
        return None

    called = with_their_callees(b.callees[first_callee:])
    if any(map(_is_recursive, called)):
        return None  # What a recursive call changes isn't known yet.
    may_end_early = any in consumers or all in consumers
    if may_end_early and not all(each.callee.code.is_ours for each in called):
        return None  # Working out every item would waste too much.
    if outside.site(b) in changed or _has_changed_a_variable(b, variables_before):
        return None
    if _has_changed_an_object(b, [*variables_before.values(), iterable], changed):
        return None

    if consumers[0] not in (set, frozenset):
        return items
    members = b.call_library(sets.set_, items)
    return None if b.has_flag(members.type.site_types, ORDERED) else members


def has_items_of_one_form(b: Builder, value: Value) -> bool:
    """Is the value a list or a tuple, in which equal items can't be told apart?"""
    if class_of(value) not in (list, tuple):
        return False
    kind: Any = b.types.lift(value.type)
    if isinstance(kind, Object):
        return has_one_form(b.assume(kind.site_types, ITEM))
    return has_one_form(b.types.as_seq(kind).item)


def _is_recursive(specialization: Specialization) -> bool:
    return specialization.is_busy or specialization in with_their_callees(specialization.callees)


def _has_changed_a_variable(b: Builder, before: Variables) -> bool:
    """Has any variable been assigned, in a call that had begun before the comprehension?"""
    earlier_calls = {site for site, _ in before} | {b.activation.frame.site}
    for variable in before.keys() | b.variables.keys():
        site, _ = variable
        if site in earlier_calls and b.variables.get(variable) is not before.get(variable):
            return True
    return False


def _has_changed_an_object(b: Builder, values: list[Value], changed: set[SiteTypes]) -> bool:
    """May any object that these values lead to have been changed?"""
    changed_roots = {site_types.root for site_types in changed}
    for held in reachable_objects(b, [value.type for value in values]):
        if issubclass(held.cls, Iterator):  # To advance a generator is a change too.
            return True
        if held.site_types.root in changed_roots and held.cls is not sets.FrozenSet:
            return True
    return False


def reachable_objects(b: Builder, kinds: list[Type]) -> set[Object]:
    """Return the objects that values of these types may be, or may hold at any depth."""
    found: set[Object] = set()
    worklist = list(kinds)
    while worklist:
        for held in objects_in(worklist.pop()):
            if held not in found:
                found.add(held)
                worklist.append(b.assume(held.site_types, ITEM))
                if held.cls is not sets.FrozenSet:
                    worklist.append(b.assume(held.site_types, FIELDS))
    return found
