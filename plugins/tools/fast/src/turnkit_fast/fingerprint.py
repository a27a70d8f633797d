"""A digest of all that compiled rules can depend on: their code, and every constant it can reach.

Of the game, of classes and of modules, only attributes whose names appear in that code count. So
an edit to `render` compiles nothing again, while an edit to a helper in another file does.
"""

import collections
import hashlib
import os
from collections.abc import Iterable
from types import CodeType, EllipsisType, MappingProxyType, NoneType, NotImplementedType
from typing import Any

from turnkit_fast import outlines
from turnkit_fast.building import Identity
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.typesystem import types
from turnkit_fast.compiler.typesystem.layout import Layout

MAX_OBJECTS = 3000
_SIMPLE = {NoneType, bool, float, str, bytes, range, complex, EllipsisType, NotImplementedType}
_MAPPINGS = (dict, MappingProxyType, collections.Counter, collections.defaultdict)
_READ_ANY_ATTRIBUTE = {"getattr", "hasattr", "attrgetter"}
"""Code that uses one of these may read an attribute whose name appears nowhere in it."""


def fingerprint(
    game: Any, names: set[str], shapes: tuple[types.Type, ...], layout: Layout
) -> Identity | None:
    """Return the identity of the code that begins at the game's attributes of these names.

    Returns None if something can't be described, so that the code must not be cached.
    """
    walk = Walk(game, names)
    try:
        parts = [walk.describe(game)]
        parts += [walk.describe_shape(shape) for shape in shapes]
        parts += [walk.describe(symbol.value) for symbol in layout.numbers]
        parts += walk.describe_objects()
    except (outlines.Indescribable, RecursionError):
        return None
    return Identity(digest(parts), digest(walk.facts_of_this_process()))


