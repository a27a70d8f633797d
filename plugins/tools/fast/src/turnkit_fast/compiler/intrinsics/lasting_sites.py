"""The allocation sites of the objects that outlast a call of a function under `turnkit.compiled`.

They begin with the types of the objects that exist already, and widen like any other site.
"""

import collections
from typing import Any

from turnkit_fast.compiler.codegen import lists, memory, objects, outside
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import outsiders, twister
from turnkit_fast.compiler.library.containers import dicts, sets, stand_ins
from turnkit_fast.compiler.typesystem.site_keys import FIELDS, ITEM, RESIZED
from turnkit_fast.compiler.typesystem.surroundings import Group, Variables
from turnkit_fast.compiler.typesystem.type_operations import constants_in, objects_in, symbol_of
from turnkit_fast.compiler.typesystem.types import (
    NEVER,
    Collection,
    Const,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
)

_TAGS = "<tags>"
"""The key for a site's tags. Merging two sites joins them, which makes the code stale."""
_DICTS = (dict, collections.defaultdict, collections.Counter)
_ADVICE: dict[type, str] = {
    set: "use a dict in its place",
    collections.deque: "use a list in its place",
}


class _Tag:
    """A number for a site. An int would be widened to an interval."""

    def __init__(self, number: int) -> None:
        self.number = number


def learn_contents(b: Builder) -> None:
    """Give each group's site the types that its objects were seen to hold."""
    assert b.program.surroundings
    for group, part, kind in b.program.surroundings.contents:
        site_types = _type_of_group(b, group).site_types
        if group.cls in _DICTS and part != "_factory":
            inner = b.program.global_sites[group, part]
            b.set_flag(inner, RESIZED)
            b.types.learn(site_types, part, Object(list, inner))
            site_types, part = inner, ITEM
        b.types.learn(site_types, part, _with_objects(b, kind))


def _type_of_group(b: Builder, group: Group) -> Object:
    site_types = outside.site(b) if group.cls is Variables else b.program.global_sites[group]
    return Object(stand_ins.CLASSES.get(group.cls) or outsiders.stand_in_for(group.cls), site_types)


def _with_objects(b: Builder, kind: Type) -> Type:
    """Return a type with an `Object` in the place of each group and each frozenset."""
    if isinstance(kind, Symbol):
        choices = [choice.value for choice in b.layout.choices(kind)]
        groups = [_type_of_group(b, each) for each in choices if isinstance(each, Group)]
        others = symbol_of(each for each in choices if not isinstance(each, Group))
        return b.types.join_all([others, *groups])
    if isinstance(kind, Record):
        return Record(kind.cls, tuple(_with_objects(b, item) for item in kind.items), kind.names)
    if isinstance(kind, Seq):
        return Seq(kind.cls, _with_objects(b, kind.item), kind.length)
    if isinstance(kind, Union):
        return b.types.join_all(_with_objects(b, variant) for variant in kind.variants)
    if isinstance(kind, Collection):
        site_types = b.program.global_sites[kind]
        b.types.learn(site_types, ITEM, _with_objects(b, kind.members.item))
        return Object(sets.FrozenSet, site_types)
    return kind


def python_class(kind: Object) -> type:
    """Return the class that the objects of a type have in Python."""
    return class_of(Value(kind))


def number_of(b: Builder, constant: Any) -> int:
    """Return the number by which Python knows a class, a function or another constant."""
    assert b.program.surroundings
    number = b.program.surroundings.constants.get(id(constant))
    if number is None:
        cls = constant if isinstance(constant, type) else class_of(const(constant))
        raise b.refusal(f"a {cls.__name__} can't be returned, printed or kept for a later call")
    return number


def tag_of(b: Builder, kind: Object) -> int:
    """Return the number that stands for an object's class and site in the ledger."""
    key = f"{_TAGS} {number_of(b, python_class(kind))}"
    if kind.site_types.get(key) is NEVER:
        b.types.learn(kind.site_types, key, Const(_Tag(next(b.program.serial_numbers))))
    number: int = min(tag.number for tag in constants_in(b.assume(kind.site_types, key)))
    return number


def fields_of(b: Builder, kind: Object) -> dict[str, Type]:
    """Return the fields that Python sees. A dict's or a generator's contents are no fields."""
    record = b.assume(kind.site_types, FIELDS)
    fields = dict(zip(record.names, record.items, strict=True))
    if issubclass(kind.cls, dicts.Dict) or kind.cls is twister.Twister:
        return {name: fields[name] for name in ("_factory", "gauss_next") if name in fields}
    return fields


def all_types(b: Builder) -> list[Object]:
    """Return the type of each list, dict and instance that the variables can lead to."""
    found = [Object(Variables, outside.site(b))]
    for kind in found:  # The list grows during the loop.
        for part in _parts(b, kind):
            for held in objects_in(part):
                if held.cls is not sets.FrozenSet and held not in found:
                    found.append(held)
    return found


def _parts(b: Builder, kind: Object) -> list[Type]:
    """Return the types of all that an object may hold. Refuse an object that can't be copied."""
    cls = python_class(kind)
    memory.mark_escaping(b, kind)
    if cls is list:
        b.set_flag(kind.site_types, RESIZED)  # It is filled item by item.
        return [b.assume(kind.site_types, ITEM)]
    parts = list(fields_of(b, kind).values())
    if cls in _DICTS:
        for name in ("_keys", "_values"):
            inner = b.assume(kind.site_types, name)
            parts.append(b.assume(inner.site_types, ITEM) if isinstance(inner, Object) else NEVER)
    elif cls not in (Variables, *outsiders.CLASSES) and (
        record_classes.is_standard(cls.__module__) or record_classes.is_ours(cls)
    ):
        advice = _ADVICE.get(cls, "make a list of it")
        raise b.refusal(f"a {cls.__name__} can't be returned or kept for a later call; {advice}")
    return parts


def new(b: Builder, kind: Object) -> Value:
    """Return a new, empty object of this type."""
    memory.mark_escaping(b, kind)
    cls = python_class(kind)
    if cls is list:
        return lists.empty(b, site_types=kind.site_types)
    if cls not in (*_DICTS, *outsiders.CLASSES):
        return objects.new(b, kind.cls, kind.site_types)
    made = b.call(const(outsiders.CLASSES.get(cls, cls)), [])
    b.types.merge(kind.site_types, made.type.site_types)
    return made
