"""Keeps Python's objects and their words in step, from one call of a compiled function to the next.

A table may have a million entries, and a call changes few of them. So each object's words are kept,
and are made again only if Python has changed the object meanwhile. `library/lasting.py` has the
layout of the input and of the output.
"""

import collections
import contextlib
import itertools
import random
from array import array
from typing import Any

import attrs

from turnkit import Budget, LimitReached, Parcel
from turnkit_fast.compiler.frontend import foreign_values
from turnkit_fast.compiler.library import outsiders, twister, wire
from turnkit_fast.compiler.typesystem.surroundings import Variables
from turnkit_fast.compiler.typesystem.types import Const
from turnkit_fast.functions import values
from turnkit_fast.functions.encoding import Decoder, Encoder
from turnkit_fast.functions.seals import Seal
from turnkit_fast.functions.services import Services
from turnkit_fast.functions.surveying import Survey
from turnkit_fast.functions.values import Misfit
from turnkit_fast.functions.watching import are_identical

_END = wire.head(wire.END)
_PATCH = wire.head(wire.PATCH)
_SLACK = 10_000
"""Unused numbers and overwritten entries are cleared out once they are this many, and the most."""
_MANY_WORDS = 1_000
_MOST_KEPT = 4

KeptWords = dict[int, tuple[Any, "array[int]"]]
"""The latest large values that can't change, such as tuples of weights, with their words.

The key is the value's `id`.
"""


@attrs.define(eq=False)
class _Twin:
    """One of Python's objects, with the words that stand for its contents."""

    thing: Any
    number: int
    words: "array[int]" = attrs.Factory(lambda: array("q"))
    referred: list[int] = attrs.Factory(list)
    """The numbers of the objects that the words refer to."""
    held: list[Any] | None = None
    """All that the object held when the words were last right."""
    entries: int = 0
    """For a dict, how many entries the words have. A later one may overwrite an earlier one."""

    @property
    def is_array(self) -> bool:
        """Is it one of numpy's arrays? Compiled code never changes those."""
        return foreign_values.is_array_class(type(self.thing))

    def is_unchanged(self) -> bool:
        """Do the words still stand for what the object holds?"""
        if self.held is None or type(self.thing) in (Parcel, *outsiders.CLASSES):
            return False
        now = self.holds_now()
        return now == self.held if self.is_array else are_identical(now, self.held)

    def holds_now(self) -> list[Any]:
        """Return the values that the words must stand for, in their order."""
        thing = self.thing
        if isinstance(thing, list):
            return thing.copy()
        if self.is_array:
            return [thing.dtype, thing.shape, thing.strides, thing.tobytes()]
        fields = itertools.chain.from_iterable(values.fields_of(thing).items())
        return [*fields, *thing, *thing.values()] if isinstance(thing, dict) else list(fields)


