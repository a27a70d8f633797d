"""An exercise asks for a function that is not a player, such as one that sorts four numbers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from turnkit import TurnkitError


@attrs.frozen
class Verdict:
    """The judgement on one call of a student's function."""

    legal: bool
    """Does the result obey the rules of the exercise?"""
    correct: bool
    """Is the result also the right one, or as good as the best?"""
    expected: Any
    """What the student is shown as the right result."""
    remark: str = ""
    """What is wrong with the result, or what is worth saying about a right one."""


@attrs.frozen
class Exercise:
    """How to call a student's function, and how to judge what it returns."""

    cases: Sequence[tuple[Any, ...]]
    """The arguments of each call, simplest first."""
    judge: Callable[[tuple[Any, ...], Any], Verdict | Mapping[str, Any]]
    """`judge(arguments, result)` returns a `Verdict`, or a dict of a verdict's fields.
    In the result, every sequence or iterator has become a list."""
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

    def verdict(self, arguments: tuple[Any, ...], result: Any) -> Verdict:
        """Return the judge's verdict on the result of one call."""
        return as_record(Verdict, self.judge(arguments, result))


Record = TypeVar("Record", Exercise, Verdict)


def as_record(record_class: type[Record], offered: Any) -> Record:
    """Return a plugin's `Exercise` or `Verdict`, which it may have given as a dict of fields."""
    if isinstance(offered, record_class):
        return offered
    try:
        return record_class(**offered)
    except TypeError as error:
        fields = ", ".join(attrs.fields_dict(record_class))
        raise TurnkitError(
            f"A plugin's turnkit_exercise gave no valid {record_class.__name__}: {error}. "
            f"It must give that class, or a dict of its fields: {fields}."
        ) from error
