"""The kinds of place in which rules can keep something, each with a way to read and to write it."""

import sys
from typing import Any, Protocol

ABSENT = object()
"""Stands for the value of an attribute or a global that does not exist."""


class Variable(Protocol):
    """Something that can change, with the name that the author knows it by."""

    name: str

    def read(self) -> list[Any]:
        """Return a shallow copy of what the variable holds."""

    def write(self, content: list[Any]) -> None:
        """Put back what `read` returned."""


class Attribute:
    """An attribute of an object, a class or a closure's cell, which may be absent.

    It bypasses the owner's own methods for attributes, since the owner may be frozen.
    """

    def __init__(self, name: str, owner: Any, attribute: str) -> None:
        self.name = name
        self.owner = owner
        self.attribute = attribute

    def read(self) -> list[Any]:
        if isinstance(self.owner, type):
            return [vars(self.owner).get(self.attribute, ABSENT)]
        try:
            return [object.__getattribute__(self.owner, self.attribute)]
        except (AttributeError, ValueError):  # An empty cell of a closure raises ValueError.
            return [ABSENT]

    def write(self, content: list[Any]) -> None:
        [value] = content
        base: Any = type if isinstance(self.owner, type) else object
        if value is ABSENT:
            base.__delattr__(self.owner, self.attribute)
        else:
            base.__setattr__(self.owner, self.attribute, value)


class Global:
    """One name in a module's globals, which may be absent."""

    def __init__(self, name: str, namespace: dict[str, Any], key: str) -> None:
        self.name = name
        self.namespace = namespace
        self.key = key

    def read(self) -> list[Any]:
        return [self.namespace.get(self.key, ABSENT)]

    def write(self, content: list[Any]) -> None:
        [value] = content
        if value is ABSENT:
            del self.namespace[self.key]
        else:
            self.namespace[self.key] = value


class Dictionary:
    """A dict. Its content is all of its keys, followed by all of its values."""

    def __init__(self, name: str, dictionary: dict[Any, Any]) -> None:
        self.name = name
        self.dictionary = dictionary

    def read(self) -> list[Any]:
        return [*self.dictionary.keys(), *self.dictionary.values()]

    def write(self, content: list[Any]) -> None:
        self.dictionary.clear()
        for key, value in dict_from(content).items():  # A Counter's `update` would add them up.
            self.dictionary[key] = value


def dict_from(content: list[Any]) -> dict[Any, Any]:
    """Return the dict for which `Dictionary.read` gave this content."""
    half = len(content) // 2
    keys = content[:half]
    values = content[half:]
    return dict(zip(keys, values, strict=True))


class ObjectAttributes(Dictionary):
    """An object's `__dict__`, to which the rules may add attributes."""


class Items:
    """The items of a list, a set or the like."""

    def __init__(self, name: str, container: Any) -> None:
        self.name = name
        self.container = container

    def read(self) -> list[Any]:
        return list(self.container)

    def write(self, content: list[Any]) -> None:
        if isinstance(self.container, set):
            self.container.clear()
            self.container.update(content)
        else:
            while self.container:  # An `array.array` has no `clear` before Python 3.13.
                self.container.pop()
            self.container.extend(content)


class NumpyArray:
    """The numbers in a numpy array."""

    def __init__(self, name: str, numbers: Any) -> None:
        self.name = name
        self.numbers = numbers

    def read(self) -> list[Any]:
        return [self.numbers.tobytes()]

    def write(self, content: list[Any]) -> None:
        [data] = content
        numpy = sys.modules["numpy"]  # The author has imported it, or there would be no array.
        self.numbers.flat = numpy.frombuffer(data, self.numbers.dtype)
