"""Finds out how a function is to be called, and what its answers are: for marking and for matches.

Each form is tried at several positions, in processes that are then thrown away. So a trial call
leaves nothing behind, and a bug at one position can't make a wrong form look right. The function
is then asked everything in the one form that was found.
"""

import contextlib
import itertools
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import attrs

from turnkit import Fault, Game, traits
from turnkit_classroom.forms import trials
from turnkit_classroom.forms.interpretations import AmbiguousForm, Interpretation
from turnkit_classroom.forms.trials import Answer, Description, TrialSettings

__tracebackhide__ = True

Start = Callable[[], contextlib.AbstractContextManager[Any]]
"""Gives a new `Process` in which the function is loaded."""

MAX_FAILURES = 3
"""A form is dropped if the function raises an exception at so many positions, and never answers."""
RESHAPED = ("list", "rows")
"""The forms that lay a position out in another way, so that a function may misread it."""
ENOUGH_SECONDS = 3.0
"""A function that has thought for so long, and given only legal answers, is asked no more."""
SETUP_SECONDS = 60.0
"""The time for finding the positions and making a form, which is not the function's own work."""


def recognise(
    game: Game[Any, Any], start: Start, settings: TrialSettings, task: str = ""
) -> Interpretation | None:
    """Return the interpretation that fits, or None if none makes any sense.

    `task` is one that the user stated. Raises `AmbiguousForm`, and whatever `start` does.
    """
    is_puzzle = traits(game).is_puzzle
    with contextlib.closing(_TrialProcess(start, settings, is_puzzle)) as process:
        return _Recogniser(process, task, is_puzzle).run()


def for_matches(
    game: Game[Any, Any], start: Start, settings: TrialSettings | None = None
) -> tuple[str, str]:
    """Return the name of the form in which to call a player, and what to tell the user of it."""
    settings = settings or TrialSettings()
    if found := recognise(game, start, settings):
        remark = f"is called as {found} (the form {found.name})." if found.is_worth_naming else ""
        return found.name, remark
    # It will probably forfeit. The error should then be its own, and not that of a wrong form.
    with start() as process, contextlib.suppress(Fault):
        return process.call((settings,), through=trials.furthest), ""
    return "", ""


class _TrialProcess:
    """Calls the functions of `trials` in the student's process, and starts one when it must."""

    def __init__(self, start: Start, settings: TrialSettings, is_puzzle: bool) -> None:
        self._start = start
        self._settings = settings
        self._is_puzzle = is_puzzle
        self._process: Any = None
        self._cleanup = contextlib.ExitStack()

    def close(self) -> None:
        """End the current process."""
        self._cleanup.close()
        self._process = None

    def begin_form(self, index: int) -> Description | None:
        """Start a new process for the form with that index, and return its description, if any."""
        self.close()
        self._process = self._cleanup.enter_context(self._start())
        self._process.grace += SETUP_SECONDS
        try:
            fields = self._process.call((self._settings, index), through=trials.describe)
        except Fault:
            return None
        finally:
            self._process.grace -= SETUP_SECONDS
        return Description(*fields) if fields else None

    def ask(self, index: int, probe: int) -> Answer | Fault:
        """Return the function's answer at one probe, or its fault there."""
        if self._process is None or not self._process.alive:
            self.begin_form(index)
        try:
            return Answer(*self._process.call((self._settings, index, probe), through=trials.ask))
        except Fault as fault:
            return fault
        finally:
            if self._is_puzzle:  # A search may leave its visited set behind.
                self.close()


@attrs.define
class _Evidence:
    """What the trial calls in one form have shown so far."""

    description: Description
    index: int
    by_meaning: dict[str, Interpretation] = attrs.Factory(dict)
    returned: dict[int, str] = attrs.Factory(dict)
    asked: int = 0
    failures: int = 0
    integers: int = 0
    """How many of the answers were whole numbers."""

    @property
    def interpretations(self) -> list[Interpretation]:
        """An interpretation for each meaning that some answer had."""
        return list(self.by_meaning.values())

    def new_interpretation(self, meaning: str) -> Interpretation:
        """Return an interpretation in this form, with no answer yet."""
        form, call, option, _ = self.description
        return Interpretation(form, call, option, self.index, meaning, returned=self.returned)

    def add(self, reply: Answer | Fault) -> None:
        """Count the reply at the next probe."""
        probe = self.asked
        self.asked += 1
        if isinstance(reply, Fault):
            self.failures += 1
        else:
            self.returned[probe] = reply.returned
            if reply.is_integer:
                self.integers += 1
            for meaning, answer in reply.meanings:
                if meaning not in self.by_meaning:
                    self.by_meaning[meaning] = self.new_interpretation(meaning)
                if answer is not None:
                    self.by_meaning[meaning].answers[probe] = answer
        for interpretation in self.interpretations:
            interpretation.asked = self.asked


class _Fit(NamedTuple):
    """How well an interpretation fits. Of two fits, the larger is the better."""

    sensible_answers: int
    is_plausible: bool
    is_timed_out: bool


