"""Marks a function that a plugin's `Exercise` asks for. Each call gets a fresh process."""

import contextlib
from typing import Any, NamedTuple

from turnkit_classroom.exercise import Exercise, Verdict
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.results import Mistake
from turnkit_classroom.wording import brief

TRIAL_CASES = 2
"""On how many of the simplest cases each form is tried."""

Arguments = tuple[Any, ...]


def mark(run: GradingRun) -> None:
    """Call the function on each of the exercise's cases, and mark the share that is right."""
    exercise = run.question_set.exercise
    assert exercise is not None
    # The counts are set first, so that a hand-in which doesn't load still shows them.
    run.result.positions = len(exercise.cases)
    run.result.decisive = 0 if run.legal_only else len(exercise.cases)
    run.load(as_player=False)
    form = _find_form(run, exercise)
    run.ask_each(list(exercise.cases), lambda case: _mark_case(run, exercise, form, case))

    reasons = {mistake.reason for mistake in run.result.mistakes}
    if run.was_never_legal and len(reasons) == 1:
        first = run.result.mistakes[0]
        message = f"Given {first.place}, and in every case: {first.reason.removesuffix('.')}."
        if form:
            message = f"Called as {form}. {message}"
        run.merge_mistakes(f"{message} {exercise.task}".strip())
    run.conclude()


class _Fit(NamedTuple):
    """How well a form fits a function. Of two fits, the larger is the better."""

    legal_results: int
    distinct_results: int
    """A function that returns the same for every case was given the case in the wrong place."""
    has_right_types: bool
    """Could the function use its arguments, with no `TypeError` or `AttributeError`?"""


def _find_form(run: GradingRun, exercise: Exercise) -> str | None:
    """Return the first form that is legal in the simplest cases, or else the one that is nearest.

    Returns None for an exercise that has only one form.
    """
    if exercise.forms is None or not exercise.cases:
        return None
    forms: list[str] = run.inspect_function(exercise.forms) or []
    cases = list(exercise.cases[:TRIAL_CASES])
    fits: dict[str, _Fit] = {}
    with contextlib.closing(run.unscored()) as trial:
        for form in forms:
            fits[form] = _try_form(trial, exercise, form, cases)
            if fits[form].legal_results == len(cases) or trial.time_outs:
                break
    return max(fits, key=lambda form: fits[form], default="")


def _try_form(trial: GradingRun, exercise: Exercise, form: str, cases: list[Arguments]) -> _Fit:
    """Call the function in one form until a result is illegal, and return how well that went."""
    legal_count = 0
    results = set()
    for arguments in cases:
        reply, verdict = _call(trial, exercise, form, arguments)
        results.add(str(reply.fault or reply.value))
        if reply.fault or not verdict.legal:
            break
        legal_count += 1
    has_wrong_types = str(reply.fault).startswith(("TypeError", "AttributeError"))
    return _Fit(legal_count, len(results), not has_wrong_types)


def _call(
    run: GradingRun, exercise: Exercise, form: str | None, arguments: Arguments
) -> tuple[Reply, Verdict]:
    """Call the function on one case in a fresh process, and return its reply with the verdict."""
    run.close()
    given = arguments if form is None else (form, *arguments)
    reply = run.ask(lambda process: process.call(given, exercise.forbidden, through=exercise.call))
    result = None if reply.fault else reply.value
    return reply, exercise.verdict(arguments, result)


def _mark_case(run: GradingRun, exercise: Exercise, form: str | None, arguments: Arguments) -> None:
    """Ask one case, and count it. The result keeps the remark on the last case, the largest."""
    reply, verdict = _call(run, exercise, form, arguments)
    is_legal = not reply.fault and verdict.legal
    is_correct = not reply.fault and verdict.correct
    is_right = is_legal if run.legal_only else is_correct
    run.tally(reply, is_legal=is_legal, is_right=is_right, is_decisive=not run.legal_only)
    run.result.remark = verdict.remark if is_legal and is_correct else ""
    if not is_right:
        place = brief(arguments[0] if len(arguments) == 1 else arguments)
        template = Mistake(position=arguments, best=verdict.expected, place=place)
        run.note_mistake(lambda: template, reply, verdict.remark)
