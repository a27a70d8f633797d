"""Finds out how a function is to be called, and what its answers are: for marking and for matches.

Each form is tried at several positions, in processes that are then thrown away. So a trial call
leaves nothing behind, and a bug at one position can't make a wrong form look right. The function
is then asked everything in the one form that was found.
"""

import contextlib
import itertools
import time
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import Fault, Game, Puzzle, Unsupported
from turnkit_classroom.forms import pairs, trials
from turnkit_classroom.forms.trials import TrialSettings

__tracebackhide__ = True

Start = Callable[[], contextlib.AbstractContextManager[Any]]
"""Gives a new `Process` in which the function is loaded."""

MISFITS = 3
"""A form is dropped if the function raises an exception at so many positions, and never answers."""
RESHAPED = ("list", "rows")
"""The forms that lay a position out in another way, so that a function may misread it."""
ENOUGH_SECONDS = 3.0
"""A function that has thought for so long, and given only legal answers, is asked no more."""
SETUP_SECONDS = 60.0
"""For finding the positions and making a form, which is not the function's own work."""


@attrs.define
class Interpretation:
    """One form, with one meaning for the function's answers."""

    form: str
    call: str
    option: str
    """The player's option that states the form."""
    index: int
    """The form's place among those that are tried."""
    meaning: str
    """`moves`, `search`, `heuristic`, or the order of a pair, such as `value-move`."""
    answers: dict[int, Any] = attrs.Factory(dict)
    """Those that make sense in this reading, by the index of the position."""
    returned: dict[int, str] = attrs.Factory(dict)
    """What the function returned at each position, as text."""
    asked: int = 0
    is_timed_out: bool = False

    @property
    def misses(self) -> int:
        return self.asked - len(self.answers)

    @property
    def is_open(self) -> bool:
        """Could all its misses be slips: answers that are legal at another position?"""
        legal = {self.returned[place] for place in self.answers}
        return legal.issuperset(self.returned.values())

    @property
    def task(self) -> str:
        return "moves" if self.meaning in pairs.ORDERS else self.meaning

    @property
    def name(self) -> str:
        """As the option `form` takes it."""
        return f"{self.form}+{self.meaning}" if self.meaning in pairs.ORDERS else self.form

    @property
    def is_worth_naming(self) -> bool:
        """Is it any but Turnkit's own way to write a function?"""
        return self.name not in ("turnkit", "turnkit-game-first")

    def __str__(self) -> str:
        answers = {
            "moves": "a move",
            "search": "a solution",
            "heuristic": "an estimate",
            "value-move": "(value, move)",
            "move-value": "(move, value)",
        }
        return f"{self.call}, which returns {answers[self.meaning]}"


class AmbiguousForm(Unsupported):
    """The function works in two ways that would play different moves."""

    def __init__(self, first: Interpretation, second: Interpretation) -> None:
        self.first, self.second = first, second
        super().__init__(self.advice(f"the option {first.option}={{}}"))

    def advice(self, pattern: str) -> str:
        """The message, in which `pattern` shows how to state a form."""
        ways = " or ".join(pattern.format(each.name) for each in (self.first, self.second))
        return f"It can be read as {self.first}, or as {self.second}. Say which, with {ways}."


def recognise(
    game: Game[Any, Any], start: Start, setting: TrialSettings, task: str = ""
) -> Interpretation | None:
    """The reading that fits, or None if none gives any sense. `task` is one that the user stated.

    Raises `AmbiguousForm`, and whatever `start` does.
    """
    return _Recogniser(game, start, setting, task).run()


def for_matches(
    game: Game[Any, Any], start: Start, setting: TrialSettings | None = None
) -> tuple[str, str]:
    """The name of the form in which a player is to be called, and what to tell the user of it."""
    setting = setting or TrialSettings()
    if reading := recognise(game, start, setting):
        remark = f"is called as {reading} (the form {reading.name})."
        return reading.name, remark if reading.is_worth_naming else ""
    # It will probably forfeit. The error should then be its own, and not that of a wrong form.
    with start() as process, contextlib.suppress(Fault):
        return process.call((setting,), through=trials.furthest), ""
    return "", ""


