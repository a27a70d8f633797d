"""What trial calls conclude: a form in which to call a function, and a meaning for its answers."""

from typing import Any

import attrs

from turnkit import Unsupported
from turnkit_classroom.forms import pairs

_MEANINGS_IN_WORDS = {
    "moves": "a move",
    "search": "a solution",
    "heuristic": "an estimate",
    "value-move": "(value, move)",
    "move-value": "(move, value)",
}


@attrs.define
class Interpretation:
    """One form with one meaning for the function's answers, and the evidence for it."""

    form: str
    call: str
    option: str
    """The player's option that states the form."""
    index: int
    """The form's place among those that are tried."""
    meaning: str
    """`moves`, `search`, `heuristic`, or the order of a pair, such as `value-move`."""
    answers: dict[int, Any] = attrs.Factory(dict)
    """The answers that make sense in this interpretation, by the index of their probe."""
    returned: dict[int, str] = attrs.Factory(dict)
    """What the function returned at each probe, as text."""
    asked: int = 0
    """At how many probes the function was called."""
    is_timed_out: bool = False

    @property
    def misses(self) -> int:
        """At how many probes the function gave no answer that makes sense in this way."""
        return self.asked - len(self.answers)

    @property
    def is_pair(self) -> bool:
        """Is each answer a move together with its value?"""
        return self.meaning in pairs.ORDERS

    @property
    def is_open(self) -> bool:
        """Could all the misses be slips: answers that are legal at another position?"""
        legal_somewhere = {self.returned[probe] for probe in self.answers}
        return legal_somewhere.issuperset(self.returned.values())

    @property
    def task(self) -> str:
        """What the function is to be marked as: `moves`, `search` or `heuristic`."""
        return "moves" if self.is_pair else self.meaning

    @property
    def name(self) -> str:
        """The interpretation as the option `form` takes it."""
        return f"{self.form}+{self.meaning}" if self.is_pair else self.form

    @property
    def is_worth_naming(self) -> bool:
        """Is this anything but Turnkit's own way to write a function?"""
        return self.name not in ("turnkit", "turnkit-game-first")

    def __str__(self) -> str:
        return f"{self.call}, which returns {_MEANINGS_IN_WORDS[self.meaning]}"


class AmbiguousForm(Unsupported):
    """The function works in two ways that would play different moves."""

    def __init__(self, first: Interpretation, second: Interpretation) -> None:
        self.first = first
        self.second = second
        super().__init__(self.advice(f"the option {first.option}={{}}"))

    def advice(self, pattern: str) -> str:
        """Return the message, in which a `pattern` like `--form {}` shows how to state a form."""
        ways = " or ".join(pattern.format(each.name) for each in (self.first, self.second))
        return f"It can be read as {self.first}, or as {self.second}. Say which, with {ways}."
