"""The primitives on lists, records and objects."""

from turnkit_fast.compiler.codegen import (
    conversion,
    dispatch,
    folding,
    lists,
    objects,
    records,
    sequences,
)
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import NeedsSeparateContainers
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const, simplified
from turnkit_fast.compiler.library import hashing, primitives
from turnkit_fast.compiler.library.containers import set_members
from turnkit_fast.compiler.semantics import comparisons, iteration
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.site_keys import ITEM, ORDERED
from turnkit_fast.compiler.typesystem.type_operations import constants_in, family
from turnkit_fast.compiler.typesystem.types import LENGTH, NEVER, WORD, Object, Record, Symbol, walk

# Two flags of a dict or a set.
_HOLDS_OBJECTS = "<holds objects>"
_HOLDS_VALUES = "<holds values>"
_COPYING_METHODS = ("__copy__", "__deepcopy__", "__reduce__", "__getstate__")


# Lists.


@intrinsic(primitives.append)
def _append(b: Builder, items: Value, item: Value) -> Value:
    lists.append(b, items, item)
    return NONE


@intrinsic(primitives.shorten)
def _shorten(b: Builder, items: Value, count: Value) -> Value:
    lists.shorten(b, items, count)
    return NONE


@intrinsic(primitives.started)
def _started(b: Builder, iterable: Value) -> Value:
    return iteration.started(b, iterable)


@intrinsic(primitives.as_text)
def _as_text(b: Builder, letters: Value) -> Value:
    return sequences.joined(b, str, [letters])


@intrinsic(primitives.as_item)
def _as_item(b: Builder, items: Value, item: Value) -> Value:
    b.types.learn(items.type.site_types, ITEM, item.type)
    return simplified(b.convert(item, b.assume(items.type.site_types, ITEM)))


@intrinsic(primitives.scratch)
def _scratch(b: Builder, items: Value) -> Value:
    items = sequences.view(b, items)
    item_type = items.type.item
    site_types = b.program.global_sites[primitives.scratch, item_type]
    result = lists.new(b, item_type, Value(LENGTH, items.length_register), site_types)
    sequences.copy_items(b, lists.view(b, result).register, item_type, items)
    return result


@intrinsic(primitives.new_counts)
def _new_counts(b: Builder) -> Value:
    return lists.empty(b, site_types=b.types.constants.counts)


# Dicts and sets.


@intrinsic(primitives.share_by_content)
def _share_by_content(b: Builder, container: Value, *contents: Value) -> Value:
    """Merge the container's allocation site with all others that hold the same classes.

    They then have one type, and so one copy of the library's code. A container that holds objects
    is left alone, since its type might come to contain itself.
    """
    program = b.program
    parts = [part for each in contents for part in walk(b.types.lift(each.type))]
    site_types = conversion.lifted(b, container).type.site_types
    holds_objects = any(isinstance(part, Object) for part in parts)
    b.set_flag(site_types, _HOLDS_OBJECTS if holds_objects else _HOLDS_VALUES)
    holds_both = all(site_types.get(flag) is not NEVER for flag in (_HOLDS_OBJECTS, _HOLDS_VALUES))
    if program.shares_containers and holds_both:
        raise NeedsSeparateContainers

    cls = class_of(container)
    if cls in set_members.SETS:
        # Once some set keeps its order, only the sets that do so are merged.
        if not program.shares_sets and not b.has_flag(site_types, ORDERED):
            return NONE
        cls = set
    if program.shares_containers and not holds_objects:
        constant_classes = frozenset(type(each) for part in parts for each in constants_in(part))
        outline = (cls, constant_classes, *map(family, parts))
        b.types.merge(program.global_sites[outline], site_types)
    return NONE


@intrinsic(hashing.hash_of, by_class=True)
def _hash_of(b: Builder, value: Value) -> Value | None:
    if value.is_const_or_symbol:
        return folding.tabulated(b, hashing.hash_of, [value])
    return None


# Records and objects.


@intrinsic(primitives.keywords)
def _keywords(b: Builder, named: Value) -> Value:
    pairs = zip(map(const, named.type.names), records.fields(b, named), strict=True)
    return records.make([records.make(pair) for pair in pairs])


@intrinsic(primitives.record)
def _record(b: Builder, cls: Value, *fields: Value) -> Value:
    if not cls.is_const:
        return dispatch.by_constant(b, cls, lambda one: _record(b, one, *fields))
    return records.make(fields, cls.constant, record_classes.declared_fields(cls.constant) or ())


@intrinsic(primitives.compared)
def _compared(b: Builder, value: Value) -> Value:
    cls = class_of(value)
    if cls.__hash__ is None:
        b.fail(TypeError)
    if record_classes.written(cls, "__eq__") or not record_classes.has_equality(cls):
        return const(())
    return value if issubclass(cls, tuple) else comparisons.compared_fields(b, value)


@intrinsic(primitives.copied)
def _copied(b: Builder, instance: Value, copy_field: Value) -> Value:
    """Copy an instance field by field, unless its class has its own way of being copied."""
    cls = class_of(instance)
    names = objects.field_names(b, instance)
    if (
        record_classes.has_written(cls, *_COPYING_METHODS)
        or record_classes.is_standard(cls.__module__)
        or record_classes.is_numpys(cls)
        or isinstance(instance.type, Symbol)
    ):
        raise b.refusal(f"copying a {cls.__name__} can't be compiled")
    fields = [b.call(copy_field, [each]) for each in objects.as_fields(b, instance, names)]
    if record_classes.is_record(cls):
        return records.make(fields, cls, names)
    result = objects.new(b, cls)
    for name, field in zip(names, fields, strict=True):
        objects.set_field(b, result, name, field)
    return result


@intrinsic(primitives.address, by_class=True)
def _address(b: Builder, value: Value) -> Value:
    value = conversion.lifted(b, value)
    if not isinstance(value.type, Object):
        return NONE
    return Value(WORD, b.emit(f"ptrtoint ptr {value.register} to i64"))


@intrinsic(primitives.own_text)
def _own_text(b: Builder, value: Value, show: Value) -> Value:
    cls = class_of(value)
    method = record_classes.written(cls, "__repr__")
    if show.holds(str):
        method = record_classes.written(cls, "__str__") or method
    if not method:
        raise b.refusal(f"{show.constant.__name__}() of this {cls.__name__} can't be compiled")
    return b.call(const(method), [value])


@intrinsic(primitives.freeze)
def _freeze(b: Builder, value: Value) -> Value:
    """Freeze one object, and return what it holds, so that the library can freeze that next."""
    if isinstance(value.type, Record):
        return records.make(records.fields(b, value))
    if not isinstance(value.type, Object):
        return const(())
    if value.type.cls is list:
        lists.freeze(b, value)
        return value
    if class_of(value).__module__ == "collections.abc":
        raise b.refusal("a cached iterator can't be compiled")
    objects.freeze(b, value)
    names = objects.field_names(b, value)
    return records.make([objects.get_field(b, value, name) for name in names])


@intrinsic(primitives.is_frozen)
def _is_frozen(b: Builder, value: Value) -> Value:
    return boolean(objects.is_frozen(b, conversion.lifted(b, value)))
