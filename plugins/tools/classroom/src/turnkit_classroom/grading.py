"""The library call behind `engine grade`: finds the hand-ins, and marks several at a time."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import attrs

from turnkit import Entrant, Plugins, Runner, TurnkitError, traits
from turnkit_classroom import machine
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.journal import Journal, key
from turnkit_classroom.marker import Marked, Marker
from turnkit_classroom.marking import tasks
from turnkit_classroom.marking.algorithms import names
from turnkit_classroom.marking.question_set import QuestionSet, Settings
from turnkit_classroom.results import Author, Download, Grades, Mistake, Result

__all__ = ["Grades", "Mistake", "Result", "grade"]

_WAIT_SECONDS = 0.2
"""The longest wait for a thread. On Windows, Ctrl-C is noticed only between waits."""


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
    algorithm: str = "",
    depth: int | None = None,
    layout: str = "",
    ignore: Iterable[str] = (),
    is_enrolled: Callable[[Author, str], bool] | None = None,
    on_found: Callable[[list[str], list[Download]], object] = lambda names, downloads: None,
    journal: str | os.PathLike[str] | None = None,
) -> Grades:
    """Mark each player, in a process of its own, at every position or at a sample of them.

    The game and the players are given as to `turnkit.play`, or as patterns, folders and zip files.
    If a plugin offers an exercise for the game, then a student's function is set that instead.

    - `algorithm` names a search, whose method is then marked too. It may stop at a `depth`.
    - `layout` states how a download is laid out.
    - `ignore` names the files and folders beside the hand-ins that are nobody's.
    - `is_enrolled(author, system)` says whether the class has such a person. It is asked about
      each file that may be the course's own.
    - `on_found(names, downloads)` is called before any marking, with the players' names and an
      account of each download.
    - `journal` is an SQLite file to which results are added as they come. The results that it
      holds already are used again, unless something that they depend on has changed.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if jobs is not None and jobs < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    tasks.check_form(form, game)
    names.check(algorithm, depth, game)
    if algorithm and legal_only:
        raise TurnkitError("--algorithm marks more than legal moves. Leave out --legal-only.")
    settings = Settings(legal_only, time_limit, megabytes, sample, seed, form, algorithm, depth)
    question_set = QuestionSet(game, plugins, settings)
    course = Course(plugins.name_of(game), tuple(ignore), is_enrolled)

    with contextlib.ExitStack() as cleanup:
        installed = {entry.name for entry in plugins.entries("player")}
        found = finding.find(players, installed, cleanup, layout, course)
        finding.check_ignored(found, course.ignore)
        _check_installed_players(found.hand_ins, plugins, algorithm)
        on_found([hand_in.name for hand_in in found.hand_ins], found.downloads)
        # A single hand-in leaves nothing to resume.
        opened_journal = Journal(journal) if journal and len(found.hand_ins) > 1 else None
        results = _mark_all(found.hand_ins, question_set, opened_journal, jobs, progress)
    return Grades(results, question_set.is_sampled, seed, tuple(found.downloads))


def _check_installed_players(hand_ins: list[HandIn], plugins: Plugins, algorithm: str) -> None:
    """Load each player that is given by name. A misspelled name is an error, and not a mark."""
    for hand_in in hand_ins:
        if hand_in.entrant and not tasks.is_hand_in(hand_in.entrant):
            plugins.player(hand_in.entrant.spec)
            if algorithm:
                raise TurnkitError(
                    f"--algorithm marks a function in a file, and {hand_in.name} is an installed "
                    "player. Write FILE.py:function."
                )


def _mark_all(
    hand_ins: list[HandIn],
    question_set: QuestionSet,
    journal: Journal | None,
    jobs: int | None,
    progress: Callable[[int, int], object],
) -> tuple[Result, ...]:
    """Return the result of each hand-in. Each is marked by a thread, which waits on a process."""
    with contextlib.ExitStack() as cleanup:
        # The stack is undone from its end: the work is cancelled, then the runner ends the
        # processes, then the threads are awaited, and only then is their folder removed.
        folder = cleanup.enter_context(_temporary_folder())
        pool = cleanup.enter_context(ThreadPoolExecutor(jobs or _thread_count(len(hand_ins))))
        marker = _start_marker(question_set, journal, cleanup)
        cleanup.callback(pool.shutdown, wait=False, cancel_futures=True)
        cleanup.callback(question_set.cancel)

        try:
            futures = [
                pool.submit(marker.mark, hand_in, Path(folder, str(number)))
                for number, hand_in in enumerate(hand_ins)
            ]
        except RuntimeError as error:
            raise machine.failure("start a thread", error) from error
        # Only this thread keeps results: after Ctrl-C, the others see their processes die.
        for marked in _as_completed(futures):
            if journal:
                for entry in marked.new_entries:
                    journal.add(entry)
            progress(1, len(hand_ins))
        return tuple(future.result().result for future in futures)


def _start_marker(
    question_set: QuestionSet, journal: Journal | None, cleanup: contextlib.ExitStack
) -> Marker:
    """Return a marker whose processes last until `cleanup`, with its questions worked out."""
    game, settings = question_set.game, question_set.settings
    runner = Runner(
        game,
        question_set.plugins,
        time_limit=settings.time_limit,
        megabytes=settings.megabytes,
        observe=journal is not None,
    )
    cleanup.enter_context(runner)
    # In other games, the questions depend on the kind of function that each student wrote.
    game_traits = traits(game)
    has_other_task = question_set.exercise or settings.algorithm
    if not (has_other_task or game_traits.is_puzzle or game_traits.is_hidden):
        question_set.moves()
    if journal is None:
        return Marker(question_set, runner)
    return Marker(question_set, runner, journal, _conditions_digest(question_set))


def _conditions_digest(question_set: QuestionSet) -> str:
    """Return a digest of what every mark depends on: the game, the settings and Turnkit's code."""
    game, plugins = question_set.game, question_set.plugins
    name = plugins.name_of(game)
    # As an entrant, the game counts with the content of its file, or else of its object.
    as_entrant = Entrant(name, name) if ".py" in name else Entrant(name, name, game)
    settings = attrs.asdict(question_set.settings)
    return key(as_entrant, plugins.options_of(game), settings, plugins.code_digest())


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    """Return a new folder in which hand-ins can be unpacked."""
    try:
        return tempfile.TemporaryDirectory(prefix="turnkit-", ignore_cleanup_errors=True)
    except OSError as error:
        raise machine.failure("make a temporary folder", error) from error


def _as_completed(futures: Iterable[Future[Marked]]) -> Iterator[Marked]:
    """Yield each future's result as soon as it is ready, in a way that Ctrl-C can interrupt."""
    pending = set(futures)
    while pending:
        done, pending = wait(pending, _WAIT_SECONDS, FIRST_COMPLETED)
        for future in done:
            yield future.result()


def _thread_count(hand_ins: int) -> int:
    """Return how many hand-ins to mark at once: one for each core that this process may use."""
    if hand_ins <= 1:
        return 1
    # Imported late, since a student who marks one file needn't wait for it.
    import loky

    return int(loky.cpu_count())