def digest(parts: list[Any]) -> str:
    """Return a short text that stands for these descriptions."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class Walk:
    """A walk through everything that the rules can reach, which describes it as text.

    A value such as a tuple is described where it is met. An object with an identity gets a number
    there, and is described once at the end, so a cycle of objects does no harm.
    """

    def __init__(self, game: Any, names: set[str]) -> None:
        self.game = game
        self.names = set(names)
        """The names that appear in the code seen so far."""
        self.objects: list[Any] = []
        self.numbers: dict[int, int] = {}
        """The index in `objects`, by an object's `id`."""
        self.salted_sets: list[set_slots.AnySet] = []
        """The sets whose order differs from process to process."""
        self._described: dict[int, set[str]] = {}
        """The attributes that are done, by their object's number."""

    def describe_shape(self, shape: types.Type) -> str:
        """Return the description of the type of a state or a key."""
        return ascii([self._summary(kind) for kind in types.walk(shape)])

    def _summary(self, kind: Any) -> object:
        """Return what one type says by itself, without the types that it contains."""
        if isinstance(kind, types.Record):
            return (self.describe(kind.cls), kind.names, len(kind.items))
        if isinstance(kind, types.Symbol):
            return sorted(self.describe(choice.value) for choice in kind.choices)
        if isinstance(kind, types.Seq):
            return (kind.cls.__name__, kind.length)
        if isinstance(kind, types.Collection):
            return (kind.cls.__name__, kind.is_packed)
        if isinstance(kind, types.Union):
            return len(kind.variants)
        return kind

    def describe(self, value: Any) -> str:
        """Return the description of a value, or the number of an object."""
        cls = type(value)
        if cls is int:
            return hex(value)  # Python refuses to write a very large int in decimal.
        if cls in _SIMPLE:
            return ascii(value)
        if cls in (set, frozenset):
            return self._describe_set(value)
        if cls in (tuple, list):
            return f"{cls.__name__}({self._describe_each(value)})"
        if cls in _MAPPINGS:
            factory = self.describe(getattr(value, "default_factory", None))
            keys = self._describe_each(value)
            return f"{cls.__name__}({factory} {keys}: {self._describe_each(value.values())})"
        if cls is CodeType:
            return self._describe_code(value)
        if record_classes.is_record(cls) and value is not self.game:
            extras = self.describe(outlines.beyond_fields(value))
            fields = self._describe_each(record_classes.parts(value))
            return f"{self.describe(cls)}({fields} {extras})"
        return f"#{self.number_of(value)}"

    def _describe_each(self, values: Iterable[Any]) -> str:
        return ",".join(map(self.describe, values))

    def number_of(self, thing: Any) -> int:
        """Return an object's number. A new object gets the next one."""
        if id(thing) not in self.numbers:
            self.numbers[id(thing)] = len(self.objects)
            self.objects.append(thing)
            if len(self.objects) > MAX_OBJECTS:
                raise outlines.Indescribable
        return self.numbers[id(thing)]

    def _describe_set(self, members: set_slots.AnySet) -> str:
        """Return the description of a set, with its order if that is the same in every process."""
        class_name = type(members).__name__
        if set_slots.has_fixed_order(members):
            return f"{class_name}({self._describe_each(members)} {_occupied_slots(members)})"
        self.salted_sets.append(members)
        return f"{class_name}{sorted(map(self.describe, members))}"

    def _describe_code(self, code: CodeType) -> str:
        """Return the description of a function's bytecode, and note the names that it uses."""
        self.names.update(code.co_names)
        for constant in code.co_consts:
            if isinstance(constant, tuple):  # A `match` keeps its attributes' names in a tuple.
                self.names.update(name for name in constant if isinstance(name, str))
        place = (os.path.basename(code.co_filename), code.co_firstlineno, code.co_linetable)
        counts = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
        names = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
        parts = (code.co_code, code.co_exceptiontable, place, counts, names)
        return f"{parts!a} {self._describe_each(code.co_consts)}"

    def describe_objects(self) -> list[str]:
        """Describe the objects and their attributes, until no new object or name turns up."""
        parts: list[str] = []
        described = self._described
        known = 0
        while known < len(self.objects) + len(self.names):
            known = len(self.objects) + len(self.names)
            for number, thing in enumerate(self.objects):  # The list grows meanwhile.
                if number not in described:
                    described[number] = set()
                    parts.append(f"#{number} {self._describe_each(self.outline(thing))}")
                for name in sorted(self._readable_attributes(thing) - described[number]):
                    described[number].add(name)
                    value = self.attribute(thing, name)
                    parts.append(f"#{number}.{name} {self.describe(value)}")
        return parts

    def outline(self, thing: Any) -> list[Any]:
        """Return the values that make up an object. A subclass may watch them, or skip some."""
        return outlines.outline(thing, self.game)

    def attribute(self, thing: Any, name: str) -> Any:
        """Return the value of an attribute. A subclass may watch it, or leave it out."""
        return outlines.attribute(thing, name)

    def _readable_attributes(self, thing: Any) -> set[str]:
        """Return the names of an object's attributes that the code seen so far may read."""
        names = outlines.attribute_names(thing)
        if self.names & _READ_ANY_ATTRIBUTE:
            return names
        return names & self.names

    def facts_of_this_process(self) -> list[Any]:
        """Return the hashes, orders and addresses that are not the same in every process."""
        orders = [
            ([hash(member) for member in members], _occupied_slots(members))
            for members in self.salted_sets
        ]
        addresses = [id(thing) for thing in self.objects if thing is not self.game]
        return [hash("salt"), hash(None), orders, addresses]


def _occupied_slots(members: set_slots.AnySet) -> str:
    """Return one letter for each slot of a set's table: empty, deleted or holding a member."""
    if not set_slots.IS_KNOWN:
        return ""
    letters = {id(set_slots.EMPTY): ".", id(set_slots.DELETED): "x"}
    return "".join(letters.get(id(content), "o") for content in set_slots.slots_of(members))
