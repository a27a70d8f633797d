"""Gives a game a course's method names, beside its own."""

import functools
import inspect
from typing import Any

from turnkit import Game


def with_names(game: Game[Any, Any], names: type) -> Any:
    """Return an alias of the game that also has the methods of the mixin class `names`.

    The mixin finds the game in `__wrapped__`. A name that the game has itself stays the game's.
    The alias is no proxy, which would slow every call. It is an object of a subclass that shares
    the game's attributes, and it is equal to the game.
    """
    game_class = type(game)
    alias: Any = object.__new__(_class_with_names(game_class, names))
    if hasattr(game, "__dict__"):
        object.__setattr__(alias, "__dict__", vars(game))
    for name, slot in inspect.getmembers(game_class, inspect.ismemberdescriptor):
        if hasattr(game, name):
            slot.__set__(alias, slot.__get__(game))
    object.__setattr__(alias, "__wrapped__", game)
    return alias


@functools.lru_cache(maxsize=64)
def _class_with_names(cls: Any, names: Any) -> type:
    """Return a subclass of a game's class and a mixin, whose objects pass for the game's own."""
    body = {
        "__slots__": ("__wrapped__",),
        "__module__": cls.__module__,
        "__class__": property(lambda self: cls),
        "__eq__": lambda self, other: self.__wrapped__ == getattr(other, "__wrapped__", other),
        "__hash__": lambda self: hash(self.__wrapped__),
        "__reduce_ex__": lambda self, protocol: (with_names, (self.__wrapped__, names)),
    }
    return type(cls)(cls.__name__, (cls, names), body)  # type: ignore[no-any-return]
