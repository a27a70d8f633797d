"""The library call behind `engine grade`: finds the hand-ins, marks them, and flags them."""

import contextlib
import os
from collections.abc import Callable, Iterable
from typing import Any

from turnkit import Plugins, TurnkitError
from turnkit_classroom import threads
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.marking import tasks
from turnkit_classroom.marking.question_set import QuestionSet, Settings
from turnkit_classroom.oversight import lateness, overseeing
from turnkit_classroom.oversight.overrides import read as read_overrides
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
    algorithm: str = "",
    depth: int | None = None,
    layout: str = "",
    ignore: Iterable[str] = (),
    is_enrolled: Callable[[Author, str], bool] | None = None,
    on_found: Callable[[list[str], list[Download]], object] = lambda names, downloads: None,
    journal: str | os.PathLike[str] | None = None,
    full_score: float | None = None,
    any_game: bool = False,
    overrides: str | os.PathLike[str] | None = None,
) -> Grades:
    """Mark each player, in a process of its own, at every position or at a sample of them.

    The game and the players are given as to `turnkit.play`, or as patterns, folders and zip files.
    If a plugin offers an exercise for the game, then a student's function is set that instead.

    - `algorithm` names a search, whose method is then marked too. It may stop at a `depth`.
      With `any_game`, it loses marks if it works only on this game.
    - `full_score` is the percentage of its matches with which an evaluation function earns 100.
    - `overrides` is a CSV file of the teacher's own marks and comments.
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
    settings = Settings(
        legal_only,
        time_limit,
        megabytes,
        sample,
        seed,
        form,
        algorithm,
        depth,
        full_score,
        any_game,
    )
    tasks.check_settings(settings, game)
    question_set = QuestionSet(game, plugins, settings)
    course = Course(plugins.name_of(game), tuple(ignore), is_enrolled)

    with contextlib.ExitStack() as cleanup:
        installed = {entry.name for entry in plugins.entries("player")}
        found = finding.find(players, installed, cleanup, layout, course)
        finding.check_ignored(found, course.ignore)
        _check_installed_players(found.hand_ins, plugins, algorithm)
        own_marks = read_overrides(overrides, found.hand_ins, parts=())
        on_found([hand_in.name for hand_in in found.hand_ins], found.downloads)
        results = threads.mark_all(found.hand_ins, question_set, journal, jobs, progress)
        overseeing.add_flags(found.hand_ins, results)
    notes = overseeing.adjust_marks(found.hand_ins, results, lateness.Policy(), own_marks)
    return Grades(results, question_set.is_sampled, seed, tuple(found.downloads), tuple(notes))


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
