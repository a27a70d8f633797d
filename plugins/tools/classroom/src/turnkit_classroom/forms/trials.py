"""Trial calls of a function. All this runs in the student's process, which is then thrown away.

`describe`, `ask` and `furthest` are called from the referee's process, by `recognition`. They
return plain data, since their results cross from one process to the other.
"""

import collections
import contextlib
import functools
import itertools
import math
import numbers
import random
import reprlib
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Fault, Game, IllegalMove, Player, Puzzle, Unsupported
from turnkit.toolkit import Step, random_play, reachable
from turnkit_classroom.forms import pairs, searches
from turnkit_classroom.forms.adapted import move_for
from turnkit_classroom.forms.calls import CannotExpress, Form, attempt, best_attempt, only
from turnkit_classroom.forms.paths import moves_of
from turnkit_classroom.forms.players import Policy, function_of

__tracebackhide__ = True

# A probe is a position at which a form is tried.
GAME_PROBES = 8
PUZZLE_PROBES = 5
MOST_PROBES = 40
"""A function is asked at up to so many probes while the order of its pairs is still open."""
RANDOM_GAMES = 5
RANDOM_PLIES = 200
NEAR_START = 5_000
"""How many of a puzzle's positions are searched for a goal, to try a function near one."""
AT_GOAL = -1
"""Stands for a puzzle's goal among the indices of the probes."""


@attrs.frozen
class TrialSettings:
    """What the caller already knows before the trials."""

    stated: str = ""
    """The form, or the family of forms, that the user has named."""
    options: dict[str, Any] = attrs.Factory(dict)
    """The function's own options."""
    positions: list[Any] | None = None
    """Where to try the function on a puzzle. By default, the student's process finds some."""
    goals: list[Any] | None = None


class Description(NamedTuple):
    """What the referee is told about one form."""

    form: str
    call: str
    option: str
    """The player's option that states the form."""
    probe_count: int


class Answer(NamedTuple):
    """What the referee is told about one trial call."""

    returned: str
    """What the function returned, as text."""
    meanings: list[tuple[str, Any]]
    """Each kind of thing that the answer may be, such as `moves`, with what it then says."""
    is_integer: bool = False


class Trial:
    """One function on one game. It keeps what takes time to find, for the next trial call."""

    def __init__(self, function: Any, game: Game[Any, Any], settings: TrialSettings) -> None:
        self.given = function
        self.game = game
        self.settings = settings
        self.function = function_of(function)
        self.stated = settings.stated
        self.options = settings.options
        if isinstance(function, functools.partial) and hasattr(function.func, "turnkit_reader"):
            reader = function.func.turnkit_reader  # It was loaded as a player, with its options.
            self.function = reader.policy.function
            self.stated, self.options = reader.split_options(function.keywords)
        self._forms: dict[int, Form | None] = {}

    @functools.cached_property
    def policy(self) -> Policy:
        """The function, with what its signature shows."""
        return Policy(self.function)

    @functools.cached_property
    def probes(self) -> list[Step]:
        """The positions at which to try the function, the quickest to solve first."""
        if self.settings.positions is not None:
            return [Step(state) for state in self.settings.positions]
        if isinstance(self.game, Puzzle):
            return _probes_near_goal(self.game)
        return _probes_near_end(self.game)

    @functools.cached_property
    def goals(self) -> list[Any]:
        """A list of one of the puzzle's goals, or an empty list."""
        assert isinstance(self.game, Puzzle)
        if self.settings.goals is not None:
            return self.settings.goals
        return searches.nearest_goal(self.game)

    def form(self, index: int) -> Form | None:
        """Return the form with this index among those that could fit; None past the last."""
        if index not in self._forms:
            if isinstance(self.game, Puzzle):
                forms = searches.forms(self.game, self.policy.arity, _unread, lambda: self.goals)
                if self.stated:
                    forms = only(self.stated, forms)
            else:
                forms = self.policy.forms(self.game, self.stated, self.options)
            self._forms[index] = next(itertools.islice(forms, index, None), None)
        return self._forms[index]


def _unread(state: Any, answer: Any) -> Any:
    """Return an answer as it is. In a puzzle, the trials must yet find what kind of thing it is."""
    return answer


