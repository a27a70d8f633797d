"""The library's classes for those of Python's objects that a bot may be handed, and rules not."""

import random

from turnkit import Budget
from turnkit_fast.compiler.frontend import foreign_values
from turnkit_fast.compiler.library import budgets, twister


class Array:
    """One of numpy's arrays that lasts. It has the fields of any array, but keeps its identity."""


CLASSES: dict[type, type] = {random.Random: twister.Twister, Budget: budgets.Account}


def stand_in_for(cls: type) -> type:
    """Return the library's class for one of these classes, and any other class as it is."""
    return Array if foreign_values.is_array_class(cls) else CLASSES.get(cls, cls)
