"""Chooses the readers for a game's states, by looking at the values that were seen in play."""

import collections
import math
from collections.abc import Callable
from typing import Any

from turnkit_learning.features.readers import (
    MAX_CODE,
    SEQUENCES,
    SETS,
    Attribute,
    Bits,
    Both,
    Category,
    Contents,
    Count,
    Item,
    Items,
    Length,
    Members,
    Reader,
    all_of,
    as_atom,
    contents_of,
)

MAX_INPUTS = 4_000
"""The most inputs of the network. A slot has one for each of its codes but 0."""
MAX_DEPTH = 8
MAX_MEMBERS = 1_000
"""A collection with more different members than this is a history, such as of earlier positions."""
MAX_COPIES = 8
MAX_BITS = 1_024
MAX_KEY = 2**62

FEW_NUMBERS = 4
"""With no more different numbers than this, they are names for things, and not amounts."""
FEW_WORDS = 32
COARSE_LEVELS = 16
SHORT_RECORD = 6
"""The items of a tuple of up to this fixed length are taken to mean different things."""
SHORT_STACK = 12
"""In a sequence whose length varies up to this, each place is read by itself too."""
OTHER = "<other>"
"""The first value of a category that must tell its own values from all else."""


def inputs_of(reader: Reader) -> int:
    return sum(slot.size - 1 for slot in reader.slots())


