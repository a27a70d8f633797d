"""Calls a function in one form, or finds by calling it which form it was written for."""

import enum
import reprlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from turnkit import Fault, IllegalMove, RuleError, TurnkitError

__tracebackhide__ = True

_WRONG_ARGUMENT_ERRORS = (TypeError, AttributeError, LookupError, StopIteration, RuleError)
"""What a function raises when it is given something other than it was written for."""
_MAX_SHOWN = 80
"""How many characters of an illegal answer are kept."""
CANNOT_EXPRESS = "this position can't be given to the function in the form that it has"


class CannotExpress(Exception):
    """A form can't express this position."""


@attrs.frozen
class Form:
    """One way to call a function, and to read its answer."""

    name: str
    """The form's family, such as `aima`, with a variant after a hyphen if it has several."""
    call: str
    """The call for people to read, such as `f(state, game)`."""
    arguments: Callable[[Any], tuple[Any, ...]]
    """Returns what the function is given for a state."""
    read: Callable[[Any, Any], Any]
    """Returns what an answer means in a state. Raises `IllegalMove` if it means nothing there."""
    fails_quietly: bool = False
    """May a function of another form take these arguments, and give a senseless answer?"""
    gives_whole_problem: bool = False
    """Is the function given no position, only a problem? Then a number is a solution's cost."""

    @property
    def family(self) -> str:
        """The form's name without its variant."""
        return self.name.partition("-")[0]


def only(name: str, forms: Iterable[Form]) -> Iterator[Form]:
    """Yield the form of that name, or all the forms of that family."""
    families = []
    for form in forms:
        if form.family not in families:
            families.append(form.family)
        if name in (form.name, form.family):
            yield form
        if name == form.name:
            return
    if name not in families:
        raise TurnkitError(
            f"'{name}' is not a form for this function on this game. "
            f"Choose from: {', '.join(families)}."
        )


@attrs.frozen
class Attempt:
    """The outcome of calling a function once, in one form."""

    form: Form
    value: Any = None
    """What the answer means, if there is no `error`."""
    error: Exception | None = None
    """What the function raised, or the fault in its answer."""
    has_returned: bool = False
    answer: Any = None
    """What the function returned, if it has."""

    def result(self) -> Any:
        """Return the value, or raise the error."""
        if self.error:
            raise self.error
        return self.value


def attempt(function: Callable[..., Any], form: Form, state: Any, **options: Any) -> Attempt:
    """Call a function at one state in one form, and return what came of it."""
    arguments = form.arguments(state)
    try:
        answer = function(*arguments, **options)
    except Exception as error:
        if isinstance(error, TurnkitError) and not isinstance(error, _WRONG_ARGUMENT_ERRORS):
            raise
        return Attempt(form, error=error)
    try:
        return Attempt(form, form.read(state, answer), has_returned=True, answer=answer)
    except IllegalMove as error:
        shown = answer[:_MAX_SHOWN] if isinstance(answer, str) else reprlib.repr(answer)
        fault = Fault(f"illegal move: {error}", kind="illegal-move", answer=shown)
        return Attempt(form, error=fault, has_returned=True, answer=answer)


def best_attempt(
    function: Callable[..., Any], forms: Iterable[Form], state: Any, **options: Any
) -> Attempt:
    """Return the attempt in the first form that fits; or else the one that got furthest."""
    failures: list[Attempt] = []
    for form in forms:
        try:
            tried = attempt(function, form, state, **options)
        except CannotExpress:
            continue
        if tried.error:
            failures.append(tried)
            if not _suggests_another_form(tried):
                break
            continue
        # A function that ignores its argument gets no second try at a number, which another form
        # would only count differently.
        has_returned_a_number = any(isinstance(failure.answer, int) for failure in failures)
        if not (has_returned_a_number and isinstance(tried.answer, int)):
            return tried
    if not failures:
        raise TurnkitError(CANNOT_EXPRESS)
    return max(failures, key=_progress)


def _suggests_another_form(failure: Attempt) -> bool:
    """May the failure come from being called in the wrong form, and not from a bug?"""
    if isinstance(failure.error, _WRONG_ARGUMENT_ERRORS):
        return True
    is_senseless = failure.has_returned or isinstance(failure.error, ValueError)
    return failure.form.fails_quietly and is_senseless


class _Progress(enum.IntEnum):
    """How far a failed call got, from the least far."""

    REFUSED_ITS_ARGUMENTS = enum.auto()
    RETURNED_NONE = enum.auto()
    RAISED_ITS_OWN_ERROR = enum.auto()
    ANSWERED = enum.auto()


def _progress(failure: Attempt) -> tuple[_Progress, list[int]]:
    """Return how far a failed call got, as a sort key. Of two exceptions, the later got further."""
    if failure.has_returned:
        if failure.answer is None:
            return _Progress.RETURNED_NONE, []
        return _Progress.ANSWERED, []
    instruction_offsets = []
    traceback = failure.error.__traceback__ if failure.error else None
    while traceback:
        instruction_offsets.append(traceback.tb_lasti)
        traceback = traceback.tb_next
    if isinstance(failure.error, (*_WRONG_ARGUMENT_ERRORS, ValueError)):
        return _Progress.REFUSED_ITS_ARGUMENTS, instruction_offsets
    return _Progress.RAISED_ITS_OWN_ERROR, instruction_offsets
