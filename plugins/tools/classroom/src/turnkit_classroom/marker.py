"""Marks one hand-in: opens it, marks each of its answers, and gives a mark if they agree."""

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

_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")


@attrs.define
class Marker:
    question_set: QuestionSet
    runner: Runner
    journal: Journal | None = None
    setting: str = ""
    """For the journal: a digest of the game, the settings and Turnkit's own code."""

    def mark(self, hand_in: HandIn, scratch: Path) -> tuple[Result, list[Entry]]:
        """The hand-in's result, and what to add to the journal."""
        student = hand_in.student
        blank = Result(hand_in.name, hand_in.label, id=student.id, system=student.system)
        entries: list[Entry] = []
        try:
            opened = hand_in.open(scratch)
            results = [self._mark(a, opened.folder, blank, entries) for a in opened.answers]
            results, opened = _without_worse_spares(results, opened)
            opened = attrs.evolve(opened, doubts=[*opened.doubts, *_missing(results, student)])
            result = _settled(results, opened, blank, hand_in.pattern)
        except (NoCode, NotOpened) as error:
            was_opened = isinstance(error, NoCode)
            result = attrs.evolve(blank, status="not loaded", error=str(error), opened=was_opened)
        except MemoryError as error:
            raise machine.failure(f"mark {hand_in.name}", error) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        return attrs.evolve(result, authors=student.authors), entries

    def _mark(
        self, answer: Answer, folder: Path | None, blank: Result, entries: list[Entry]
    ) -> Result:
        """The result of one answer: from the journal, if nothing that it read has changed."""
        entrant = answer.entrant
        identity = ""
        if self.journal:
            identity = key(self.setting, blank.player, blank.id, answer.spec, entrant)
            kept = self.journal.get(identity)
            if kept and self.runner.is_unchanged(kept.inputs, entrant.source):
                self.question_set.is_sampled |= kept.is_sampled
                return kept.result
        result = copy.deepcopy(blank)
        result.spec, result.own_spec = answer.spec, answer.own_spec
        runner = self.runner.recording() if self.journal else self.runner
        tasks.mark(self.question_set, runner, entrant, result)
        if folder:
            _without_folder(result, folder)
        if self.journal:
            entries.append(Entry(identity, result, self.question_set.is_sampled, runner.inputs()))
        return result


def _without_worse_spares(results: list[Result], opened: Opened) -> tuple[list[Result], Opened]:
    """Leave out each spare answer, unless it beats the chosen ones and so may be the real work."""
    pairs = list(zip(opened.answers, results, strict=True))
    highest = max(result.mark for answer, result in pairs if not answer.is_spare)
    kept = [(a, result) for a, result in pairs if not a.is_spare or result.mark > highest]
    answers = [answer for answer, _ in kept]
    marked = tuple(f"{answer.own_spec.partition(':')[0]} is not marked" for answer in answers)
    notes = [note for note in opened.notes if not note.startswith(marked)]
    return [result for _, result in kept], attrs.evolve(opened, answers=answers, notes=notes)


def _missing(results: list[Result], student: Student) -> list[str]:
    """A doubt for each module whose absence made an answer fail. The lack may be this machine's."""
    failures = [result.error for result in results]
    failures += [mistake.reason for result in results for mistake in result.mistakes]
    modules = {module for failure in failures for module in _NO_MODULE.findall(failure)}
    modules -= {entry.removesuffix(".py") for entry in student.borrowed}
    return [
        f"It needs the module {module}, which is neither in the hand-in nor installed here. "
        "Add the file or install the package, unless the student is at fault."
        for module in sorted(modules)
    ]


def _settled(results: list[Result], opened: Opened, blank: Result, pattern: str) -> Result:
    """The hand-in's result. It has no mark if another reading of its files could give another."""
    loaded = [result for result in results if result.status != "not loaded"]
    best = max(loaded or results, key=lambda result: result.mark)
    is_only_a_test = all(
        answer.is_test
        for answer, result in zip(opened.answers, results, strict=True)
        if result.status != "not loaded"
    )
    doubts = list(opened.doubts)
    if len(results) > 1 or opened.has_set_aside:
        doubts += [f"{r.own_spec} can't be loaded: {r.error}" for r in results if r not in loaded]
    outcomes = ", ".join(f"{result.own_spec} (mark {result.mark:g})" for result in loaded)
    if len({result.mark for result in loaded}) > 1:
        cause = f"Its answers differ: {outcomes}. Remove the files that don't count."
        if pattern:
            example = f'"{pattern}{loaded[0].own_spec.rpartition("/")[2]}"'
            cause += f" Or name the one that does, as in {example}."
    elif doubts and (best.mark < 100 or is_only_a_test):
        cause = " ".join([*doubts, f"What could be marked: {outcomes}."] if loaded else doubts)
    else:
        agreeing = [f"Its answers agree: {outcomes}."] if len(loaded) > 1 else []
        return attrs.evolve(best, warnings=[*agreeing, *doubts, *opened.notes, *best.warnings])
    return attrs.evolve(
        blank, status="not loaded", error=f"No mark. {cause}", opened=False, warnings=opened.notes
    )


def _without_folder(result: Result, folder: Path) -> None:
    """Its messages then name the student's files as the student does."""

    def short(text: str) -> str:
        for path in (folder.absolute(), folder):
            text = text.replace(f"{path}{os.sep}", "") if path.parts else text
        return sys.intern(text)

    result.error, result.warnings = short(result.error), list(map(short, result.warnings))
    result.mistakes = [
        attrs.evolve(m, reason=short(m.reason), traceback=short(m.traceback))
        for m in result.mistakes
    ]
