"""The library call behind `engine grade`."""

import contextlib
import copy
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import attrs

from turnkit import Entrant, HiddenGame, Plugins, Puzzle, Runner, TurnkitError
from turnkit_classroom.forms import players as forms
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.journal import Journal, key
from turnkit_classroom.handins.opening import HandIn, Opened
from turnkit_classroom.marking import searches, tasks
from turnkit_classroom.marking.paper import Paper, Settings
from turnkit_classroom.results import Grades, Mistake, Result

__all__ = ["Grades", "Mistake", "Result", "grade"]


def grade(
    game: Any,
    players: Iterable[Any],
    *,
    plugins: Plugins | None = None,
    legal_only: bool = False,
    time_limit: float = 2.0,
    megabytes: int = 1024,
    sample: int = 5000,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda amount, total: None,
    jobs: int | None = None,
    form: str = "",
    as_one: bool = False,
    journal: str | os.PathLike[str] | None = None,
) -> Grades:
    """Ask each player, in a process of its own, at every position or a sample of them.

    The game and the players are given as to `turnkit.play`, or as patterns, folders and zip files.
    With `as_one`, each of those is one student's. A function that no plugin registered is set the
    game's exercise instead, if a plugin offers one. Results are added to the file `journal` as they
    come, and those that it holds are not worked out again.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if jobs is not None and jobs < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    _check_form(form, game)
    paper = Paper(game, plugins, Settings(legal_only, time_limit, megabytes, sample, seed, form))
    with contextlib.ExitStack() as cleanup:
        installed = {entry.name for entry in plugins.entries("player")}
        hand_ins = finding.hand_ins(players, installed, cleanup, as_one=as_one)
        for entrant in filter(None, (hand_in.entrant for hand_in in hand_ins)):
            if not tasks.is_hand_in(entrant):
                plugins.player(entrant.spec)  # A misspelled name is the caller's error, not a mark.
        scratch = tempfile.TemporaryDirectory(prefix="turnkit-", ignore_cleanup_errors=True)
        folder = Path(cleanup.enter_context(scratch))
        journal = journal if len(hand_ins) > 1 else None
        runner = Runner(game, plugins, time_limit=time_limit, megabytes=megabytes)
        marker = Marker(paper, cleanup.enter_context(runner), Journal(journal) if journal else None)
        if journal:
            name = plugins.name_of(game)
            subject = Entrant(name, name) if ".py" in name else name
            marker.setting = key(subject, plugins.options_of(game), attrs.asdict(paper.settings))
        if not (paper.exercise or isinstance(game, Puzzle | HiddenGame)):
            paper.moves()
        pool = ThreadPoolExecutor(jobs or _cores())
        cleanup.callback(pool.shutdown, wait=False, cancel_futures=True)
        cleanup.callback(setattr, paper, "is_withdrawn", True)
        futures = [pool.submit(marker.mark, h, folder / str(i)) for i, h in enumerate(hand_ins)]
        # Only this thread keeps results: after Ctrl-C, the others see their processes die.
        for future in _as_completed(futures):
            result, identity = future.result()
            if marker.journal and identity:
                marker.journal.add(identity, result, paper.is_sampled)
            progress(1, len(hand_ins))
        return Grades(tuple(future.result()[0] for future in futures), paper.is_sampled, seed)


def _as_completed(futures: Iterable[Future[Any]]) -> Iterator[Future[Any]]:
    """In short waits, since on Windows Ctrl-C doesn't end one."""
    pending = set(futures)
    while pending:
        done, pending = wait(pending, 0.2, FIRST_COMPLETED)
        yield from done


def _check_form(form: str, game: object) -> None:
    if form and isinstance(game, HiddenGame):
        raise TurnkitError("A hidden game's players have only one form. Leave out --form.")
    names = [*searches.TASKS, *forms.FOR_PUZZLES] if isinstance(game, Puzzle) else forms.FOR_GAMES
    if form and form not in names:
        raise TurnkitError(f"'{form}' is no form for this game. Choose from: {', '.join(names)}.")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@attrs.define
class Marker:
    paper: Paper
    runner: Runner
    journal: Journal | None
    setting: str = ""

    def mark(self, hand_in: HandIn, scratch: Path) -> tuple[Result, str]:
        """The result, and its key in the journal."""
        student = hand_in.student
        result = Result(hand_in.name, hand_in.label, id=student.id, system=student.system)
        try:
            try:
                answers = hand_in.open(scratch)
            except TurnkitError as error:
                return attrs.evolve(result, status="not loaded", error=str(error)), ""
            parts = (part for answer in answers for part in (answer.spec, answer.entrant))
            identity = key(self.setting, result.player, *parts) if self.journal else ""
            if self.journal and (kept := self.journal.get(identity)):
                self.paper.is_sampled |= kept[1]
                return kept[0], identity
            return self._best_of(answers, result), identity
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _best_of(self, answers: list[Opened], blank: Result) -> Result:
        """One of a student's files may be the course's empty starter, or an old attempt."""
        results: list[Result] = []
        for answer in answers:
            if not any(result.status == "ok" for result in results):
                results.append(result := copy.deepcopy(blank))
                result.spec, result.own_spec = answer.spec, answer.own_spec
                tasks.mark(self.paper, self.runner, self._in_form(answer.entrant), result)
                if answer.folder:
                    _without_folder(result, answer.folder)
        best = max(results, key=lambda result: (result.mark, result.status != "not loaded"))
        if others := [answer.own_spec for answer in answers if answer.own_spec != best.own_spec]:
            best.warnings.insert(0, f"{best.own_spec} counts, and not {' or '.join(others)}.")
        return best

    def _in_form(self, entrant: Entrant) -> Entrant:
        form = self.paper.settings.form
        if (
            not form
            or self.paper.exercise
            or form in searches.TASKS
            or not tasks.is_function(entrant)
        ):
            return entrant
        if entrant.thing is not None:
            return attrs.evolve(entrant, thing=forms.adapt(entrant.thing, form) or entrant.thing)
        colons = entrant.moved("").spec.count(":")
        return attrs.evolve(entrant, spec=f"{entrant.spec}{':' * (2 - colons) or ','}form={form}")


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
