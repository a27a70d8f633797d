"""The library call behind `engine grade assignment.toml`: marks each part, and adds them up."""

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import attrs

from turnkit import Plugins, TurnkitError
from turnkit_classroom import threads
from turnkit_classroom.assignments import description
from turnkit_classroom.assignments.description import Assignment, PartToMark
from turnkit_classroom.handins import archives, finding, for_assignments
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.finding import Found
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.handins.sources import text_digest
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.oversight import overseeing
from turnkit_classroom.oversight.overrides import read as read_overrides
from turnkit_classroom.results import Author, Download, Grades, Part, Result, weighted_mark


def grade_assignment(
    assignment: str | os.PathLike[str] | Assignment,
    hand_ins: Iterable[str | os.PathLike[str]] = (),
    *,
    plugins: Plugins | None = None,
    part: str = "",
    seed: int | None = None,
    overrides: str | os.PathLike[str] | None = None,
    layout: str = "",
    ignore: Iterable[str] = (),
    jobs: int | None = None,
    progress: Callable[[int, int], object] = lambda amount, total: None,
    is_enrolled: Callable[[Author, str], bool] | None = None,
    on_found: Callable[[list[str], list[Download]], object] = lambda names, downloads: None,
    journal: str | os.PathLike[str] | None = None,
) -> Grades:
    """Mark each hand-in on every part of an assignment, or on the one `part` of that name.

    Without `hand_ins`, a student is checking their own work in the current folder. The result then
    has no flags, and neither the late policy nor overrides apply.

    A `seed` takes the place of the assignment's own. `overrides` is by default the file
    `overrides.csv` beside the assignment. The other arguments are as for `grading.grade`.
    """
    plugins = plugins or Plugins()
    if not isinstance(assignment, Assignment):
        assignment = description.read(assignment, plugins)
    parts = _chosen_parts(assignment, part, seed)
    paths = [os.fspath(each) for each in hand_ins]
    course = Course(ignore=tuple(ignore), is_enrolled=is_enrolled, starters=assignment.starters)
    if overrides is None and paths and not part:
        overrides = assignment.usual_overrides()
    if overrides and (part or not paths):
        raise TurnkitError("Overrides are for marking a class's hand-ins, on every part.")

    with contextlib.ExitStack() as cleanup:
        found = _find(assignment, paths, layout, course, cleanup)
        own_marks = read_overrides(overrides, found.hand_ins, [each.name for each in parts])
        on_found([hand_in.name for hand_in in found.hand_ins], found.downloads if paths else [])

        def advance(amount: int, total: int) -> None:
            progress(amount, total * len(parts))

        is_sampled = False
        by_part = []
        for each in parts:
            question_set = QuestionSet(each.game, plugins, each.settings)
            work = [
                for_assignments.for_part(one, each.function, each.file) for one in found.hand_ins
            ]
            by_part.append(threads.mark_all(work, question_set, journal, jobs, advance))
            is_sampled = is_sampled or question_set.is_sampled
        results = tuple(
            _total(hand_in, parts, part_results, has_flags=bool(paths))
            for hand_in, *part_results in zip(found.hand_ins, *by_part, strict=True)
        )
        notes = []
        if paths:
            overseeing.add_flags(found.hand_ins, results, assignment.starters)
            notes = overseeing.adjust_marks(found.hand_ins, results, assignment.late, own_marks)
    return Grades(results, is_sampled, parts[0].settings.seed, tuple(found.downloads), tuple(notes))


def _chosen_parts(assignment: Assignment, name: str, seed: int | None) -> list[PartToMark]:
    """Return the parts to mark, with the seed that was asked for."""
    parts = list(assignment.parts)
    if name:
        parts = [attrs.evolve(each, weight=100) for each in parts if each.name == name]
    if not parts:
        choices = ", ".join(each.name for each in assignment.parts)
        raise TurnkitError(f"{assignment.path} has no part '{name}'. Choose from: {choices}.")
    if seed is None:
        return parts
    return [attrs.evolve(each, settings=attrs.evolve(each.settings, seed=seed)) for each in parts]


def _find(
    assignment: Assignment,
    paths: list[str],
    layout: str,
    course: Course,
    cleanup: contextlib.ExitStack,
) -> Found:
    """Return the hand-ins at these paths, or else the student's own in the current folder."""
    function, *other_functions = (part.function for part in assignment.parts)
    wanted = Wanted(function, other_functions=tuple(other_functions))
    usual_files = {part.file for part in assignment.parts}
    if not paths:
        _check_current_folder(assignment, wanted, usual_files)
        # A student may have edited the starter files where they lie, so those tell nothing.
        return for_assignments.find([os.curdir], wanted, usual_files, "one", course, cleanup)
    if assignment.missing_starters:
        raise TurnkitError(
            f"{assignment.path}, key 'starter': there is no {assignment.missing_starters[0]}. "
            "Write each path from the folder of that file."
        )
    wanted = attrs.evolve(wanted, starter_digests=frozenset(map(text_digest, course.starters)))
    found = for_assignments.find(paths, wanted, usual_files, layout, course, cleanup)
    finding.check_ignored(found, course.ignore)
    return found


def _check_current_folder(assignment: Assignment, wanted: Wanted, usual_files: set[str]) -> None:
    """Refuse to look for a student's own work in a folder that has none of it at the top."""
    if not wanted.has_answer(archives.in_folder(Path(), enters=lambda folder: False)):
        is_elsewhere = assignment.handout.resolve() != Path.cwd()
        example = f", such as {assignment.handout}" if is_elsewhere else ""
        raise TurnkitError(
            f"The current folder has no {' or '.join(sorted(usual_files))} with a function of "
            f"this assignment. Run the command in the folder of your work{example}; or name the "
            f"hand-ins to mark, as in: engine grade {assignment.path} submissions.zip"
        )


def _total(
    hand_in: HandIn, parts: Sequence[PartToMark], results: Sequence[Result], *, has_flags: bool
) -> Result:
    """Return the result of a whole hand-in. It has no mark unless every part has one."""
    student = hand_in.student
    total = Result(hand_in.name, hand_in.label, task="assignment", id=student.id)
    total.system, total.authors = student.system, student.authors
    for part, result in zip(parts, results, strict=True):
        if has_flags:
            total.flags += [flag for flag in result.flags if flag not in total.flags]
        total.warnings += [each for each in result.warnings if each not in total.warnings]
        own = attrs.evolve(result, flags=[], warnings=[])
        total.parts.append(Part(part.name, part.weight, own))
        for count in (
            "positions",
            "legal",
            "decisive",
            "correct",
            "passed",
            "mistake_count",
            "slow",
        ):
            setattr(total, count, getattr(total, count) + getattr(result, count))

    statuses = {result.status for result in results}
    if len(statuses) == 1:
        (total.status,) = statuses
    else:
        total.status = "slow" if statuses == {"ok", "slow"} else "mistakes"
    total.opened = all(result.opened for result in results)
    if total.opened:
        total.mark = weighted_mark(total.parts)
    return total
