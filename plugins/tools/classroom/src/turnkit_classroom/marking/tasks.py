"""Decides what a hand-in is to be marked as, such as a player or a heuristic, and marks it."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit import (
    AnyGame,
    Entrant,
    Fault,
    Player,
    Process,
    Runner,
    TurnkitError,
    Unsupported,
    traits,
)
from turnkit_classroom.forms import players, readers, trials
from turnkit_classroom.forms.interpretations import AmbiguousForm, Interpretation
from turnkit_classroom.forms.recognition import recognise
from turnkit_classroom.marking import exercises, heuristics, hidden, moves, searches, watching
from turnkit_classroom.marking.algorithms import game_searches, names, path_searches
from turnkit_classroom.marking.evaluations import marks as evaluations
from turnkit_classroom.marking.grading_run import GradingRun, NotLoaded
from turnkit_classroom.marking.question_set import QuestionSet, Settings
from turnkit_classroom.marking.questions import one_at_each_distance
from turnkit_classroom.results import Result


def _mark_algorithm(run: GradingRun) -> None:
    is_puzzle = traits(run.question_set.game).is_puzzle
    (path_searches if is_puzzle else game_searches).mark(run)


MARKERS = {
    "moves": moves.mark,
    "exercise": exercises.mark,
    "search": searches.mark,
    "heuristic": heuristics.mark,
    "evaluation": evaluations.mark,
    "strategy": hidden.mark,
    "algorithm": _mark_algorithm,
}
"""The function that marks each task, by the task's name in `Result.task`."""
_FORM_OPTION = re.compile(r":.*[:,](?:course_)?form=(?P<form>[\w+-]+)")
"""The option that states a form in a player's spec, as in `bot.py:f:form=aima`."""


def is_hand_in(entrant: Entrant) -> bool:
    """Is the entrant somebody's file or object, and not an installed player?"""
    return bool(entrant.file) or entrant.thing is not None


def _may_be_function(entrant: Entrant) -> bool:
    """Is the entrant a hand-in that is not known to be a `Player` or a class of players?"""
    thing = entrant.thing
    thing_class = thing if isinstance(thing, type) else type(thing)
    return is_hand_in(entrant) and not issubclass(thing_class, Player)


def check_settings(settings: Settings, game: AnyGame) -> None:
    """Refuse settings that make no sense for this game, or together."""
    _check_form(settings.form, game)
    is_for_evaluations = settings.form == evaluations.FORM
    names.check(settings.algorithm, settings.depth, game, is_for_evaluations=is_for_evaluations)
    if settings.algorithm and is_for_evaluations:
        raise TurnkitError(
            "--algorithm marks a search, and not an evaluation function. Leave out --form."
        )
    if settings.legal_only and (settings.algorithm or is_for_evaluations):
        raise TurnkitError(
            "--legal-only marks only moves, and not a search or an evaluation. Leave it out."
        )
    if settings.any_game and not settings.algorithm:
        raise TurnkitError("--any-game is for a search. Add --algorithm, or leave it out.")
    if settings.needs_move and settings.algorithm not in names.FOR_GAMES:
        raise TurnkitError(
            "needs_move is for a search of a game. Name its algorithm, or leave it out."
        )
    if settings.full_score is not None:
        if settings.algorithm or not _can_mark_evaluations(game):
            raise TurnkitError("--full-score is for an evaluation function. Leave it out.")
        if not 0 < settings.full_score <= 100:
            raise TurnkitError("--full-score is a percentage, above 0 and at most 100.")


def _can_mark_evaluations(game: AnyGame) -> bool:
    return game.seats == 2 and not traits(game).is_hidden


def _check_form(form: str, game: AnyGame) -> None:
    """Refuse a `--form` that no function could have on this game."""
    if not form:
        return
    if traits(game).is_hidden:
        raise TurnkitError("A hidden game's players have only one form. Leave out --form.")
    forms = [*searches.TASKS, *players.FOR_PUZZLES] if traits(game).is_puzzle else players.FOR_GAMES
    if _can_mark_evaluations(game):
        forms = [*forms, evaluations.FORM]
    family = players.family_of(form)
    if family and family not in forms:
        raise TurnkitError(
            f"--form '{form}' is not a form for this game. Choose from: {', '.join(forms)}."
        )


def mark(question_set: QuestionSet, runner: Runner, entrant: Entrant, result: Result) -> None:
    """Mark one entrant, and fill in its `result`."""
    with contextlib.closing(GradingRun(question_set, runner, entrant, result)) as run:
        run.is_hand_in = is_hand_in(entrant)
        try:
            _mark(run)
            if run.is_hand_in:
                result.flags = watching.flags(run)
        except AmbiguousForm as error:
            _set_not_loaded(result, error)
        except NotLoaded as failure:
            cause = failure.__cause__
            if isinstance(cause, Unsupported) and not run.is_hand_in:
                raise Unsupported(f"{entrant.name} can't be graded. {cause}") from cause
            _set_not_loaded(result, cause)