class _Recogniser:
    def __init__(
        self, game: Game[Any, Any], start: Start, setting: TrialSettings, task: str
    ) -> None:
        self.start, self.setting, self.stated_task = start, setting, task
        self.is_puzzle = isinstance(game, Puzzle)
        self._process: Any = None
        self._cleanup = contextlib.ExitStack()

    def run(self) -> Interpretation | None:
        with self._cleanup:
            readings: list[Interpretation] = []
            for index in itertools.count():
                found, is_settled = self._try_form(index)
                readings += found
                whole = [r for r in found if self._fits_everywhere(r) and r.form not in RESHAPED]
                if whole:
                    rivals = [r for r in found if r.meaning in pairs.ORDERS and r.is_open]
                    reading = self._only_one(whole + rivals)
                    self._check_that_it_looks(reading)
                    return reading
                if is_settled:
                    break
            if not readings:
                return None
            best = max(map(self._fit, readings))
            return self._only_one([reading for reading in readings if self._fit(reading) == best])

    def _check_that_it_looks(self, reading: Interpretation) -> None:
        """Raise `AmbiguousForm` if the function always answers alike, but not in another form.

        It may then be catching the error that a wrong form causes, and playing a default move.
        """
        if self.is_puzzle or len(set(reading.returned.values())) > 1 or reading.is_timed_out:
            return
        for index in itertools.count(reading.index + 1):
            named = self._describe(index)
            if not named:
                return
            if named[1] != reading.call:
                for other in self._ask_everywhere(index, named)[0]:
                    if self._fits_everywhere(other) and self._differ(reading, other):
                        raise AmbiguousForm(reading, other)

    def _try_form(self, index: int) -> tuple[list[Interpretation], bool]:
        """The readings of the form with that index, and whether no other form is to be tried."""
        named = self._describe(index)
        return self._ask_everywhere(index, named) if named else ([], True)

    def _describe(self, index: int) -> list[Any]:
        """Start a new process, and return what `trials.describe` does there."""
        self._end_process()
        self._process = self._cleanup.enter_context(self.start())
        self._process.grace += SETUP_SECONDS
        try:
            return list(self._process.call((self.setting, index), through=trials.describe))
        except Fault:
            return []
        finally:
            self._process.grace -= SETUP_SECONDS

    def _end_process(self) -> None:
        self._cleanup.close()
        self._process = None

    def _ask(self, index: int, place: int) -> list[Any] | Fault:
        if not (self._process and self._process.alive):
            self._describe(index)
        try:
            return list(self._process.call((self.setting, index, place), through=trials.ask))
        except Fault as fault:
            return fault
        finally:
            if self.is_puzzle:  # A search may leave its visited set behind.
                self._end_process()

    def _ask_everywhere(self, index: int, named: list[Any]) -> tuple[list[Interpretation], bool]:
        form, call, option, positions = named
        blank = Interpretation(form, call, option, index, "")
        readings: dict[str, Interpretation] = {}
        returned: dict[int, str] = {}
        asked = numbers_returned = failures = 0
        began = time.monotonic()
        while asked < positions and not self._is_enough(list(readings.values()), asked, began):
            reply = self._ask(index, asked)
            if isinstance(reply, Fault) and reply.timed_out:
                # A function that can't use its arguments fails at once.
                meaning = self.stated_task or ("search" if self.is_puzzle else "moves")
                slow = attrs.evolve(blank, meaning=meaning, is_timed_out=True)
                return self._allowed(list(readings.values())) or [slow], True
            failures += isinstance(reply, Fault)
            meanings = []
            if not isinstance(reply, Fault):
                returned[asked], meanings = reply
            for meaning, answer in meanings:
                if meaning == "number":
                    numbers_returned += 1
                    continue
                if meaning not in readings:
                    readings[meaning] = Interpretation(
                        form, call, option, index, meaning, {}, returned
                    )
                if answer is not None:
                    readings[meaning].answers[asked] = answer
            asked += 1
            for reading in readings.values():
                reading.asked = asked
            if failures == MISFITS == asked:
                break
        # It has used these arguments, or it ignores them. Another form could only renumber moves.
        is_settled = not self.is_puzzle and numbers_returned == asked
        return self._allowed(list(readings.values())), is_settled

    def _is_enough(self, readings: list[Interpretation], asked: int, began: float) -> bool:
        if self.is_puzzle:
            return False
        if sum(reading.is_open for reading in readings) > 1:  # Either order may still be right.
            return False
        flawless = [reading for reading in readings if not reading.misses]
        has_thought_long = time.monotonic() - began > ENOUGH_SECONDS
        return asked >= trials.GAME_PROBES or (has_thought_long and asked > 1 and bool(flawless))

    def _allowed(self, readings: list[Interpretation]) -> list[Interpretation]:
        """Two numbers may be a row and a column, so nearly every pair must hold a legal move."""
        allowed = []
        has_pairs = any(r.meaning in pairs.ORDERS and not r.misses for r in readings)
        for reading in readings:
            is_doubtful = reading.meaning in pairs.ORDERS and reading.misses > 1
            if has_pairs and reading.is_open:
                is_doubtful = False
            if reading.meaning == "heuristic" and not self.stated_task:
                is_doubtful = self._seems_a_player(readings)
            if not is_doubtful and self.stated_task in ("", reading.task):
                allowed.append(reading)
        return allowed

    def _seems_a_player(self, readings: list[Interpretation]) -> bool:
        """Where a puzzle's moves are numbers, a number is a move if most of them are legal."""
        return any(r.meaning == "moves" and len(r.answers) > r.misses for r in readings)

    def _fits_everywhere(self, reading: Interpretation) -> bool:
        return bool(reading.answers) and not reading.misses and self._fit(reading)[1]

    def _fit(self, reading: Interpretation) -> tuple[int, bool, bool]:
        """How well the reading fits. The larger this is, the better."""
        is_plausible = reading.meaning != "heuristic" or self._knows_a_goal(reading)
        return len(reading.answers), is_plausible, reading.is_timed_out

    def _knows_a_goal(self, reading: Interpretation) -> bool:
        """A heuristic that doesn't know a goal when it sees one may be misreading positions."""
        reply = self._ask(reading.index, trials.AT_GOAL)
        return not isinstance(reply, Fault) and dict(reply[1]).get("heuristic") == 0

    def _only_one(self, readings: list[Interpretation]) -> Interpretation:
        """Of readings that fit equally well, the one that remains."""
        first = readings[0]
        if first.form not in RESHAPED:
            as_moves = (r for r in readings if r.form == first.form and r.meaning == "moves")
            if moves := next(as_moves, None):
                first = moves
                readings = [reading for reading in readings if reading.form != first.form]
        for other in readings:
            if self._differ(first, other):
                raise AmbiguousForm(first, other)
        return first

    def _differ(self, first: Interpretation, other: Interpretation) -> bool:
        """Would these two readings play differently?"""
        if first.form in (other.form, *RESHAPED):
            return first.answers != other.answers
        if self.is_puzzle or first.call == other.call:  # They show the same position alike.
            return False
        # A function that returns the same in both ignores its arguments, and the first form holds.
        places = first.answers.keys() & other.answers.keys()
        return any(first.returned[place] != other.returned[place] for place in places)
