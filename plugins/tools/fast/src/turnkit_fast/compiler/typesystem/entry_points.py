"""The functions that the compiler is asked to compile. Importing this doesn't load the compiler."""

from typing import Any, NamedTuple

from turnkit_fast.compiler.typesystem.types import Type


class EntryPoint(NamedTuple):
    """A function to be called from outside, with the types of its parameters and its result."""

    function: Any
    parameters: tuple[Type, ...]
    """A `Const` among these is compiled into the code, and isn't passed in a call."""
    result: Type
    """A word, a float or None."""
