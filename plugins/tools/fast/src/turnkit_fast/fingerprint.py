"""A digest of all that compiled rules can depend on: their code, and every constant it can reach.

Of the game, of classes and of modules, only attributes whose names appear in that code count. So
an edit to `render` compiles nothing again, while an edit to a helper in another file does.
"""

import collections
import dataclasses
import enum
import functools
import hashlib
import os
from collections.abc import Iterable, Iterator
from types import (
    BuiltinMethodType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import attrs

from turnkit_fast.building import Identity
from turnkit_fast.compiler.cache_analysis import cache_keys, cached_results
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.frontend.source import names_in
from turnkit_fast.compiler.typesystem import types
from turnkit_fast.compiler.typesystem.layout import Layout

RULES = (
    *("seats", "turn", "moves", "apply", "outcome", "chances", "key", "evaluate"),
    *("promising_moves", "is_solved", "previous_states", "cost", "heuristic"),
)
MAX_OBJECTS = 3000
_SIMPLE = {type(None), bool, float, str, bytes, range, complex, type(...), type(NotImplemented)}
_BY_ANY_NAME = {"getattr", "hasattr", "attrgetter"}
_UNUSED = {"__attrs_init_subclass__", "__init_subclass__", "__getstate__", "__setstate__"}


class _Unknown(Exception):
    """Something that can't be described."""


def fingerprint(game: Any, shapes: tuple[types.Type, ...], layout: Layout) -> Identity | None:
    """None if there is no telling, so that the code must not be cached."""
    walk = _Walk(game)
    try:
        parts = [walk.describe(game), *map(walk.shape, shapes)]
        parts += [walk.describe(symbol.value) for symbol in layout.numbers]
        parts += walk.rest()
    except (_Unknown, RecursionError):
        return None
    return Identity(_digest(parts), _digest(walk.salted()))


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class _Walk:
    def __init__(self, game: Any) -> None:
        self.game = game
        self.names = set(RULES)
        self.numbers: dict[int, int] = {}
        self.objects: list[Any] = []
        """All that has an identity. Each is described once, and else only by its number."""
        self.asked: list[set[str]] = []
        self.salted_sets: list[set_slots.AnySet] = []

    def shape(self, shape: types.Type) -> str:
        def one(kind: Any) -> object:
            if isinstance(kind, types.Record):
                return (self.describe(kind.cls), kind.names, len(kind.items))
            if isinstance(kind, types.Symbol):
                return sorted(self.describe(choice.value) for choice in kind.choices)
            if isinstance(kind, types.Seq):
                return (kind.cls.__name__, kind.length)
            if isinstance(kind, types.Collection):
                return (kind.cls.__name__, kind.is_packed)
            return len(kind.variants) if isinstance(kind, types.Union) else kind

        return ascii([one(kind) for kind in types.walk(shape)])

    def describe(self, value: Any) -> str:
        cls = type(value)
        if cls is int or cls in _SIMPLE:
            return hex(value) if cls is int else ascii(value)
        if cls in (set, frozenset):
            return self.of_set(value)
        if cls in (tuple, list):
            return f"{cls.__name__}({self.all(value)})"
        if cls in (dict, MappingProxyType, collections.Counter, collections.defaultdict):
            factory = self.describe(getattr(value, "default_factory", None))
            return f"{cls.__name__}({factory} {self.all(value)}: {self.all(value.values())})"
        if cls is CodeType:
            return self.code(value)
        if record_classes.is_record(cls) and value is not self.game:
            more = self.describe(_beyond_fields(value))
            return f"{self.describe(cls)}({self.all(record_classes.parts(value))} {more})"
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
            if len(self.objects) > MAX_OBJECTS:
                raise _Unknown
        return f"#{self.numbers[id(value)]}"

    def of_set(self, members: set_slots.AnySet) -> str:
        if set_slots.has_fixed_order(members):
            return f"{type(members).__name__}({self.all(members)} {_occupied(members)})"
        self.salted_sets.append(members)
        return f"{type(members).__name__}{sorted(map(self.describe, members))}"

    def salted(self) -> list[Any]:
        """The hashes and orders that are not the same in every process."""
        orders = [([hash(member) for member in s], _occupied(s)) for s in self.salted_sets]
        addresses = [id(thing) for thing in self.objects if thing is not self.game]
        return [hash("salt"), hash(None), orders, addresses]

    def all(self, values: Iterable[Any]) -> str:
        return ",".join(map(self.describe, values))

    def code(self, code: CodeType) -> str:
        self.names.update(code.co_names)
        for names in (each for each in code.co_consts if isinstance(each, tuple)):
            self.names.update(name for name in names if isinstance(name, str))  # as in `match`
        place = (os.path.basename(code.co_filename), code.co_firstlineno, code.co_linetable)
        counts = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
        names = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
        parts = (code.co_code, code.co_exceptiontable, place, counts, names)
        return f"{parts!a} {self.all(code.co_consts)}"

    def rest(self) -> list[str]:
        """Describe the objects, and their attributes, until no new object or name turns up."""
        parts: list[str] = []
        known = 0
        while known < len(self.objects) + len(self.names):
            known = len(self.objects) + len(self.names)
            for number, thing in enumerate(self.objects):
                if number == len(self.asked):
                    self.asked.append(set())
                    parts.append(f"#{number} {self.outline(thing)}")
                for name in sorted(self.wanted(thing) - self.asked[number]):
                    self.asked[number].add(name)
                    parts.append(f"#{number}.{name} {self.describe(_attribute(thing, name))}")
        return parts

    def outline(self, thing: Any) -> str:
        if isinstance(thing, ModuleType) and record_classes.is_standard(thing.__name__):
            return thing.__name__
        if isinstance(thing, ModuleType):
            return "module"
        if isinstance(thing, type):
            return self.of_class(thing)
        if record_classes.is_written(thing):
            return self.of_function(thing)
        if isinstance(thing, MethodType):
            return self.all([thing.__func__, thing.__self__])
        if isinstance(thing, property):
            return self.all([type(thing), thing.fget, thing.fset])
        if isinstance(thing, functools.cached_property):
            return self.all([type(thing), thing.func])
        if isinstance(thing, FunctionType | BuiltinMethodType) or hasattr(
            type(thing), "__objclass__"
        ):
            owner = getattr(thing, "__self__", None)
            return f"{getattr(thing, '__module__', '')}.{thing.__qualname__} {self.describe(owner)}"
        if isinstance(thing, cache_keys.CACHED):
            used = {part.cls.__qualname__ for part in cache_keys.parts_in_cache(thing)}
            unusual = sorted(used - {"int", "str", "tuple"})
            contents = [unusual, int(cached_results.largest_difference(thing))]
            return self.all([type(thing), thing.__wrapped__, thing.cache_parameters(), contents])
        if wrapped := getattr(thing, "__dict__", {}).get(
            "__wrapped__", getattr(thing, "__func__", None)
        ):
            return self.all([type(thing), wrapped])
        if isinstance(thing, enum.Enum):
            return self.all([type(thing), thing.name, thing.value])
        if (
            record_classes.find(type(thing), "__new__") is object.__new__
        ):  # Just a class and fields.
            fields = () if thing is self.game else record_classes.field_names(thing)
            is_compared = record_classes.has_equality(type(thing))
            return self.all(
                [type(thing), *(getattr(thing, n, None) for n in fields if is_compared)]
            )
        try:
            return self.all(map(_listed, thing.__reduce_ex__(4)))
        except Exception as error:
            raise _Unknown from error

    def of_function(self, function: FunctionType) -> str:
        cells = []
        for cell in function.__closure__ or ():
            try:
                cells.append(cell.cell_contents)
            except ValueError:
                cells.append(...)
        names = sorted(names_in(function.__code__) & function.__globals__.keys())
        reached = {name: function.__globals__[name] for name in names}
        defaults = (function.__defaults__, function.__kwdefaults__)
        return self.all([function.__code__, defaults, cells, reached])

    def of_class(self, cls: Any) -> str:
        if record_classes.is_standard(cls.__module__):
            return f"{cls.__module__}.{cls.__qualname__}"
        fields: list[Any] = [getattr(cls, "_fields", ()), getattr(cls, "_field_defaults", ())]
        for each in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
            default = (each.default, each.default_factory)
            fields.append((each.name, *default, each.init, each.compare, each.kw_only))
        for field in attrs.fields(cls) if attrs.has(cls) and cls is not type(self.game) else ():
            default = getattr(field.default, "factory", field.default)
            flags = (field.init, field.eq, field.order, field.kw_only, bool(field.validator))
            keys = (field.eq_key, field.order_key, getattr(field.default, "takes_self", None))
            fields.append((field.name, field.alias, default, field.converter, flags, keys))
        special = {
            name: thing
            if record_classes.is_written(getattr(thing, "__wrapped__", thing))
            or name == "__match_args__"
            else None
            for name, thing in sorted(vars(cls).items())
            if name.startswith("__") or name == "_missing_"
            if name not in _UNUSED and not name.startswith(("__slotnames", "__annotat"))
        }
        members = dict(cls.__members__) if issubclass(cls, enum.Enum) else None
        is_record = record_classes.is_record(cls)
        return self.all(
            [cls.__name__, type(cls), cls.__bases__, fields, special, members, is_record]
        )

    def wanted(self, thing: Any) -> set[str]:
        """Which of its attributes the code may read."""
        if isinstance(thing, ModuleType | type):
            module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            own = set() if record_classes.is_standard(module) else set(vars(thing))
        elif record_classes.is_standard(type(thing).__module__) and not hasattr(thing, "__dict__"):
            return set()
        else:
            lazy = [n for c in type(thing).__mro__ for n, v in vars(c).items() if _is_field(v)]
            own = {*lazy, *getattr(thing, "__dict__", ())}
        own = {name for name in own if not name.startswith(("__", "_abc_"))}
        return own if self.names & _BY_ANY_NAME else own & self.names


def _occupied(members: set_slots.AnySet) -> str:
    """One letter for each slot of the set's table, which says whether a member is there."""
    letters = {id(set_slots.EMPTY): ".", id(set_slots.DELETED): "x"}
    slots = set_slots.slots_of(members) if set_slots.IS_KNOWN else []
    return "".join(letters.get(id(content), "o") for content in slots)


def _beyond_fields(record: Any) -> dict[str, Any]:
    """What a frozen instance was given after it was made, as by `__post_init__`."""
    cls, fields = type(record), record_classes.field_names(record)
    given = getattr(record, "__dict__", {})
    return {
        k: v
        for k, v in given.items()
        if k not in fields and not _is_field(record_classes.find(cls, k))
    }


def _is_field(member: Any) -> bool:
    return isinstance(member, functools.cached_property | MemberDescriptorType)


def _attribute(thing: Any, name: str) -> Any:
    if isinstance(thing, ModuleType | type):
        return None if _is_accessor(vars(thing)[name]) else vars(thing)[name]
    try:
        return getattr(thing, name)
    except Exception as error:
        return type(error)


def _is_accessor(member: Any) -> bool:
    """Slots, and the fields of a NamedTuple, which the class's list of fields covers."""
    cls = type(member)
    return (
        hasattr(cls, "__set__")
        and record_classes.is_standard(cls.__module__)
        and cls is not property
    )


def _listed(part: Any) -> Any:
    return list(part) if isinstance(part, Iterator) else part