class _Recogniser:
    """Tries a function's forms in order, until one fits at every probe or none is left."""

    def __init__(self, process: _TrialProcess, stated_task: str, is_puzzle: bool) -> None:
        self.process = process
        self.stated_task = stated_task
        self.is_puzzle = is_puzzle

    def run(self) -> Interpretation | None:
        """Return the first interpretation that fits everywhere, or else the one that fits best."""
        candidates: list[Interpretation] = []
        for index in itertools.count():
            description = self.process.begin_form(index)
            if description is None:
                break
            found, is_last = self._try_form(index, description)
            candidates += found
            perfect = [
                each for each in found if self._is_perfect(each) and each.form not in RESHAPED
            ]
            if perfect:
                open_pairs = [each for each in found if each.is_pair and each.is_open]
                chosen = self._only_one(perfect + open_pairs)
                self._check_that_it_looks(chosen)
                return chosen
            if is_last:
                break
        if not candidates:
            return None
        best = max(self._fit(each) for each in candidates)
        return self._only_one([each for each in candidates if self._fit(each) == best])

    def _try_form(self, index: int, description: Description) -> tuple[list[Interpretation], bool]:
        """Return a form's interpretations, and whether no later form is worth trying."""
        evidence = _Evidence(description, index)
        began = time.monotonic()
        while evidence.asked < description.probe_count and not self._is_enough(evidence, began):
            reply = self.process.ask(index, evidence.asked)
            if isinstance(reply, Fault) and reply.kind == "time":
                # A function that can't use its arguments fails at once, so this form is right.
                found = self._credible(evidence.interpretations)
                return found or [self._timed_out(evidence)], True
            evidence.add(reply)
            if evidence.failures == evidence.asked == MAX_FAILURES:
                break
        # A function that always returns a number has used these arguments, or it ignores them.
        # Another form could only count the moves differently.
        is_last = not self.is_puzzle and evidence.integers == evidence.asked
        return self._credible(evidence.interpretations), is_last

    def _timed_out(self, evidence: _Evidence) -> Interpretation:
        """Return the interpretation for a function that thought too long to show its meaning."""
        usual_task = "search" if self.is_puzzle else "moves"
        interpretation = evidence.new_interpretation(self.stated_task or usual_task)
        return attrs.evolve(interpretation, returned={}, is_timed_out=True)

    def _is_enough(self, evidence: _Evidence, began: float) -> bool:
        """Has a game's function been asked at enough probes in this form?"""
        if self.is_puzzle:
            return False
        still_open = [each for each in evidence.interpretations if each.is_open]
        if len(still_open) > 1:  # Either order of its pairs may still be right.
            return False
        if evidence.asked >= trials.GAME_PROBES:
            return True
        has_thought_long = time.monotonic() - began > ENOUGH_SECONDS
        is_flawless = any(not each.misses for each in evidence.interpretations)
        return has_thought_long and evidence.asked > 1 and is_flawless

    def _credible(self, found: list[Interpretation]) -> list[Interpretation]:
        """Return those of one form's interpretations that are more than a coincidence."""
        has_flawless_pair = any(each.is_pair and not each.misses for each in found)
        # Where a puzzle's moves are numbers, a number is a move if most of them are legal.
        is_player = any(
            each.meaning == "moves" and len(each.answers) > each.misses for each in found
        )
        credible = []
        for each in found:
            if self.stated_task not in ("", each.task):
                continue
            if each.meaning == "heuristic" and is_player and not self.stated_task:
                continue
            # Two numbers may be a row and a column, so nearly every pair must hold a legal move.
            if each.is_pair and each.misses > 1 and not (has_flawless_pair and each.is_open):
                continue
            credible.append(each)
        return credible

    def _is_perfect(self, found: Interpretation) -> bool:
        """Did the interpretation make sense at every probe?"""
        return bool(found.answers) and not found.misses and self._is_plausible(found)

    def _fit(self, found: Interpretation) -> _Fit:
        return _Fit(len(found.answers), self._is_plausible(found), found.is_timed_out)

    def _is_plausible(self, found: Interpretation) -> bool:
        """Does a heuristic give 0 at a goal? If not, it may be misreading the positions."""
        if found.meaning != "heuristic":
            return True
        reply = self.process.ask(found.index, trials.AT_GOAL)
        return not isinstance(reply, Fault) and dict(reply.meanings).get("heuristic") == 0

    def _check_that_it_looks(self, chosen: Interpretation) -> None:
        """Raise `AmbiguousForm` if the function always answers alike, but not in another form.

        It may then be catching the error that a wrong form causes, and playing a default move.
        """
        if self.is_puzzle or len(set(chosen.returned.values())) > 1 or chosen.is_timed_out:
            return
        for index in itertools.count(chosen.index + 1):
            description = self.process.begin_form(index)
            if description is None:
                return
            if description.call == chosen.call:
                continue
            others, _ = self._try_form(index, description)
            for other in others:
                if self._is_perfect(other) and self._differ(chosen, other):
                    raise AmbiguousForm(chosen, other)

    def _only_one(self, rivals: list[Interpretation]) -> Interpretation:
        """Return the one that remains of interpretations that fit equally well, or raise."""
        chosen = rivals[0]
        if chosen.form not in RESHAPED:
            # Within one form, an answer that is a move as it stands is taken as that.
            as_moves = [
                each for each in rivals if each.form == chosen.form and each.meaning == "moves"
            ]
            if as_moves:
                chosen = as_moves[0]
                rivals = [each for each in rivals if each.form != chosen.form]
        for other in rivals:
            if self._differ(chosen, other):
                raise AmbiguousForm(chosen, other)
        return chosen

    def _differ(self, first: Interpretation, other: Interpretation) -> bool:
        """Would these two interpretations play differently?"""
        if first.form == other.form or first.form in RESHAPED:
            return first.answers != other.answers
        if self.is_puzzle or first.call == other.call:  # They show the same position alike.
            return False
        # A function that returns the same in both ignores its arguments, and the first form holds.
        probes = first.answers.keys() & other.answers.keys()
        return any(first.returned[probe] != other.returned[probe] for probe in probes)
