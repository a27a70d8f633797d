"""Marks several hand-ins at a time, and keeps each result in the journal as it comes."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

import attrs

from turnkit import Entrant, Runner, TurnkitError
from turnkit_classroom import machine
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.journal import Journal, key
from turnkit_classroom.marker import Marked, Marker
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.results import Result

_WAIT_SECONDS = 0.2
"""The longest wait for a thread. On Windows, Ctrl-C is noticed only between waits."""


def mark_all(
    hand_ins: list[HandIn],
    question_set: QuestionSet,
    journal_path: str | os.PathLike[str] | None,
    jobs: int | None,
    progress: Callable[[int, int], object],
) -> tuple[Result, ...]:
    """Return the result of each hand-in. Each is marked by a thread, which waits on a process."""
    if jobs is not None and jobs < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    # A single hand-in leaves nothing to resume.
    journal = Journal(journal_path) if journal_path and len(hand_ins) > 1 else None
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
    """Return a marker whose processes last until `cleanup`."""
    game, settings = question_set.game, question_set.settings
    runner = Runner(
        game,
        question_set.plugins,
        time_limit=settings.time_limit,
        megabytes=settings.megabytes,
        observe=journal is not None,
    )
    cleanup.enter_context(runner)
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
