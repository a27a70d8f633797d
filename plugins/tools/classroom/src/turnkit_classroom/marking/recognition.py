"""Finds out how a hand-in's function is to be called, and what its answers are.

Each form is tried at several positions, in processes that are then thrown away. So a trial call
leaves nothing behind, and a bug at one position can't make a wrong form look right. The whole
paper is then asked in the one form that was found.
"""

import contextlib
import itertools
import math
import numbers
import operator
from typing import Any

import attrs

from turnkit import Fault, Game, IllegalMove, Player, Puzzle, TurnkitError, Unsupported
from turnkit.toolkit import Step
from turnkit_classroom.forms import pairs
from turnkit_classroom.forms.adapted import move_for
from turnkit_classroom.forms.calls import Form, OutOfReach, attempt
from turnkit_classroom.forms.paths import moves_of
from turnkit_classroom.forms.players import Policy, function_of
from turnkit_classroom.marking import searches
from turnkit_classroom.marking.paper import Paper
from turnkit_classroom.marking.questions import Question, spread
from turnkit_classroom.marking.sitting import NotLoaded, Sitting

__tracebackhide__ = True

GAME_PROBES, PUZZLE_PROBES = 8, 5
"""At how many positions a form is tried."""
MISFITS = 3
"""A form is dropped if the function raises an exception at so many positions, and never answers."""
RESHAPED = ("list", "rows")
"""The forms that lay a position out in another way, so that a function may misread it."""


class TwoReadings(TurnkitError):
    """The function works in two ways that would get different marks."""


@attrs.define
class Reading:
    """One form, with one meaning for the function's answers."""

    form: str
    call: str
    option: str
    """The player's option that states the form."""
    meaning: str
    """`moves`, `search`, `heuristic`, or the order of a pair, such as `value-move`."""
    answers: dict[int, Any] = attrs.Factory(dict)
    """Those that make sense in this reading, by the index of the position."""
    is_timed_out: bool = False

    @property
    def task(self) -> str:
        return "moves" if self.meaning in pairs.ORDERS else self.meaning

    @property
    def name(self) -> str:
        """As the option `form` takes it."""
        return f"{self.form}+{self.meaning}" if self.meaning in pairs.ORDERS else self.form

    def __str__(self) -> str:
        answers = {
            "moves": "a move",
            "search": "a solution",
            "heuristic": "an estimate",
            "value-move": "(value, move)",
            "move-value": "(move, value)",
        }
        return f"{self.call}, which returns {answers[self.meaning]}"


def recognise(sitting: Sitting) -> Reading | None:
    """The reading that fits, or None if none gives any sense. Raises `TwoReadings`."""
    return _Recogniser(sitting).run()


class _Recogniser:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.paper = sitting, sitting.paper
        self.is_puzzle = isinstance(self.paper.game, Puzzle)
        self.probes, self.goals = self.paper.once("probes", lambda: _probes(self.paper))
        self.stated_task = sitting.form if sitting.form in searches.TASKS else ""
        self.stated_form = "" if self.stated_task else sitting.form

    def run(self) -> Reading | None:
        readings: list[Reading] = []
        for index in itertools.count():
            found, is_settled = self._try_form(index)
            readings += found
            whole = [r for r in found if self._fits_everywhere(r) and r.form not in RESHAPED]
            if whole:
                return self._only_one(whole)
            if is_settled:
                break
        if not readings:
            return None
        best = max(map(self._fit, readings))
        readings = [reading for reading in readings if self._fit(reading) == best]
        if readings[0].form not in RESHAPED:  # All other forms show the same position alike.
            readings = [reading for reading in readings if reading.form == readings[0].form]
        return self._only_one(readings)

    def _try_form(self, index: int) -> tuple[list[Reading], bool]:
        """The readings of the form with that index, and whether no other form is to be tried."""
        readings: dict[str, Reading] = {}
        with contextlib.closing(self.sitting.apart()) as trial:
            given = (index, self.stated_form, self.goals)
            try:
                named = trial.ask(lambda process: process.call(given, through=_describe))
            except NotLoaded:  # It may still load as a player, as a whole file does.
                return [], True
            if named.fault or not named.value:
                return [], True
            form, call, option = named.value
            numbers_returned = failures = 0
            for place, probe in enumerate(self.probes):
                arguments = (*given, probe.step.state)
                reply = trial.ask(operator.methodcaller("call", arguments, through=_ask))
                if self.is_puzzle:  # A search may leave its visited set behind.
                    trial.close()
                if reply.timed_out:  # A function that can't use its arguments fails at once.
                    meaning = self.stated_task or ("search" if self.is_puzzle else "moves")
                    slow = Reading(form, call, option, meaning, is_timed_out=True)
                    return self._allowed(list(readings.values())) or [slow], True
                failures += bool(reply.fault)
                if failures == MISFITS == place + 1:
                    break
                for meaning, answer in [] if reply.fault else reply.value:
                    if meaning == "number":
                        numbers_returned += 1
                        continue
                    reading = readings.setdefault(meaning, Reading(form, call, option, meaning))
                    if answer is not None:
                        reading.answers[place] = answer
        # It has used these arguments, or it ignores them. Another form could only renumber moves.
        is_settled = not self.is_puzzle and numbers_returned == len(self.probes)
        return self._allowed(list(readings.values())), is_settled

    def _allowed(self, readings: list[Reading]) -> list[Reading]:
        """Two numbers may be a row and a column, so nearly every pair must hold a legal move."""
        allowed = []
        for reading in readings:
            is_doubtful = reading.meaning in pairs.ORDERS and not self._fits_mostly(reading)
            if reading.meaning == "heuristic" and not self.stated_task:
                is_doubtful = self._seems_a_player(readings)
            if not is_doubtful and self.stated_task in ("", reading.task):
                allowed.append(reading)
        return allowed

    def _seems_a_player(self, readings: list[Reading]) -> bool:
        """Where a puzzle's moves are numbers, a number is a move if most of them are legal."""
        legal = sum(len(reading.answers) for reading in readings if reading.meaning == "moves")
        return 2 * legal > len(self.probes)

    def _fits_mostly(self, reading: Reading) -> bool:
        return len(reading.answers) >= max(len(self.probes) - 1, 1)

    def _fits_everywhere(self, reading: Reading) -> bool:
        return len(reading.answers) == len(self.probes) and self._fit(reading)[1]

    def _fit(self, reading: Reading) -> tuple[int, bool, bool]:
        """How well the reading fits. The larger this is, the better."""
        is_plausible = True
        if reading.meaning == "heuristic" and self.goals:
            is_plausible = self._estimate_at_goal(reading) == 0
        return len(reading.answers), is_plausible, reading.is_timed_out

    def _estimate_at_goal(self, reading: Reading) -> Any:
        """A heuristic that doesn't know a goal when it sees one may be misreading positions."""
        arguments = (0, reading.form, self.goals, self.goals[0])
        return dict(self.sitting.aside(_ask, *arguments) or ()).get("heuristic")

    def _only_one(self, readings: list[Reading]) -> Reading:
        """Of readings that fit equally well, the one that remains."""
        meanings = {reading.meaning for reading in readings}
        if "moves" in meanings and readings[0].form not in RESHAPED:
            return next(reading for reading in readings if reading.meaning == "moves")
        most = max(map(self._best_moves, readings))
        first, *others = [reading for reading in readings if self._best_moves(reading) == most]
        for other in others:
            if other.answers != first.answers and first.form in (other.form, *RESHAPED):
                raise TwoReadings(
                    f"It can be read as {first}, or as {other}. "
                    f"Say which, with --form {first.name} or --form {other.name}."
                )
        return first

    def _best_moves(self, reading: Reading) -> int:
        answers = reading.answers.items()
        return sum(answer in self.probes[place].best for place, answer in answers)


