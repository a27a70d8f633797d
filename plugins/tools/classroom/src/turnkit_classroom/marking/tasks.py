"""Decides what a hand-in is to be marked as, and marks it."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit import (
    Entrant,
    Fault,
    HiddenGame,
    Player,
    Process,
    Puzzle,
    Runner,
    TurnkitError,
    Unsupported,
)
from turnkit_classroom.forms import players, readers, trials
from turnkit_classroom.forms.recognition import AmbiguousForm, Interpretation, recognise
from turnkit_classroom.marking import exercises, heuristics, hidden, moves, searches
from turnkit_classroom.marking.grading_run import PATIENCE, GradingRun, NotLoaded
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.results import Result

MARKERS = {
    "moves": moves.mark,
    "exercise": exercises.mark,
    "search": searches.mark,
    "heuristic": heuristics.mark,
    "strategy": hidden.mark,
}


def is_hand_in(entrant: Entrant) -> bool:
    """Is it somebody's file or object, and not an installed player?"""
    return bool(entrant.file) or entrant.thing is not None


def is_function(entrant: Entrant) -> bool:
    cls = entrant.thing if isinstance(entrant.thing, type) else type(entrant.thing)
    return is_hand_in(entrant) and not issubclass(cls, Player)


def check_form(form: str, game: object) -> None:
    """Refuse a `--form` that no function could have on this game."""
    if not form:
        return
    if isinstance(game, HiddenGame):
        raise TurnkitError("A hidden game's players have only one form. Leave out --form.")
    names = (
        [*searches.TASKS, *players.FOR_PUZZLES] if isinstance(game, Puzzle) else players.FOR_GAMES
    )
    family = players.split_name(form)[0].partition("-")[0]
    if family and family not in names:
        raise TurnkitError(f"'{form}' is no form for this game. Choose from: {', '.join(names)}.")


def mark(question_set: QuestionSet, runner: Runner, entrant: Entrant, result: Result) -> None:
    with contextlib.closing(GradingRun(question_set, runner, entrant, result)) as run:
        run.is_hand_in = is_hand_in(entrant)
        try:
            _mark(run)
        except AmbiguousForm as error:
            result.status, result.error = "not loaded", error.advice("--form {}")
            result.opened = False
        except NotLoaded as failure:
            cause = failure.__cause__
            if isinstance(cause, Unsupported) and not is_hand_in(entrant):
                raise Unsupported(f"{entrant.name} can't be graded. {cause}") from cause
            result.status, result.error = "not loaded", str(cause)
            if isinstance(cause, AmbiguousForm):  # A whole file's form is found as it loads.
                result.error, result.opened = cause.advice("--form {}"), False


def _mark(run: GradingRun) -> None:
    question_set, result, reading = run.question_set, run.result, None
    if isinstance(question_set.game, HiddenGame):
        result.task = "strategy"
    elif not is_function(run.entrant):
        result.task = "moves"
    elif question_set.exercise and run.form not in searches.TASKS:
        result.task = "exercise"
    else:
        reading = _settle_form(run)
    MARKERS[result.task](run)
    if reading and reading.is_worth_naming:
        conclusion = f"It was marked as {reading} (the form {reading.name})"
        result.remark = ". ".join(filter(None, [result.remark, conclusion]))


def _settle_form(run: GradingRun) -> Interpretation | None:
    """Set the task, and the one form in which the function is asked everything."""
    entrant, result = run.entrant, run.result
    own = re.search(r":.*[:,](?:course_)?form=([\w+-]+)", entrant.spec) if entrant.file else None
    if own:
        run.form = own[1]
    reading = _recognise(run)
    if reading:
        result.task, run.form = reading.task, reading.name
    else:
        result.task = run.form if run.form in searches.TASKS else "moves"
    if result.task == "moves" and run.form and not own:
        run.player = _in_form(entrant, run.form, reading.option if reading else "form")
        try:
            run.load(as_player=True)
        except NotLoaded:  # Another plugin has adapted it, and knows its form.
            run.player = entrant
            return None
    return reading


def _recognise(run: GradingRun) -> Interpretation | None:
    question_set = run.question_set

    @contextlib.contextmanager
    def start() -> Iterator[Process]:
        with run.runner.process(run.entrant.source, as_player=False) as process:
            process.grace = (PATIENCE - 1) * question_set.settings.time_limit
            yield process

    task = run.form if run.form in searches.TASKS else ""
    positions, goals = question_set.once("probes", lambda: _puzzle_probes(question_set))
    setting = trials.TrialSettings("" if task else run.form, positions=positions, goals=goals)
    try:
        return recognise(question_set.game, start, setting, task)
    except AmbiguousForm:
        raise
    except (Fault, Unsupported):  # It may still load as a player, as a whole file does.
        return None


def _puzzle_probes(question_set: QuestionSet) -> tuple[list[Any] | None, list[Any] | None]:
    """A puzzle's positions nearest to a goal, and a goal, since marking has to find them anyway."""
    game = question_set.game
    if not isinstance(game, Puzzle):
        return None, None
    if question_set.is_small_puzzle or not question_set.settings.legal_only:
        unsolved = [q for q in question_set.costs() if game.outcome(q.step.state) is None]
        levels = [next(level) for _, level in itertools.groupby(unsolved, lambda q: q.distance)]
        if levels:
            return [q.step.state for q in levels[: trials.PUZZLE_PROBES]], question_set.goals()
    return [game.start()], []


def _in_form(entrant: Entrant, form: str, option: str) -> Entrant:
    if entrant.thing is not None:
        return attrs.evolve(entrant, thing=readers.adapt(entrant.thing, form) or entrant.thing)
    colons = entrant.moved("").spec.count(":")
    return attrs.evolve(entrant, spec=f"{entrant.spec}{':' * (2 - colons) or ','}{option}={form}")
