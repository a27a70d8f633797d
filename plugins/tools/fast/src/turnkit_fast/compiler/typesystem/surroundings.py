"""What a function under `turnkit.compiled` has around it, and a game's rules don't.

The rules are pure. A bot keeps tables from move to move, draws random numbers and reads the clock.
Importing this doesn't load the compiler.
"""

from typing import Any, NamedTuple

from turnkit_fast.compiler.typesystem.types import Type

POLL = 0
"""The number of the service that lets Python handle Ctrl-C."""


ARGUMENT = "argument"
"""The fields of `Variables` that hold a call's arguments have this name, with a number after it."""


class Variables:
    """The class of the one object whose fields are the variables that outlast a call."""


class Group:
    """Some objects that existed before the call, and that get one allocation site.

    In the type of a `Content`, the symbol for a group stands for any object of that group.
    """

    def __init__(self, name: str, cls: type) -> None:
        self.name = name
        self.cls = cls


class Content(NamedTuple):
    """The type of the values that were seen in one part of a group's objects."""

    group: Group
    part: str
    """The name of a field; or `ITEM` for a list; or `_keys` or `_values` for a dict."""
    kind: Type


class Surroundings(NamedTuple):
    """All that the compiler must know of them. Python's objects are looked up by their `id`."""

    fields: dict[tuple[int, str], str]
    """For each variable, by what holds it and by its name: its field of `Variables`."""
    root: Group
    """The group of the `Variables`."""
    contents: list[Content]
    constants: dict[int, int]
    """The number of each class, function or other object that may be handed in or out."""
    services: dict[tuple[int, str], int]
    """The number of each of Python's functions that the code may call, by its owner and name."""
    game: Any
    shape: Type | None
    """The shape that the game's `apply` may be taken to keep to, if any."""