class Inference:
    """One walk through the parts of many states."""

    def __init__(self) -> None:
        self.left_out: dict[str, str] = {}
        """For the path of each part that varies and isn't read, the reason."""

    def reader_for(self, values: list[Any], path: str, room: int, depth: int = 0) -> Reader | None:
        """Return a reader with at most `room` inputs, or None if there is nothing to read."""
        if depth > MAX_DEPTH:
            self.left_out[path] = "it is nested too deeply"
            return None
        words = {value for value in values if isinstance(value, str)}
        are_words_atoms = len(words) <= FEW_WORDS or all(len(word) == 1 for word in words)
        groups = collections.defaultdict(list)
        for value in values:
            groups[_kind_of(value, are_words_atoms)].append(value)

        parts = {path: _for_atoms(groups.pop("atom", []), room, is_alone=not groups)}
        for kind, group in groups.items():
            if kind == "sequence":
                parts |= self._for_sequences(group, path, room, depth + 1)
            elif kind == "set":
                parts[f"{path}{{*}}"] = self._for_members(group, path, room, depth + 1)
            elif kind == "contents":
                inner = self.reader_for(list(map(contents_of, group)), path, room, depth + 1)
                parts[f"{path}[...]"] = inner and Contents(inner)
            else:
                parts |= self._for_objects(group, path, room, depth + 1)
        return self._those_that_fit(parts, room)

    def _those_that_fit(self, parts: dict[str, Reader | None], room: int) -> Reader | None:
        """Join the readers of some parts. The largest are left out, if there is no room."""
        readers = {path: reader for path, reader in parts.items() if reader}
        for path in sorted(readers, key=lambda path: inputs_of(readers[path])):
            room -= inputs_of(readers[path])
            if room < 0:
                self.left_out[path] = f"the network has room for only {MAX_INPUTS:,} inputs"
                del readers[path]
        return all_of(list(readers.values()))

    def _for_objects(
        self, objects: list[Any], path: str, room: int, depth: int
    ) -> dict[str, Reader | None]:
        names = {name: None for each in objects for name in attributes_of(each)}
        if not names:
            self.left_out[path] = f"a {type(objects[0]).__name__} can't be looked into"
        parts: dict[str, Reader | None] = {}
        for name in names:
            values = [getattr(each, name, None) for each in objects]
            reader = self.reader_for(values, f"{path}.{name}", room, depth)
            parts[f"{path}.{name}"] = reader and Attribute(name, reader)
        return parts

    def _for_sequences(
        self, sequences: list[Any], path: str, room: int, depth: int
    ) -> dict[str, Reader | None]:
        lengths = {len(each) for each in sequences}
        longest = max(lengths)

        def item(index: int) -> Reader | None:
            values = [each[index] if each else None for each in sequences]
            reader = self.reader_for(values, f"{path}[{index}]", room, depth)
            return reader and Item(index, reader)

        def items() -> Reader | None:
            values = [value for each in sequences for value in each]
            if len(lengths) > 1:
                values += [Absent()]
            reader = self.reader_for(values, f"{path}[*]", room // max(1, longest), depth)
            return reader and Items(longest, reader, len(reader.slots()))

        if len(lengths) == 1:
            kinds = {type(value) for value in sequences[-1] if isinstance(value, SEQUENCES + SETS)}
            is_mixed = bool(kinds) and len(set(map(type, sequences[-1]))) > 1
            if longest <= SHORT_RECORD or (is_mixed and longest <= SHORT_STACK):
                return {f"{path}[{index}]": item(index) for index in range(longest)}
            return {f"{path}[*]": items()}

        members = self._for_members(sequences, path, room, depth)
        if self.left_out.get(path) == _A_HISTORY:
            return {}
        length = _for_atoms([len(each) for each in sequences], room, is_alone=True)
        return {
            f"len({path})": length and Length(length),
            f"{path}{{*}}": members,
            f"{path}[-1]": item(-1),
            f"{path}[*]": items() if longest <= SHORT_STACK else None,
        }

    def _for_members(
        self, collections_: list[Any], path: str, room: int, depth: int
    ) -> Reader | None:
        every = [member for each in collections_ for member in each]
        reader = Inference().reader_for(_distinct(every), path, MAX_INPUTS, depth)
        if reader is None:
            length = _for_atoms([len(each) for each in collections_], room, is_alone=True)
            return length and Length(length)
        sizes = tuple(slot.size for slot in reader.slots())
        if math.prod(sizes) <= MAX_KEY:
            key_of = _remembering(Members(reader, sizes, (), 0).key_of)
            counts = [collections.Counter(map(key_of, each)) for each in collections_]
            keys = sorted({key for each in counts for key in each})
            most = max(max(each.values(), default=0) for each in counts)
            if len(keys) <= MAX_MEMBERS:
                return Members(reader, sizes, tuple(keys), min(most, MAX_COPIES))
        self.left_out[path] = _A_HISTORY
        return None


_A_HISTORY = "it has too many different members, as a history has"


class Absent:
    """Stands for an item beyond the end of a sequence."""


def _kind_of(value: Any, are_words_atoms: bool) -> str:
    atom = as_atom(value)
    if atom is not value or value is None or isinstance(value, int | float | Absent):
        return "atom"
    if isinstance(value, str) and are_words_atoms:
        return "atom"
    if isinstance(value, SEQUENCES) and not hasattr(value, "_fields"):
        return "sequence"
    if isinstance(value, SETS):
        return "set"
    return "object" if contents_of(value) is None else "contents"


def attributes_of(thing: Any) -> list[str]:
    """Return the names under which an object keeps its data."""
    if isinstance(thing, complex):
        return ["real", "imag"]
    if hasattr(thing, "denominator"):
        return ["numerator", "denominator"]
    names = [*getattr(thing, "_fields", ()), *getattr(thing, "__dict__", ())]
    for cls in type(thing).__mro__:
        slots = vars(cls).get("__slots__", ())
        names += [slots] if isinstance(slots, str) else slots
    return [name for name in names if not name.startswith(("__", "_attrs_"))]


def _for_atoms(values: list[Any], room: int, *, is_alone: bool) -> Reader | None:
    """Return the reader for numbers, words and the like. They may share a part with other kinds."""
    counts = collections.Counter(as_atom(value) for value in values)
    for absent in [atom for atom in counts if isinstance(atom, Absent)]:
        del counts[absent]
        is_alone = False
    numbers = [atom for atom in counts if isinstance(atom, int | float) and math.isfinite(atom)]
    if len(numbers) <= FEW_NUMBERS:
        return _category(counts, is_alone=is_alone)
    for number in numbers:
        del counts[number]
    reader = _for_numbers(numbers, room)
    others = _category(counts, is_alone=False)
    return Both(reader, others) if others else reader


def _category(counts: collections.Counter[Any], *, is_alone: bool) -> Reader | None:
    values = sorted(counts, key=lambda atom: (-counts[atom], repr(atom)))[:MAX_CODE]
    if not is_alone:
        values = [OTHER, *(value for value in values if value is not None)]
    return Category(tuple(values)) if len(values) > 1 else None


def _for_numbers(numbers: list[Any], room: int) -> Reader:
    """Return a count. A large int may as well be a set of bits, so it is read in both ways."""
    low, high = min(numbers), max(numbers)
    most_levels = max(2, min(MAX_CODE, room))
    if any(number != int(number) for number in numbers):
        levels = min(most_levels, 2 * COARSE_LEVELS)
        return Count(low, (high - low) / levels, levels)
    low, high = int(low), int(high)
    span = high - low + 1
    if span <= MAX_CODE:
        step = math.ceil(span / most_levels)
        return Count(low, step, math.ceil(span / step))
    bits = Bits(min(MAX_BITS, max(high, -low).bit_length()))
    if span > 2**16:
        return bits
    return Both(bits, Count(low, math.ceil(span / COARSE_LEVELS), COARSE_LEVELS))


def _distinct(values: list[Any]) -> list[Any]:
    """Return each object once. The states of one game share most of their members."""
    return list({id(value): value for value in values}.values())


def _remembering(function: Callable[[Any], int]) -> Callable[[Any], int]:
    """Return the function with a cache. It goes by identity, as a member needn't be hashable."""
    known: dict[int, tuple[Any, int]] = {}

    def remembering(value: Any) -> int:
        if id(value) not in known:
            known[id(value)] = value, function(value)
        return known[id(value)][1]

    return remembering
