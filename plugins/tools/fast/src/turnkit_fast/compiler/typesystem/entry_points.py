"""The functions that the compiler is asked to compile."""

from typing import Any, NamedTuple

from turnkit_fast.compiler.typesystem.types import Type


class EntryPoint(NamedTuple):
    """A function to call from outside. Its result is a word, a float or None."""

    function: Any
    parameters: tuple[Type, ...]
    result: Type
