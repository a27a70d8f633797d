"""An exercise asks for a function that is not a player, such as one that sorts four numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs


@attrs.frozen
class Verdict:
    """The mark for one call of a student's function."""

    legal: bool
    correct: bool
    expected: Any
    remark: str = ""


@attrs.frozen
class Exercise:
    """How to call a student's function, and how to judge what it returns."""

    cases: Sequence[tuple[Any, ...]]
    """The arguments of each call, simplest first."""
    judge: Callable[[tuple[Any, ...], Any], Verdict]
    """Gets the arguments and the result, in which every sequence or iterator has become a list."""
    forbidden: tuple[str, ...] = ()
    """Names of built-in functions and methods that the function must not call."""
    call: Callable[..., Any] | None = None
    """`call(function, game, *arguments)` runs in the student's process, in place of the plain call.
    It suits functions that come in several forms. The judge gets what it returns."""
    task: str = ""
    """A sentence that says what to return, for a student whose function never does."""
    forms: Callable[..., Sequence[str]] | None = None
    """`forms(function, game)` runs in the student's process, and lists the ways in which the
    function might be called, as a person would write them. Each is tried on the simplest cases.
    The one that fits is then used for all, as `call(function, game, form, *arguments)`."""