def _probes_near_end(game: Game[Any, Any]) -> list[Step]:
    """Return decisions from some random games. The first are late ones, where any bot is quick."""
    rng = random.Random(0)
    steps: dict[Any, Step] = {}
    decisions_left: dict[Any, int] = {}
    for _ in range(RANDOM_GAMES):
        for left, step in enumerate(reversed(_decisions_of_random_game(game, rng))):
            if step.state not in steps:
                steps[step.state] = step
                decisions_left[step.state] = left
        if len(steps) >= 2 * MOST_PROBES:
            break
    latest_first = sorted(steps.values(), key=lambda step: decisions_left[step.state])

    # The usual probes lie at even intervals in the later half. The others follow them.
    later_half = min(max(len(steps) // 2, GAME_PROBES), len(steps))
    usual = {index * (later_half - 1) // (GAME_PROBES - 1) for index in range(GAME_PROBES)}
    probes = [step for index, step in enumerate(latest_first) if index in usual]
    probes += [step for index, step in enumerate(latest_first) if index not in usual]
    return probes[:MOST_PROBES]


def _decisions_of_random_game(game: Game[Any, Any], rng: random.Random) -> list[Step]:
    """Return the positions of one random game at which a player has to move."""
    decisions = []
    with contextlib.suppress(Exception):  # A fault in the rules shows when play gets there.
        for step in random_play(game, rng, RANDOM_PLIES):
            if game.outcome(step.state) is None and game.turn(step.state) != CHANCE:
                decisions.append(step)
    return decisions


def _probes_near_goal(puzzle: Puzzle[Any, Any]) -> list[Step]:
    """Return the last positions of a shortest solution, or the start if that is a long way."""
    near_start = itertools.islice(reachable(puzzle), NEAR_START)
    goal = next((step for step in near_start if puzzle.is_solved(step.state)), None)
    if goal is None or goal.before is None:
        return [Step(puzzle.start())]
    nearest_first = list(reversed(_line_to(goal.before)))
    return nearest_first[:PUZZLE_PROBES]


def _line_to(step: Step) -> list[Step]:
    """Return the steps from the start to this one."""
    line = [step]
    while step.before:
        step = step.before
        line.append(step)
    line.reverse()
    return line


_latest_trial: collections.deque[Trial] = collections.deque(maxlen=1)


def _trial(function: Any, game: Game[Any, Any], settings: TrialSettings) -> Trial:
    """Return the trial of this function on this game, which the call before may have begun."""
    for trial in _latest_trial:
        if trial.given is function and trial.game is game:
            return trial
    trial = Trial(function, game, settings)
    _latest_trial.append(trial)
    return trial


def forget() -> None:
    """Drop what was kept for the next trial call."""
    _latest_trial.clear()


def describe(function: Any, game: Any, settings: TrialSettings, index: int) -> Description | None:
    """Prepare the form with that index, and return its description; None past the last form.

    The preparation is done here so that its time is not charged to the function.
    """
    trial = _trial(function, game, settings)
    if isinstance(trial.function, type | Player) or trial.policy.arity not in (1, 2):
        return None
    form = trial.form(index)
    if form is None:
        return None
    if form.family == "own":
        # The file's own copy of the game finds a position by following the moves, as in a match.
        for probe in trial.probes:
            with contextlib.suppress(CannotExpress):
                for step in _line_to(probe):
                    form.arguments(step.state)
    elif isinstance(game, Puzzle):
        with contextlib.suppress(CannotExpress):
            form.arguments(trial.probes[0].state)  # This may search for a goal.
    return Description(form.name, form.call, trial.policy.form_option, len(trial.probes))


def ask(function: Any, game: Any, settings: TrialSettings, index: int, probe: int) -> Answer:
    """Call the function in the form with that index at one probe, and return what it answered."""
    trial = _trial(function, game, settings)
    form = trial.form(index)
    assert form
    if probe != AT_GOAL:
        state = trial.probes[probe].state
    elif trial.goals:
        state = trial.goals[0]
    else:
        return Answer("", [("heuristic", 0)])  # With no goal, nothing speaks against a heuristic.
    try:
        tried = attempt(trial.function, form, state, **trial.options)
    except CannotExpress:
        raise Unsupported("The form can't express this position.") from None
    if not tried.has_returned:
        raise tried.error or Fault("it gave no answer")

    returned = reprlib.repr(tried.answer)
    if isinstance(game, Puzzle):
        return Answer(returned, _meanings_in_puzzle(game, form, state, tried.answer))
    moves = pairs.moves_in(form, state, tried.answer) if tried.error else {"moves": tried.value}
    meanings = [(meaning, str(game.format_move(state, move))) for meaning, move in moves.items()]
    return Answer(returned, meanings, is_integer=isinstance(tried.answer, int))


def furthest(function: Any, game: Any, settings: TrialSettings) -> str:
    """Return the form in which a function that fits none gets furthest at the first decision."""
    trial = _trial(function, game, settings)
    steps = random_play(game, random.Random(0), RANDOM_PLIES)
    state = next(step.state for step in steps if game.turn(step.state) != CHANCE)
    forms = trial.policy.forms(game, trial.stated, trial.options)
    return best_attempt(trial.function, forms, state, **trial.options).form.name


def _meanings_in_puzzle(
    puzzle: Puzzle[Any, Any], form: Form, state: Any, answer: Any
) -> list[tuple[str, Any]]:
    """Return what an answer may be, by its shape: a move, a cost, an estimate or a path."""
    meanings: list[tuple[str, Any]] = []
    with contextlib.suppress(IllegalMove):
        move = move_for(puzzle, state, answer)
        meanings.append(("moves", str(puzzle.format_move(state, move))))
    if isinstance(answer, numbers.Real) and not math.isnan(answer):
        meanings.append(("search" if form.gives_whole_problem else "heuristic", float(answer)))
        return meanings
    try:
        meanings.append(("search", len(moves_of(puzzle, state, answer))))
    except IllegalMove:
        if not meanings and _looks_like_a_path(answer):
            meanings.append(("search", None))  # It is a search, and this path is wrong.
    return meanings


def _looks_like_a_path(answer: Any) -> bool:
    """Is the answer a list or a search tree's node, alone or in a tuple?"""
    parts = answer if isinstance(answer, tuple) else [answer]
    return any(isinstance(part, list) or hasattr(part, "parent") for part in parts)
