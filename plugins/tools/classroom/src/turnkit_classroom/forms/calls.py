"""Calls a function in one form, or finds by calling it which form it was written for."""

import reprlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from turnkit import Fault, IllegalMove, RuleError, TurnkitError

__tracebackhide__ = True

_MISFITS = (TypeError, AttributeError, LookupError, StopIteration, RuleError)
"""What a function raises when it is given something other than it was written for."""


class CannotExpress(Exception):
    """A form can't express this position."""


@attrs.frozen
class Form:
    """One way to call a function."""

    name: str
    """Its family, such as `aima`, with a variant after a hyphen if the family has several."""
    call: str
    """For people to read, such as `f(state, game)`."""
    arguments: Callable[[Any], tuple[Any, ...]]
    """What the function is given for a state."""
    read: Callable[[Any, Any], Any]
    """What an answer means in a state. Raises `IllegalMove` if it means nothing there."""
    is_quiet: bool = False
    """May a function of another form take these arguments, and give a senseless answer?"""
    gives_whole_problem: bool = False
    """Is the function given no position, only a problem? Then a number is a solution's cost."""

    @property
    def family(self) -> str:
        return self.name.partition("-")[0]


def only(name: str, forms: Iterable[Form]) -> Iterator[Form]:
    """The form of that name, or all the forms of that family."""
    families = {}
    for form in forms:
        families[form.family] = True
        if name in (form.name, form.family):
            yield form
        if name == form.name:
            return
    if name not in families:
        raise TurnkitError(
            f"'{name}' is no form for this function on this game. "
            f"Choose from: {', '.join(families)}."
        )


@attrs.frozen
class Attempt:
    form: Form
    value: Any = None
    error: Exception | None = None
    answers: tuple[Any, ...] = ()
    """What it returned, if it did."""

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


def attempt(function: Callable[..., Any], form: Form, state: Any, **options: Any) -> Attempt:
    arguments = form.arguments(state)
    try:
        answer = function(*arguments, **options)
    except Exception as error:
        if isinstance(error, TurnkitError) and not isinstance(error, _MISFITS):
            raise
        return Attempt(form, error=error)
    try:
        return Attempt(form, form.read(state, answer), answers=(answer,))
    except IllegalMove as error:
        shown = answer[:80] if isinstance(answer, str) else reprlib.repr(answer)
        fault = Fault(f"illegal move: {error}", kind="illegal-move", answer=shown)
        return Attempt(form, error=fault, answers=(answer,))


def best_attempt(
    function: Callable[..., Any], forms: Iterable[Form], state: Any, **options: Any
) -> Attempt:
    """The first form that fits. If none does, the one in which the function got furthest."""
    failures: list[Attempt] = []
    for form in forms:
        try:
            tried = attempt(function, form, state, **options)
        except CannotExpress:
            continue
        # A function that ignores its argument gets no second try at a number.
        if not tried.error and not (_is_number(tried) and any(map(_is_number, failures))):
            return tried
        if not tried.error:
            continue
        failures.append(tried)
        is_senseless = tried.answers or isinstance(tried.error, ValueError)
        if not (isinstance(tried.error, _MISFITS) or (form.is_quiet and is_senseless)):
            break
    if not failures:
        raise TurnkitError("this position can't be given to the function in the form that it has")
    return max(failures, key=_progress)


def _is_number(tried: Attempt) -> bool:
    return any(isinstance(answer, int) for answer in tried.answers)


def _progress(failure: Attempt) -> tuple[int, list[int]]:
    """An answer beats an exception, which beats None. Else the later exception is the better."""
    if failure.answers:
        return (0 if failure.answers[0] is None else 2), []
    places, frame = [], failure.error and failure.error.__traceback__
    while frame:
        places.append(frame.tb_lasti)
        frame = frame.tb_next
    return (-1 if isinstance(failure.error, (*_MISFITS, ValueError)) else 1), places
