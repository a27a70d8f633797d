"""Marks one hand-in: opens it, marks each file that may be the answer, and settles on one mark.

A wrong mark is worse than none. So if two of the student's files would earn different marks, or
if the work may lie in a file that can't be opened, the student gets no mark, and the reason why.
"""

import copy
import os
import re
import shutil
import sys
from pathlib import Path

import attrs

from turnkit import Runner
from turnkit_classroom import machine
from turnkit_classroom.handins.archives import NotOpened
from turnkit_classroom.handins.files import NoCode
from turnkit_classroom.handins.opening import Answer, HandIn, Opened
from turnkit_classroom.handins.students import Student
from turnkit_classroom.journal import Entry, Journal, key
from turnkit_classroom.marking import tasks
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.results import Result

FULL_MARKS = 100
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")


@attrs.frozen
class Marked:
    """A hand-in's result, and the entries that are to be added to the journal for it."""

    result: Result
    new_entries: list[Entry]


@attrs.frozen
class Marker:
    """Marks hand-ins on one question set. Several threads may use it at once."""

    question_set: QuestionSet
    runner: Runner
    journal: Journal | None = None
    conditions: str = ""
    """For the journal: a digest of the game, the settings and Turnkit's own code."""

    def mark(self, hand_in: HandIn, scratch: Path) -> Marked:
        """Mark one hand-in. Its files may be unpacked into `scratch`, which is then removed."""
        student = hand_in.student
        empty = Result(hand_in.name, hand_in.label, id=student.id, system=student.system)
        new_entries: list[Entry] = []
        try:
            opened = hand_in.open(scratch)
            results = [
                self._mark_answer(answer, opened.folder, empty, new_entries)
                for answer in opened.answers
            ]
            results, opened = _without_worse_spares(results, opened)
            opened = attrs.evolve(opened, doubts=opened.doubts + _missing_modules(results, student))
            result = _settled(results, opened, empty, hand_in.pattern)
        except NoCode as error:
            result = attrs.evolve(empty, status="not loaded", error=str(error))
        except NotOpened as error:
            result = attrs.evolve(empty, status="not loaded", error=str(error), opened=False)
        except MemoryError as error:
            raise machine.failure(f"mark {hand_in.name}", error) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        return Marked(attrs.evolve(result, authors=student.authors), new_entries)

    def _mark_answer(
        self, answer: Answer, folder: Path | None, empty: Result, new_entries: list[Entry]
    ) -> Result:
        """Return the result of one file: from the journal, if nothing that it read has changed."""
        if self.journal is None:
            return self._run(answer, folder, empty, self.runner)
        entry_key = key(self.conditions, empty.player, empty.id, answer.spec, answer.entrant)
        stored = self.journal.get(entry_key)
        if stored and self.runner.is_unchanged(stored.inputs, answer.entrant.source):
            if stored.is_sampled:
                self.question_set.is_sampled = True
            return stored.result
        recorder = self.runner.recording()
        result = self._run(answer, folder, empty, recorder)
        is_sampled = self.question_set.is_sampled
        new_entries.append(Entry(entry_key, result, is_sampled, recorder.inputs()))
        return result

    def _run(self, answer: Answer, folder: Path | None, empty: Result, runner: Runner) -> Result:
        """Ask one file all the questions, and return its result."""
        result = copy.deepcopy(empty)
        result.spec = answer.spec
        result.own_spec = answer.own_spec
        tasks.mark(self.question_set, runner, answer.entrant, result)
        if folder:
            _remove_folder_from_messages(result, folder)
        return result


def _without_worse_spares(results: list[Result], opened: Opened) -> tuple[list[Result], Opened]:
    """Leave out each spare answer, unless it beats the chosen ones and so may be the real work."""
    marked = list(zip(opened.answers, results, strict=True))
    best_chosen = max(result.mark for answer, result in marked if not answer.is_spare)
    kept_answers = []
    kept_results = []
    for answer, result in marked:
        if not answer.is_spare or result.mark > best_chosen:
            kept_answers.append(answer)
            kept_results.append(result)
    # A spare that is kept has been marked after all, so the note that it is not must go.
    untrue = tuple(f"{each.own_spec.partition(':')[0]} is not marked" for each in kept_answers)
    notes = [note for note in opened.notes if not note.startswith(untrue)]
    return kept_results, attrs.evolve(opened, answers=kept_answers, notes=notes)


def _missing_modules(results: list[Result], student: Student) -> list[str]:
    """Return a doubt for each module whose absence made an answer fail.

    The fault may be this machine's, which lacks a package that the student had.
    """
    modules = set()
    for result in results:
        modules.update(_NO_MODULE.findall(result.error))
        for mistake in result.mistakes:
            modules.update(_NO_MODULE.findall(mistake.reason))
    modules -= {file.removesuffix(".py") for file in student.borrowed}
    return [
        f"It needs the module {module}, which is neither in the hand-in nor installed here. "
        "Add the file or install the package, unless the student is at fault."
        for module in sorted(modules)
    ]


def _settled(results: list[Result], opened: Opened, empty: Result, pattern: str) -> Result:
    """Return the hand-in's result. It has no mark if another choice of file could give another."""
    loaded = []
    doubts = list(opened.doubts)
    has_only_tests = True
    for answer, result in zip(opened.answers, results, strict=True):
        if result.status != "not loaded":
            loaded.append(result)
            if not answer.is_test:
                has_only_tests = False
        elif len(results) > 1 or opened.has_set_aside:
            doubts.append(f"{result.own_spec} can't be loaded: {result.error}")
    best = max(loaded or results, key=lambda result: result.mark)
    outcomes = ", ".join(f"{result.own_spec} (mark {result.mark:g})" for result in loaded)

    if len({result.mark for result in loaded}) > 1:
        cause = f"Its answers differ: {outcomes}. Remove the files that don't count."
        if pattern:
            example = pattern + loaded[0].own_spec.rpartition("/")[2]
            cause += f' Or name the one that does, as in "{example}".'
        return _without_mark(empty, opened, cause)

    # No unread file could improve on full marks, unless only a test's model answer earned them.
    if doubts and (best.mark < FULL_MARKS or has_only_tests):
        if loaded:
            doubts.append(f"What could be marked: {outcomes}.")
        return _without_mark(empty, opened, " ".join(doubts))

    warnings = [*doubts, *opened.notes, *best.warnings]
    if len(loaded) > 1:
        warnings.insert(0, f"Its answers agree: {outcomes}.")
    return attrs.evolve(best, warnings=warnings)


def _without_mark(empty: Result, opened: Opened, cause: str) -> Result:
    """Return the result of a hand-in that gets no mark, which is not the same as a 0."""
    return attrs.evolve(
        empty, status="not loaded", error=f"No mark. {cause}", opened=False, warnings=opened.notes
    )


def _remove_folder_from_messages(result: Result, folder: Path) -> None:
    """Make a result's messages name the student's files as the student does, with no folder."""

    def shortened(text: str) -> str:
        for path in (folder.absolute(), folder):
            if path.parts:  # The path "." has none, and must not be cut out of messages.
                text = text.replace(f"{path}{os.sep}", "")
        return sys.intern(text)  # Most of a class's messages are equal, so keep each only once.

    result.error = shortened(result.error)
    result.warnings = [shortened(warning) for warning in result.warnings]
    result.mistakes = [
        attrs.evolve(each, reason=shortened(each.reason), traceback=shortened(each.traceback))
        for each in result.mistakes
    ]