def _set_not_loaded(result: Result, cause: BaseException | None) -> None:
    """Record why the entrant was not marked. If its form is in doubt it gets no mark, not a 0."""
    result.status = "not loaded"
    if isinstance(cause, AmbiguousForm):
        result.error = cause.advice("--form {}")
        result.opened = False
    else:
        result.error = str(cause)


def _mark(run: GradingRun) -> None:
    """Decide the task, and hand the run to that task's marker."""
    question_set, result = run.question_set, run.result
    interpretation = None
    if question_set.settings.algorithm:
        result.task = "algorithm"
    elif traits(question_set.game).is_hidden:
        result.task = "strategy"
    elif not _may_be_function(run.entrant):
        result.task = "moves"
    elif question_set.exercise and run.form not in searches.TASKS:
        result.task = "exercise"
    elif _is_evaluation(run):
        result.task = "evaluation"
    else:
        interpretation = _settle_form(run)
    MARKERS[result.task](run)
    if interpretation and interpretation.is_worth_naming:
        conclusion = f"It was marked as {interpretation} (the form {interpretation.name})"
        result.remark = f"{result.remark}. {conclusion}" if result.remark else conclusion


def _is_evaluation(run: GradingRun) -> bool:
    """Is the function an evaluation, as the teacher states, or else as its parameters show?"""
    if run.form:
        return run.form == evaluations.FORM
    can_be = _can_mark_evaluations(run.question_set.game) and not run.legal_only
    return can_be and bool(run.inspect_function(evaluations.is_evaluation))


def _settle_form(run: GradingRun) -> Interpretation | None:
    """Set the task, and the one form in which the function is asked everything."""
    entrant, result = run.entrant, run.result
    stated_in_spec = _FORM_OPTION.search(entrant.spec) if entrant.file else None
    if stated_in_spec:
        run.form = stated_in_spec["form"]
    interpretation = _recognise(run)
    option = "form"
    if interpretation:
        result.task = interpretation.task
        run.form = interpretation.name
        option = interpretation.option
    elif run.form in searches.TASKS:
        result.task = run.form
    else:
        result.task = "moves"

    if result.task == "moves" and run.form and not stated_in_spec:
        run.player = _with_form(entrant, run.form, option)
        try:
            run.load(as_player=True)
        except NotLoaded:  # Another plugin has adapted the function, and knows its form.
            run.player = entrant
            return None
    return interpretation


def _recognise(run: GradingRun) -> Interpretation | None:
    """Return how trial calls show that the function is to be read, if they show anything."""
    question_set = run.question_set

    @contextlib.contextmanager
    def start() -> Iterator[Process]:
        with run.runner.process(run.entrant.source, as_player=False) as process:
            process.grace = run.grace_seconds
            yield process

    if run.form in searches.TASKS:
        stated_task, stated_form = run.form, ""
    else:
        stated_task, stated_form = "", run.form
    settings = trials.TrialSettings(stated_form)
    if traits(question_set.game).is_puzzle:
        positions, goals = question_set.once("probes", lambda: _puzzle_probes(question_set))
        settings = attrs.evolve(settings, positions=positions, goals=goals)
    try:
        return recognise(question_set.judge.game, start, settings, stated_task)
    except AmbiguousForm:
        raise
    except (Fault, Unsupported):  # It may still load as a player, as a whole file does.
        return None


def _puzzle_probes(question_set: QuestionSet) -> tuple[list[Any], list[Any]]:
    """Return a puzzle's positions nearest to a goal, and a goal, which marking must find anyway."""
    if question_set.is_small_puzzle or not question_set.settings.legal_only:
        nearest = one_at_each_distance(question_set.unsolved())[: trials.PUZZLE_PROBES]
        if nearest:
            return [question.state for question in nearest], question_set.goals()
    return [question_set.puzzle.start()], []


def _with_form(entrant: Entrant, form: str, option: str) -> Entrant:
    """Return the entrant with the option that states its form, as in `bot.py:f:form=aima`."""
    if entrant.thing is not None:
        return attrs.evolve(entrant, thing=readers.adapt(entrant.thing, form) or entrant.thing)
    colons = entrant.moved("").spec.count(":")  # Without its folder, which may hold a colon.
    if colons == 0:
        separator = "::"  # A whole file has no function between its two colons.
    elif colons == 1:
        separator = ":"
    else:
        separator = ","  # It has options already.
    return attrs.evolve(entrant, spec=f"{entrant.spec}{separator}{option}={form}")
