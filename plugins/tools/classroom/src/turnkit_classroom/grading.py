"""The library call behind `engine grade`."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import attrs

from turnkit import Entrant, HiddenGame, Plugins, Puzzle, Runner, TurnkitError
from turnkit_classroom import machine
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.journal import Journal, key
from turnkit_classroom.marker import Marker
from turnkit_classroom.marking import tasks
from turnkit_classroom.marking.question_set import QuestionSet, Settings
from turnkit_classroom.results import Author, Download, Grades, Mistake, Result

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
    ignore: Iterable[str] = (),
    is_enrolled: Callable[[Author, str], bool] | None = None,
    on_found: Callable[[list[str], list[Download]], object] = lambda names, downloads: None,
    journal: str | os.PathLike[str] | None = None,
) -> Grades:
    """Ask each player, in a process of its own, at every position or a sample of them.

    The game and the players are given as to `turnkit.play`, or as patterns, folders and zip files.
    `layout` states how those are laid out, and `ignore` names the files and folders beside the
    hand-ins that are nobody's. If a file may be the course's own, `is_enrolled(author, system)`
    says whether the class has such a person. Before any marking, `on_found` is called with the
    players' names and an account of each download. A function that no plugin registered is set the
    game's exercise instead, if a plugin offers one. Results are added to the file `journal` as they
    come. Those that it holds are reused, unless something that they depend on has changed.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if jobs is not None and jobs < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    tasks.check_form(form, game)
    question_set = QuestionSet(
        game, plugins, Settings(legal_only, time_limit, megabytes, sample, seed, form)
    )
    with contextlib.ExitStack() as cleanup:
        installed = {entry.name for entry in plugins.entries("player")}
        course = Course(plugins.name_of(game), tuple(ignore), is_enrolled)
        found = finding.find(players, installed, cleanup, layout, course)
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
        runner = Runner(
            game, plugins, time_limit=time_limit, megabytes=megabytes, observe=bool(journal)
        )
        marker = Marker(question_set, cleanup.enter_context(runner))
        if journal:
            marker.journal, marker.setting = Journal(journal), _setting(question_set, plugins)
        if not (question_set.exercise or isinstance(game, Puzzle | HiddenGame)):
            question_set.moves()
        cleanup.callback(pool.shutdown, wait=False, cancel_futures=True)
        cleanup.callback(setattr, question_set, "is_cancelled", True)
        try:
            futures = [pool.submit(marker.mark, h, folder / str(i)) for i, h in enumerate(hand_ins)]
        except RuntimeError as error:
            raise machine.failure("start a thread", error) from error
        # Only this thread keeps results: after Ctrl-C, the others see their processes die.
        for future in _as_completed(futures):
            _, entries = future.result()
            if marker.journal:
                for entry in entries:
                    marker.journal.add(entry)
            progress(1, len(hand_ins))
        results = tuple(future.result()[0] for future in futures)
        return Grades(results, question_set.is_sampled, seed, tuple(found.downloads))


def _setting(question_set: QuestionSet, plugins: Plugins) -> str:
    """A digest of what every mark depends on: the game, the settings, and Turnkit's own code."""
    game, name = question_set.game, plugins.name_of(question_set.game)
    subject = Entrant(name, name) if ".py" in name else Entrant(name, name, game)
    settings = attrs.asdict(question_set.settings)
    return key(subject, plugins.options_of(game), settings, plugins.code_digest())


def _temporary_folder(cleanup: contextlib.ExitStack) -> Path:
    try:
        scratch = tempfile.TemporaryDirectory(prefix="turnkit-", ignore_cleanup_errors=True)
    except OSError as error:
        raise machine.failure("make a temporary folder", error) from error
    return Path(cleanup.enter_context(scratch))


def _as_completed(futures: Iterable[Future[Any]]) -> Iterator[Future[Any]]:
    """In short waits, since on Windows Ctrl-C doesn't end one."""
    pending = set(futures)
    while pending:
        done, pending = wait(pending, 0.2, FIRST_COMPLETED)
        yield from done


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
