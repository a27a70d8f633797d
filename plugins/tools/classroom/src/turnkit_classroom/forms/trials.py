"""Trial calls of a function. All this runs in the student's process, which is then thrown away."""

import collections
import contextlib
import functools
import itertools
import math
import numbers
import random
import reprlib
from typing import Any

import attrs

from turnkit import CHANCE, Fault, Game, IllegalMove, Player, Puzzle, Unsupported
from turnkit.toolkit import Step, random_play, reachable
from turnkit_classroom.forms import pairs, searches
from turnkit_classroom.forms.adapted import move_for
from turnkit_classroom.forms.calls import CannotExpress, Form, attempt, best_attempt, only
from turnkit_classroom.forms.paths import moves_of
from turnkit_classroom.forms.players import Policy, function_of

__tracebackhide__ = True

GAME_PROBES, PUZZLE_PROBES = 8, 5
"""At how many positions a form is tried."""
MOST_PROBES = 40
"""A function is asked at up to so many while the order of its pairs is still open."""
RANDOM_GAMES, PLIES = 5, 200
NEAR_START = 5_000
"""How many of a puzzle's positions are searched for a goal, to try a function near one."""
AT_GOAL = -1
"""Stands for a puzzle's goal among the indices of the positions."""


@attrs.frozen
class TrialSettings:
    """What the caller already knows."""

    stated: str = ""
    """The form, or the family of forms, that the user has named."""
    options: dict[str, Any] = attrs.Factory(dict)
    positions: list[Any] | None = None
    """Where to try the function on a puzzle. By default, the student's process finds some."""
    goals: list[Any] | None = None


class Trial:
    """One function on one game. It keeps what takes time to find, for the next trial call."""

    def __init__(self, function: Any, game: Game[Any, Any], setting: TrialSettings) -> None:
        self.given, self.game, self.setting = function, game, setting
        self.stated, self.options = setting.stated, setting.options
        self.function = function_of(function)
        if isinstance(function, functools.partial) and hasattr(function.func, "turnkit_reader"):
            reader = function.func.turnkit_reader  # It was loaded as a player, with its options.
            self.function = reader.policy.function
            self.stated, self.options = reader.split_options(function.keywords)
        self.forms: dict[int, Form | None] = {}

    @functools.cached_property
    def policy(self) -> Policy:
        return Policy(self.function)

    @functools.cached_property
    def probes(self) -> list[Step]:
        if self.setting.positions is not None:
            return [Step(state) for state in self.setting.positions]
        if isinstance(self.game, Puzzle):
            return _near_goal(self.game)
        return _near_end(self.game)

    @functools.cached_property
    def goals(self) -> list[Any]:
        assert isinstance(self.game, Puzzle)
        known = self.setting.goals
        return searches.nearest_goal(self.game) if known is None else known

    def form(self, index: int) -> Form | None:
        if index not in self.forms:
            if isinstance(self.game, Puzzle):
                found = searches.forms(self.game, self.policy.arity, _as_it_is, lambda: self.goals)
                found = only(self.stated, found) if self.stated else found
            else:
                found = self.policy.forms(self.game, self.stated, self.options)
            self.forms[index] = next(itertools.islice(found, index, None), None)
        return self.forms[index]


def _as_it_is(state: Any, answer: Any) -> Any:
    return answer


