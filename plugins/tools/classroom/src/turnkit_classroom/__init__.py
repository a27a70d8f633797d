"""For courses: games and players in their forms, and `engine grade`."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from turnkit import Game, TurnkitError, hookimpl
from turnkit_classroom import hookspecs
from turnkit_classroom.exercise import Exercise, Verdict

__all__ = ["Exercise", "Verdict"]


@hookimpl
def turnkit_addhooks() -> object:
    """Declare the hook `turnkit_exercise`."""
    return hookspecs


@hookimpl(trylast=True)  # It takes almost any function, so other adapters go first.
def turnkit_adapt(kind: str, thing: Any) -> Callable[..., Any] | None:
    if kind == "game" and isinstance(thing, type) and issubclass(thing, Game):
        return None
    from turnkit_classroom.forms import games, readers

    return games.adapt(thing) if kind == "game" else readers.adapt(thing)


@hookimpl
def turnkit_trials(adapter: str) -> Callable[..., tuple[str, str]] | None:
    if adapter != "classroom":
        return None
    from turnkit_classroom.forms import recognition

    return recognition.for_matches


@hookimpl(optionalhook=True, trylast=True)
def turnkit_entrants(
    spec: str, folder: Path, layout: str
) -> Mapping[str, str | TurnkitError] | None:
    """A folder or a zip file, as in class.zip:best. Patterns of Python files are left to core."""
    found = re.fullmatch(r"(.+):\w+(:.*)?", spec.strip())
    if not found or re.search(r"(?i)\.(pyw?|ipynb)(:|$)", found[1]):
        return None
    if not (os.path.isdir(os.path.expanduser(found[1])) or re.search(r"(?i)\.zip|\*", found[1])):
        return None
    from turnkit_classroom.handins import entering

    return entering.entrants(spec, folder, layout)


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    from turnkit_classroom.command import grade

    return {"grade": grade}
