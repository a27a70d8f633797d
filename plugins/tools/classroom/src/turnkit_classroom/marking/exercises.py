"""Marks a function that a plugin's `Exercise` asks for. Each call starts afresh."""

import contextlib
import functools
from typing import Any

from turnkit_classroom.exercise import Exercise, Verdict
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.results import Mistake, brief

TRIAL_CASES = 2
"""On how many of the simplest cases each form is tried."""


def mark(run: GradingRun) -> None:
    exercise, result = run.question_set.exercise, run.result
    assert exercise
    result.positions = len(exercise.cases)
    result.decisive = 0 if run.question_set.settings.legal_only else result.positions
    run.load(as_player=False)
    form = _form(run, exercise) if exercise.cases else None
    for arguments in exercise.cases:
        if not run.has_failed_too_often:
            _mark_case(run, exercise, form, arguments)
    run.leave_unasked(len(exercise.cases) - run.judged)
    reasons = {mistake.reason for mistake in result.mistakes}
    if not (result.legal or result.error or result.slow) and len(reasons) == 1:
        problem = reasons.pop().removesuffix(".")
        given = result.mistakes[0].place
        called = f"Called as {form}. " if form else ""
        message = f"{called}Given {given}, and in every case: {problem}. {exercise.task}"
        run.merge_mistakes(message.strip())
    run.conclude()


def _form(run: GradingRun, exercise: Exercise) -> str | None:
    """The first form that gets the simplest cases right; or else the one that comes nearest."""
    if exercise.forms is None:
        return None
    forms: list[str] = run.inspect_function(exercise.forms) or []
    fits: dict[str, tuple[int, int, bool]] = {}
    with contextlib.closing(run.unscored()) as trial:
        for form in forms:
            fits[form] = _fit(trial, exercise, form)
            if fits[form][0] == len(exercise.cases[:TRIAL_CASES]) or trial.time_outs:
                break
    return max(fits, key=fits.__getitem__, default="")


def _fit(trial: GradingRun, exercise: Exercise, form: str) -> tuple[int, int, bool]:
    """How well the form fits. The larger this is, the better.

    It is the number of legal results; then the number of different results, since a function that
    ignores the case was given it in the wrong place; then whether the arguments' types suited it.
    """
    legal, results = 0, set()
    for arguments in exercise.cases[:TRIAL_CASES]:
        reply, verdict = _call(trial, exercise, form, arguments)
        results.add(str(reply.fault or reply.value))
        if reply.fault or not verdict.legal:
            break
        legal += 1
    is_misfit = str(reply.fault).startswith(("TypeError", "AttributeError"))
    return legal, len(results), not is_misfit


def _call(
    run: GradingRun, exercise: Exercise, form: str | None, arguments: tuple[Any, ...]
) -> tuple[Reply, Verdict]:
    run.close()
    given = arguments if form is None else (form, *arguments)
    reply = run.ask(lambda p: p.call(given, exercise.forbidden, through=exercise.call))
    return reply, exercise.verdict(arguments, None if reply.fault else reply.value)


def _mark_case(
    run: GradingRun, exercise: Exercise, form: str | None, arguments: tuple[Any, ...]
) -> None:
    reply, verdict = _call(run, exercise, form, arguments)
    is_legal, is_correct = not reply.fault and verdict.legal, not reply.fault and verdict.correct
    legal_only = run.question_set.settings.legal_only
    is_right = is_legal if legal_only else is_correct
    run.tally(reply, is_legal=is_legal, is_right=is_right, is_decisive=not legal_only)
    run.result.remark = verdict.remark if is_legal and is_correct else ""
    if not is_right:
        place = brief(arguments[0] if len(arguments) == 1 else arguments)
        blank = functools.partial(Mistake, arguments, (), None, verdict.expected, "", place=place)
        run.note(blank, reply, verdict.remark)
