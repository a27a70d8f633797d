"""Notices, quickly, that something which was compiled as a constant may have changed."""

import itertools
import operator
from collections.abc import Callable, Collection
from typing import Any

from turnkit_fast.functions.places import Key, Place


def are_identical(now: Collection[Any], before: Collection[Any]) -> bool:
    """Do both hold the very same objects, in the same order?"""
    return len(now) == len(before) and all(map(operator.is_, now, before))


class Watch:
    """What some places and containers held when a function was surveyed."""

    def __init__(self) -> None:
        self._texts: list[tuple[Callable[[], object], object]] = []
        self._places: dict[Key, tuple[Place, Any]] = {}
        self._readers: list[Callable[[], Collection[Any]]] = []
        self._counts: list[int] = []
        self._values: list[Any] = []
        """How many values each reader returned, and all of those in one list."""

    def add_place(self, place: Place) -> None:
        self._places[place.key] = (place, place.read())

    def add(self, read: Callable[[], Collection[Any]]) -> None:
        """Watch the values that this function returns."""
        values = read()
        self._readers.append(read)
        self._counts.append(len(values))
        self._values += values

    def add_description(self, describe: Callable[[], object]) -> None:
        """Watch a constant, such as a numpy array, that can only be compared by its description."""
        self._texts.append((describe, describe()))

    def changed_places(self) -> list[Place]:
        """Return the places that have been given another value."""
        return [place for place, value in self._places.values() if place.read() is not value]

    def is_unchanged(self) -> bool:
        if self.changed_places() or any(describe() != text for describe, text in self._texts):
            return False
        readings = [read() for read in self._readers]
        values = itertools.chain.from_iterable(readings)
        are_as_many = list(map(len, readings)) == self._counts
        return are_as_many and all(map(operator.is_, values, self._values))
