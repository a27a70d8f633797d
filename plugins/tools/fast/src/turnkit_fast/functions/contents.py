"""Finds the types of the values that a function's variables hold, before it is compiled."""

from typing import Any

from turnkit import Parcel
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.typesystem.shapes import ShapeLearner
from turnkit_fast.compiler.typesystem.surroundings import ARGUMENT, Content, Group, Variables
from turnkit_fast.compiler.typesystem.types import LENGTH, WORD, Collection, Int, Seq, Type
from turnkit_fast.functions import values
from turnkit_fast.functions.values import Sort

MAX_GROUPS = 200
_BYTE = Int(-128, 127)
_SHORT = Int(-(2**15), 2**15 - 1)


class Contents:
    """The types that have been seen so far, in all the calls for which a function was compiled.

    All instances of a class are one group. So are all lists, or dicts, in one part of a group.
    """

    def __init__(self) -> None:
        self.root = Group("variables", Variables)
        self.seen: list[Content] = []
        self.misses = 0
        """How often a value has not fitted."""
        self._groups: dict[tuple[str, type], Group] = {}
        self._group_of: dict[int, Group] = {}
        self._waiting: list[Any] = []

    def forget_objects(self) -> None:
        """Look into every object again, when it is next met."""
        self._group_of.clear()

    def learn(self, field: str, value: Any) -> None:
        """Add the types of a variable's value, and of all the objects that it leads to."""
        examples = {(self.root, field): [self._example(value, field)]}
        while self._waiting:
            thing = self._waiting.pop()
            group = self._group_of[id(thing)]
            for part, members in values.parts_of(thing).items():
                path = f"{group.name}.{part}"
                found = examples.setdefault((group, part), [])
                found += [self._example(member, path) for member in members]
        for (group, part), found in examples.items():
            kind = _Learner(self.misses).of(found)
            is_handed_in = group.cls is Parcel or (group is self.root and ARGUMENT in part)
            if is_handed_in and isinstance(kind, Seq):  # The next call's may have another length.
                kind = Seq(kind.cls, kind.item, LENGTH)
            content = Content(group, part, kind)
            if found and content not in self.seen:
                self.seen.append(content)

    def _example(self, value: Any, path: str) -> Any:
        """Return the value with a group in the place of each object."""
        sort = values.sort_of(value)
        if sort is Sort.RECORD:
            parts = record_classes.parts(value)
            if all(type(part) is int for part in parts):
                return value
            examples = [self._example(part, f"{path}.part") for part in parts]
            return record_classes.assemble(type(value), record_classes.field_names(value), examples)
        if sort is not Sort.OBJECT:
            return value
        if id(value) not in self._group_of:
            self._group_of[id(value)] = self._group(path, type(value))
            self._waiting.append(value)
        return self._group_of[id(value)]

    def _group(self, path: str, cls: type) -> Group:
        is_container = issubclass(cls, list | dict) or foreign_values.is_array_class(cls)
        name = path if is_container else cls.__qualname__
        if (name, cls) not in self._groups:
            if len(self._groups) >= MAX_GROUPS:
                raise Refusal("lists or dicts that nest so deeply can't outlast a call")
            self._groups[name, cls] = Group(name, cls)
        return self._groups[name, cls]


class _Learner(ShapeLearner):
    """Leaves more room than for a position. A counter or a list may grow without end."""

    def is_symbol(self, cls: type, examples: list[Any]) -> bool:
        return (
            values.sort_of(examples[0]) is Sort.CONSTANT
            or cls is Group
            or (cls is str and super().is_symbol(cls, examples))
        )

    def ints(self, low: int, high: int) -> Int:
        seen = Int(low, high)
        if self._is_in_sequence and seen.within(_BYTE) and not self.misses:
            return _BYTE  # These are probably a board's cells.
        if self._is_in_sequence and seen.within(_SHORT) and not self.misses:
            return _SHORT  # These may be weights, of which the processor can add many at once.
        return WORD if seen.within(WORD) else super().ints(low, high)

    def lengths(self, low: int, high: int) -> Int:
        return Int(low, high) if low == high else LENGTH

    def containers(self, cls: type, examples: list[Any], depth: int) -> Type:
        return Collection(cls, Seq(tuple, self.sequence(examples, depth).item, LENGTH))