class Mirror:
    """The twins of all the objects that the `variables` lead to."""

    def __init__(self, survey: Survey, kept: KeptWords) -> None:
        self.variables: Any = Variables()
        self._kept = kept
        self._survey = survey
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._twins: dict[int, _Twin] = {}
        self._numbers: dict[int, int] = {}
        """The number of each object, by its `id`."""
        self._count = 0
        self._add(self.variables, 0)

    def _add(self, thing: Any, number: int) -> None:
        self._twins[number] = _Twin(thing, number)
        self._numbers[id(thing)] = number
        self._count = max(self._count, number + 1)

    # From Python to compiled code.

    def input(self, services: Services) -> "array[int]":
        """Return the words for all the objects as they are now. Raises `Misfit`."""
        if self._count > 2 * len(self._twins) + _SLACK:
            self._start_afresh()
        words = array("q", [0])
        reached = [self._twins[0]]
        seen = {0}
        for twin in reached:  # The list grows during the loop.
            if not twin.is_unchanged():
                self._encode(twin, services)
            words.append(twin.number)
            words += twin.words
            words.append(_END)
            for number in twin.referred:
                if number not in seen:
                    seen.add(number)
                    reached.append(self._twins[number])
        self._twins = {twin.number: twin for twin in reached}
        self._numbers = {id(twin.thing): twin.number for twin in reached}
        words[0] = self._count
        words.append(_END)
        return words

    def _encode(self, twin: _Twin, services: Services) -> None:
        referred = []

        def number_of_object(thing: Any) -> int:
            if id(thing) in self._survey.mutable_constants and type(thing) is not random.Random:
                raise Misfit("a constant")
            if id(thing) not in self._numbers:
                self._add(thing, self._count)
            referred.append(self._numbers[id(thing)])
            return referred[-1]

        thing = twin.thing
        seal = thing.seal if type(thing) is Parcel else None
        if isinstance(seal, Seal) and seal.survey is self._survey:
            twin.words, twin.referred, twin.held = seal.words, [], []
            return
        encoder = Encoder(self._number_of_constant, number_of_object)
        if isinstance(thing, random.Random):
            _, state, gauss_next = thing.getstate()
            encoder.words += state
            pairs = [("gauss_next", gauss_next)]
        elif isinstance(thing, Budget):
            pairs = list(services.fields_for(thing).items())
        else:
            pairs = list(values.fields_of(thing).items())
        if isinstance(thing, dict):
            pairs += thing.items()
        words = array("q")
        for value in thing if isinstance(thing, list) else itertools.chain.from_iterable(pairs):
            if thing is self.variables:
                words += self._words_of_variable(value, encoder, referred)
            else:
                encoder.put(value)
        words.fromlist(encoder.words)
        twin.words, twin.referred, twin.entries = words, referred, len(pairs)
        twin.held = twin.holds_now()

    def _words_of_variable(self, value: Any, encoder: Encoder, referred: list[int]) -> "array[int]":
        """Return a value's words. Those of a large one are kept, as it is often passed again."""
        if id(value) in self._kept:
            return self._kept[id(value)][1]
        objects_before = len(referred)
        encoder.put(value)
        words = array("q", encoder.words)
        encoder.words.clear()
        if len(words) >= _MANY_WORDS and len(referred) == objects_before:
            self._kept[id(value)] = value, words
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return words

    def _number_of_constant(self, constant: Any) -> int:
        game = self._survey.game
        if type(constant) is type(game) and Const(constant) == Const(game):
            constant = game
        if id(constant) not in self._survey.numbers:
            raise Misfit("a new constant")
        return self._survey.numbers[id(constant)]

    # From compiled code to Python.

    def take_output(self, output: bytes) -> None:
        """Make Python's objects hold what the compiled code has left in its copies of them."""
        words = memoryview(output).cast("q")
        place = 0
        while place < len(words):
            number, references, length = words[place : place + 3]
            contents = array("q")
            contents.frombytes(words[place + 3 : place + 3 + length].cast("B"))
            place += 3 + length
            twin = self._twins[number]
            if type(twin.thing) is Parcel and not references:
                if twin.held is None or contents != twin.words:
                    twin.thing.opened, twin.thing.seal = None, Seal(contents, self._survey)
            elif contents[:1].tolist() == [_PATCH]:
                self._patch(twin, contents[1:])
            elif not twin.is_array and (twin.held is None or contents != twin.words):
                self._replace(twin, contents)

    def decode(self, words: list[int], referred: list[int]) -> list[Any]:
        """Return the values in some words. The numbers of their objects are added to `referred`."""

        def object_for(number: int, cls: Any) -> Any:
            if number not in self._twins:
                is_builtin = issubclass(cls, list | dict | random.Random)
                self._add(cls() if is_builtin else object.__new__(cls), number)
            referred.append(number)
            return self._twins[number].thing

        return Decoder(words, self._survey.objects, object_for).take()

    def _patch(self, twin: _Twin, words: "array[int]") -> None:
        """Add or overwrite some of a dict's entries."""
        if not words:
            return
        twin.held = None
        found = self.decode(words.tolist(), twin.referred)
        dict.update(twin.thing, zip(found[::2], found[1::2], strict=True))
        twin.words += words
        twin.entries += len(found) // 2
        if twin.entries <= 2 * len(twin.thing) + _SLACK:
            twin.held = twin.holds_now()

    def _replace(self, twin: _Twin, words: "array[int]") -> None:
        """Give an object new contents."""
        thing = twin.thing
        twin.held, twin.referred = None, []
        found = self.decode(words.tolist(), twin.referred)
        if isinstance(thing, list):
            thing[:] = found
        elif isinstance(thing, random.Random):
            version, _, _ = thing.getstate()
            thing.setstate((version, tuple(found[: twister.WORDS + 1]), found[-1]))
        else:
            pairs = list(zip(found[::2], found[1::2], strict=True))
            twin.entries = len(pairs)
            _fill(thing, pairs)
        twin.words, twin.held = words, twin.holds_now()


def _fill(thing: Any, pairs: list[tuple[Any, Any]]) -> None:
    """Give a dict these entries, or an instance these fields."""
    if isinstance(thing, Budget):
        with contextlib.suppress(LimitReached):  # The code has had its say, and has ended.
            thing.spend(dict(pairs)["spent"] - thing.spent)
        return
    if not isinstance(thing, dict):
        for name, value in pairs:
            object.__setattr__(thing, name, value)
        return
    if isinstance(thing, collections.defaultdict):
        _, thing.default_factory = pairs.pop(0)
    thing.clear()
    dict.update(thing, pairs)