def _probes(paper: Paper) -> tuple[list[Question], list[Any]]:
    """Positions at which any player is quick; and a goal, if it is a puzzle."""
    game = paper.game
    if not isinstance(game, Puzzle):
        questions = paper.moves()
        return spread(questions[: max(len(questions) // 2, GAME_PROBES)], GAME_PROBES), []
    if paper.is_small_puzzle or not paper.settings.legal_only:
        unsolved = [q for q in paper.costs() if game.outcome(q.step.state) is None]
        levels = [next(level) for _, level in itertools.groupby(unsolved, lambda q: q.distance)]
        if levels:
            return levels[:PUZZLE_PROBES], paper.goals()
    return [Question(game, Step(game.start()))], []


# The rest runs in the student's process.


def _form(function: Any, game: Any, index: int, stated: str, goals: list[Any]) -> Form | None:
    if isinstance(game, Puzzle):
        forms = iter(searches.forms_of(function, game, _as_it_is, goals, stated))
    else:
        forms = Policy(function).forms(game, stated, {})
    return next(itertools.islice(forms, index, None), None)


def _as_it_is(state: Any, answer: Any) -> Any:
    return answer


def _describe(function: Any, game: Any, index: int, stated: str, goals: list[Any]) -> list[str]:
    """The name of the form with that index, its call, and the option that states it."""
    function = function_of(function)
    if isinstance(function, type | Player) or Policy(function).arity not in (1, 2):
        return []
    form = _form(function, game, index, stated, goals)
    return [form.name, form.call, Policy(function).form_option] if form else []


def _ask(
    function: Any, game: Any, index: int, stated: str, goals: list[Any], state: Any
) -> list[tuple[str, Any]]:
    """Each meaning that the function's answer may have, with what it then says."""
    function = function_of(function)
    form = _form(function, game, index, stated, goals)
    assert form
    try:
        tried = attempt(function, form, state)
    except OutOfReach:
        raise Unsupported("The form can't express this position.") from None
    if not tried.answers:
        raise tried.error or Fault("it gave no answer")
    (answer,) = tried.answers
    if isinstance(game, Puzzle):
        return _meanings_in_puzzle(game, form, state, answer)
    moves = pairs.moves_in(form, state, answer) if tried.error else {"moves": tried.value}
    meanings: list[tuple[str, Any]] = [("number", None)] if isinstance(answer, int) else []
    for meaning, move in moves.items():
        meanings.append((meaning, _name_of(game, state, move)))
    return meanings


def _name_of(game: Game[Any, Any], state: Any, move: Any) -> str:
    return str(game.format_move(state, move))


def _meanings_in_puzzle(
    puzzle: Puzzle[Any, Any], form: Form, state: Any, answer: Any
) -> list[tuple[str, Any]]:
    """The answer's shape tells: a move, a number or a path."""
    meanings: list[tuple[str, Any]] = []
    with contextlib.suppress(IllegalMove):
        meanings.append(("moves", _name_of(puzzle, state, move_for(puzzle, state, answer))))
    if isinstance(answer, numbers.Real) and not math.isnan(answer):
        return [*meanings, ("search" if form.gives_whole_problem else "heuristic", float(answer))]
    try:
        return [*meanings, ("search", len(moves_of(puzzle, state, answer)))]
    except IllegalMove:
        parts = answer if isinstance(answer, tuple) else [answer]
        is_wrong_path = any(isinstance(part, list) or hasattr(part, "parent") for part in parts)
        return [("search", None)] if is_wrong_path and not meanings else meanings
