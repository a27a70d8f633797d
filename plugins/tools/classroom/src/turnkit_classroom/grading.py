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
from turnkit_classroom.handins.archives import NotOpened
from turnkit_classroom.handins.journal import Journal, key
from turnkit_classroom.handins.opening import HandIn, NoCode, Opened
from turnkit_classroom.machine import MachineFailure
from turnkit_classroom.marking import searches, tasks
from turnkit_classroom.marking.paper import Paper, Settings
from turnkit_classroom.results import Download, Grades, Mistake, Result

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
    layout: str = "",
    on_found: Callable[[list[str], list[Download]], object] = lambda names, downloads: None,
    journal: str | os.PathLike[str] | None = None,
) -> Grades:
    """Ask each player, in a process of its own, at every position or a sample of them.

    The game and the players are given as to `turnkit.play`, or as patterns, folders and zip files.
    `layout` states how those are laid out. Before any marking, `on_found` is called with the
    players' names and an account of each download. A function that no plugin registered is set the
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
        found = finding.find(players, installed, cleanup, layout)
        hand_ins = found.hand_ins
        for entrant in filter(None, (hand_in.entrant for hand_in in hand_ins)):
            if not tasks.is_hand_in(entrant):
                plugins.player(entrant.spec)  # A misspelled name is the caller's error, not a mark.
        on_found([hand_in.name for hand_in in hand_ins], found.downloads)
        folder = _temporary_folder(cleanup)
        pool = ThreadPoolExecutor(jobs or _cores())
        # Once the runner has closed, wait for the threads: they may still be writing to the folder.
        cleanup.callback(pool.shutdown)
        journal = journal if len(hand_ins) > 1 else None
        runner = Runner(game, plugins, time_limit=time_limit, megabytes=megabytes)
        marker = Marker(paper, cleanup.enter_context(runner), Journal(journal) if journal else None)
        if journal:
            name = plugins.name_of(game)
            subject = Entrant(name, name) if ".py" in name else name
            marker.setting = key(subject, plugins.options_of(game), attrs.asdict(paper.settings))
        if not (paper.exercise or isinstance(game, Puzzle | HiddenGame)):
            paper.moves()
        cleanup.callback(pool.shutdown, wait=False, cancel_futures=True)
        cleanup.callback(setattr, paper, "is_withdrawn", True)
        try:
            futures = [pool.submit(marker.mark, h, folder / str(i)) for i, h in enumerate(hand_ins)]
        except RuntimeError as error:
            raise MachineFailure("start a thread", error) from error
        # Only this thread keeps results: after Ctrl-C, the others see their processes die.
        for future in _as_completed(futures):
            result, identity = future.result()
            if marker.journal and identity:
                marker.journal.add(identity, result, paper.is_sampled)
            progress(1, len(hand_ins))
        results = tuple(future.result()[0] for future in futures)
        return Grades(results, paper.is_sampled, seed, tuple(found.downloads))


def _temporary_folder(cleanup: contextlib.ExitStack) -> Path:
    try:
        scratch = tempfile.TemporaryDirectory(prefix="turnkit-", ignore_cleanup_errors=True)
    except OSError as error:
        raise MachineFailure("make a temporary folder", error) from error
    return Path(cleanup.enter_context(scratch))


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
        result.authors = student.authors
        try:
            try:
                opened = hand_in.open(scratch)
            except (NoCode, NotOpened) as error:
                result.status, result.error = "not loaded", str(error)
                result.opened = isinstance(error, NoCode)
                return result, ""
            parts = (part for answer in opened.answers for part in (answer.spec, answer.entrant))
            identity = key(self.setting, result.player, *parts) if self.journal else ""
            if self.journal and (kept := self.journal.get(identity)):
                self.paper.is_sampled |= kept[1]
                return attrs.evolve(kept[0], authors=student.authors), identity
            return self._best_of(opened, result), identity
        except MemoryError as error:
            raise MachineFailure(f"mark {hand_in.name}", error) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _best_of(self, opened: Opened, blank: Result) -> Result:
        """Mark each answer, as one may be the course's empty starter. The best one counts."""
        results: list[Result] = []
        for answer in opened.answers:
            result = copy.deepcopy(blank)
            result.spec, result.own_spec = answer.spec, answer.own_spec
            tasks.mark(self.paper, self.runner, self._in_form(answer.entrant), result)
            if opened.folder:
                _without_folder(result, opened.folder)
            results.append(result)
        best = max(results, key=lambda result: (result.mark, result.status != "not loaded"))
        notes = list(opened.notes)
        if len(results) > 1:
            others = ", ".join(_outcome(result) for result in results if result is not best)
            notes.append(f"Of several answers the best counts: {_outcome(best)}, and not {others}.")
        best.warnings[:0] = notes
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


def _outcome(result: Result) -> str:
    mark = "not loaded" if result.status == "not loaded" else f"mark {result.mark:g}"
    return f"{result.own_spec} ({mark})"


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
