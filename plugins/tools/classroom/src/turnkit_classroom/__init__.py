"""The plugin for courses: games and players in other courses' forms, and `engine grade`.

`engine grade` goes through these parts in turn:

1. `commands` reads the flags, and `grading` runs the whole job; or `assignments`, part by part.
2. `handins` finds each student's files in the download, and `marker` takes one hand-in at a time.
3. `forms` finds out how the student's function wants to be called.
4. `marking` asks the function its questions, and counts the answers into a `results.Result`.
5. `oversight` adds flags for the teacher, and applies the late policy and the teacher's own marks.
6. `reports` shows the results, in the columns of `reports.columns`. `gradebooks` fills a gradebook.

This module holds only the hooks. They import what they need when they are called, since every
`engine` command loads this module.
"""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from turnkit import Game, TurnkitError, Unsupported, hookimpl
from turnkit_classroom import hookspecs
from turnkit_classroom.exercise import Exercise, Verdict

__all__ = ["Exercise", "Verdict"]


@hookimpl
def turnkit_addhooks() -> object:
    """Declare the hook `turnkit_exercise`."""
    return hookspecs


@hookimpl(trylast=True)  # It takes almost any function, so other adapters go first.
def turnkit_adapt(kind: str, thing: Any) -> Callable[..., Any] | None:
    """Adapt a game or a player that was written in another course's form."""
    if kind == "game" and isinstance(thing, type) and issubclass(thing, Game):
        return None
    from turnkit_classroom.forms import games, readers

    return games.adapt(thing) if kind == "game" else readers.adapt(thing)


@hookimpl(trylast=True)
def turnkit_resolve(kind: str, name: str) -> None:
    """Tell a user who has named an assignment as a game what to write."""
    file = name if name.lower().endswith(".toml") else os.path.join(name, "assignment.toml")
    if kind == "game" and os.path.isfile(file):
        raise Unsupported(
            f"{name} is an assignment, and not a game. To mark it, run: engine grade {file}. "
            "A tournament needs a game and a function, as in: engine tournament nim class.zip:best"
        )


@hookimpl
def turnkit_trials(adapter: str) -> Callable[..., tuple[str, str]] | None:
    """Offer the trial calls that find the form of a player which this plugin adapted."""
    if adapter != "classroom":
        return None
    from turnkit_classroom.forms import recognition

    return recognition.for_matches


@hookimpl(optionalhook=True, trylast=True)
def turnkit_entrants(
    spec: str, folder: Path, layout: str, ignore: tuple[str, ...], starters: tuple[Path, ...]
) -> Mapping[str, str | TurnkitError | None] | None:
    """Enter a class's download, as in `class.zip:best`, in a tournament."""
    if not _names_a_download(spec):
        return None
    from turnkit_classroom.handins import entering

    return entering.entrants(spec, folder, layout, ignore, starters)


def _names_a_download(spec: str) -> bool:
    """Is this a folder or a zip file with a function? Patterns of Python files are left to core."""
    found = re.fullmatch(r"(?P<path>.+):\w+(:.*)?", spec.strip())
    if not found:
        return False
    path = found["path"]
    if re.search(r"(?i)\.(pyw?|ipynb)(:|$)", path):
        return False
    return os.path.isdir(os.path.expanduser(path)) or ".zip" in path.lower() or "*" in path


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int | None]]:
    """Offer `engine grade`, and the commands for assignments."""
    from turnkit_classroom.commands import assignments, grade

    return {
        "grade": grade.grade,
        "grade *.toml": assignments.grade_assignment,
        "new assignment": assignments.new_assignment,
    }
