"""Loads a player, or a bare function, into a worker that has the game."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from turnkit._api.player import UsesFiles
from turnkit._base.errors import TurnkitError
from turnkit._loading.files import Files, absolute, missing
from turnkit._loading.functions import FunctionPlayer
from turnkit._loading.specs import parse_spec
from turnkit._runner import replies
from turnkit._runner.worker.context import Context
from turnkit._runner.worker.generators import Generators
from turnkit._runner.worker.seats import Seats


@contextlib.contextmanager
def moving_in(given: object, files: Files) -> Iterator[None]:
    """Make this process the script's own, if `given` names a file that the block loads.

    From then on, the process is as if Python had been run on that file, in its folder.
    """
    named_file = parse_spec(given).file if isinstance(given, str) else None
    if not named_file:
        yield
        return
    file = absolute(Path(named_file).expanduser())
    home = files.home_of(file)
    home.is_permanent = True
    vars(sys.modules["__main__"])["__getattr__"] = functools.partial(_name_in_script, files, file)
    yield
    home.enter()  # Loading has done so, unless the file was loaded before, for the game.


def _name_in_script(files: Files, file: Path, name: str) -> Any:
    """Look up a name of `__main__` in the script. The pickles that it once made refer to those."""
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(files.modules.get(file), name)


def load_function(given: Any, files: Files) -> Callable[..., Any]:
    """Return the function that `given` is, or names."""
    function, name = given, given
    if isinstance(given, str):
        spec = parse_spec(given)
        function, name = files.take(spec.file or "", spec.name), spec.name
        if not spec.name:
            raise missing(function, spec.file or "", "")
    if not callable(function):
        raise TurnkitError(f"{name} is not a function.")
    loaded: Callable[..., Any] = function
    return loaded


def load_player(given: Any, context: Context, seats: Seats) -> replies.Loaded | None:
    """Load the player into `seats`. Return what it is like, or None if it needs a person."""
    player = context.plugins.player(given)
    if context.observer and isinstance(player, UsesFiles):
        for file in player.files():
            context.observer.reporter.note_path("content", os.path.expanduser(file))
    is_attended = context.terms.is_attended
    if player.interactive and not is_attended:
        return None

    seats.admit(player)
    is_function = isinstance(player, FunctionPlayer)
    is_installed = isinstance(given, str) and not parse_spec(given).file
    if is_installed and not is_function:
        seats.try_start()  # Its slow imports are then done once, for all matches.

    loaded = replies.Loaded(
        is_function=is_function,
        is_interactive=bool(player.interactive),
        needs_trial_start=not (is_installed or is_function or is_attended),
    )
    if not is_attended:  # An attended player is loaded for one match only, with that one's seed.
        as_written = player.original if isinstance(player, FunctionPlayer) else player
        seats.generators = Generators(as_written)
        loaded = loaded._replace(
            generators=seats.generators.describe(), shared_draws=context.files.shared_draws
        )
    if isinstance(player, FunctionPlayer) and seats.reader is not None:
        is_unsettled = seats.reader.needs_trials(context.game, player.keywords)
        loaded = loaded._replace(adapter=str(seats.reader.adapter), is_unsettled=bool(is_unsettled))
    seats.compile_function()
    return loaded