def _near_end(game: Game[Any, Any]) -> list[Step]:
    """Decisions from some random games. The first are late ones, at which any player is quick."""
    rng = random.Random(0)
    found: dict[Any, tuple[int, Step]] = {}
    for _ in range(RANDOM_GAMES):
        line = []
        with contextlib.suppress(Exception):  # A fault in the rules shows when play gets there.
            for step in random_play(game, rng, PLIES):
                if game.outcome(step.state) is None and game.turn(step.state) != CHANCE:
                    line.append(step)
        for decisions_left, step in enumerate(reversed(line)):
            found.setdefault(step.state, (decisions_left, step))
        if len(found) >= 2 * MOST_PROBES:
            break
    steps = [step for _, step in sorted(found.values(), key=lambda pair: pair[0])]
    later = min(max(len(steps) // 2, GAME_PROBES), len(steps))
    first = {index * (later - 1) // (GAME_PROBES - 1) for index in range(GAME_PROBES)}
    order = sorted(range(len(steps)), key=lambda index: index not in first)
    return [steps[index] for index in order[:MOST_PROBES]]


def _near_goal(puzzle: Puzzle[Any, Any]) -> list[Step]:
    """The last positions of a shortest solution, or the start if that is a long way."""
    steps = itertools.islice(reachable(puzzle), NEAR_START)
    step = next((step for step in steps if puzzle.is_solved(step.state)), None)
    line: list[Step] = []
    while step and step.before and len(line) < PUZZLE_PROBES:
        step = step.before
        line.append(step)
    return line or [Step(puzzle.start())]


_latest: collections.deque[Trial] = collections.deque(maxlen=1)


def _trial(function: Any, game: Game[Any, Any], setting: TrialSettings) -> Trial:
    if not (_latest and _latest[0].given is function and _latest[0].game is game):
        _latest.append(Trial(function, game, setting))
    return _latest[0]


def forget() -> None:
    """Drop what was kept for the next trial call."""
    _latest.clear()


def describe(function: Any, game: Any, setting: TrialSettings, index: int) -> list[Any]:
    """The form with that index: its name, its call, the option that states it, and a count.

    That is the number of positions at which it can be tried. Past the last form, this is empty.
    """
    trial = _trial(function, game, setting)
    if isinstance(trial.function, type | Player) or trial.policy.arity not in (1, 2):
        return []
    form = trial.form(index)
    if form is None:
        return []
    if form.family == "own":
        for probe in trial.probes:
            _lead_up_to(probe, form)
    elif isinstance(game, Puzzle):  # Looking for a goal is then not charged to the function.
        with contextlib.suppress(CannotExpress):
            form.arguments(trial.probes[0].state)
    return [form.name, form.call, trial.policy.form_option, len(trial.probes)]


def _lead_up_to(step: Step, form: Form) -> None:
    """The file's own copy of the game finds a position by following the moves, as in a match."""
    line = [step]
    while before := line[-1].before:
        line.append(before)
    with contextlib.suppress(CannotExpress):
        for each in reversed(line):
            form.arguments(each.state)


def ask(function: Any, game: Any, setting: TrialSettings, index: int, place: int) -> list[Any]:
    """The function's answer at a position as text, and each meaning that it may have there."""
    trial = _trial(function, game, setting)
    form = trial.form(index)
    assert form
    if place == AT_GOAL and not trial.goals:
        return ["", [("heuristic", 0)]]  # With no goal, nothing speaks against it.
    state = trial.goals[0] if place == AT_GOAL else trial.probes[place].state
    try:
        tried = attempt(trial.function, form, state, **trial.options)
    except CannotExpress:
        raise Unsupported("The form can't express this position.") from None
    if not tried.answers:
        raise tried.error or Fault("it gave no answer")
    (answer,) = tried.answers
    if isinstance(game, Puzzle):
        return [reprlib.repr(answer), _meanings_in_puzzle(game, form, state, answer)]
    moves = pairs.moves_in(form, state, answer) if tried.error else {"moves": tried.value}
    meanings: list[tuple[str, Any]] = [("number", None)] if isinstance(answer, int) else []
    for meaning, move in moves.items():
        meanings.append((meaning, str(game.format_move(state, move))))
    return [reprlib.repr(answer), meanings]


def furthest(function: Any, game: Any, setting: TrialSettings) -> str:
    """For a function that fits no form: the one in which it gets furthest at the first decision."""
    trial = _trial(function, game, setting)
    states = (step.state for step in random_play(game, random.Random(0), PLIES))
    state = next(state for state in states if game.turn(state) != CHANCE)
    forms = trial.policy.forms(game, trial.stated, trial.options)
    return best_attempt(trial.function, forms, state, **trial.options).form.name


def _meanings_in_puzzle(
    puzzle: Puzzle[Any, Any], form: Form, state: Any, answer: Any
) -> list[tuple[str, Any]]:
    """The answer's shape tells: a move, a number or a path."""
    meanings: list[tuple[str, Any]] = []
    with contextlib.suppress(IllegalMove):
        meanings.append(("moves", str(puzzle.format_move(state, move_for(puzzle, state, answer)))))
    if isinstance(answer, numbers.Real) and not math.isnan(answer):
        return [*meanings, ("search" if form.gives_whole_problem else "heuristic", float(answer))]
    try:
        return [*meanings, ("search", len(moves_of(puzzle, state, answer)))]
    except IllegalMove:
        parts = answer if isinstance(answer, tuple) else [answer]
        is_wrong_path = any(isinstance(part, list) or hasattr(part, "parent") for part in parts)
        return [("search", None)] if is_wrong_path and not meanings else meanings
