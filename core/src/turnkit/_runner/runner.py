"""`Runner`: players that can't hurt each other or their referee by accident.

It is no security sandbox: a player can still use the user's files and network.
"""

import contextlib
import copy
import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import attrs

from turnkit._api.clock import Clock
from turnkit._base.borrowing import LOADING
from turnkit._base.errors import TurnkitError
from turnkit._loading import sending
from turnkit._loading.loader import GameLike, PlayerLike, name_of
from turnkit._loading.plugins import Plugins
from turnkit._runner.channel import Console
from turnkit._runner.game_setup import GameSetup, setup_request
from turnkit._runner.launching import Job, Launcher, folder_of
from turnkit._runner.observing.inputs import Checker
from turnkit._runner.observing.recording import Recorder
from turnkit._runner.pool import Pool
from turnkit._runner.process import Process
from turnkit._runner.protocol import Terms

MAX_TIME_LIMIT = 86_400


class Runner:
    """Runs players of one game in processes of their own. Threads may share it.

    Each process has the caller's plugins and game. Raises `Unsupported` if they can't be sent.
    With `background`, the processes give way to the machine's other work. With a `clock`, a seat's
    moves are held to that, and not to `time_limit`. With `observe`, the runner sees what each
    process reads, so that a stored result can be checked later: see `recording`.

    Whenever the computer itself fails, `MachineError` is raised, and never a player's `Fault`.
    """

    def __init__(
        self,
        game: GameLike,
        plugins: Plugins,
        *,
        time_limit: float = 2.0,
        megabytes: int = 1024,
        background: bool = False,
        clock: Clock | None = None,
        observe: bool = False,
        _terms: Terms | None = None,
    ) -> None:
        if not (math.isfinite(time_limit) and 0 < time_limit <= MAX_TIME_LIMIT):
            raise TurnkitError(f"The time limit must be above 0, and at most {MAX_TIME_LIMIT:,} s.")
        game = plugins.game(game)
        if clock:
            time_limit = clock._pace
        terms = _terms or Terms(
            time_limit=time_limit,
            patience=time_limit,
            megabytes=megabytes,
            is_background=background,
            clock=clock,
        )
        with LOADING:  # Another thread may have borrowed the working directory and `sys.path`.
            folder = os.getcwd()
            setup = setup_request(game, plugins, terms, is_observed=observe)
        game_folder = folder
        if setup.recipe:
            game_folder = folder_of(setup.recipe.spec, os.path.abspath(setup.recipe.folder))
        recorder = Recorder(Checker(plugins) if observe else None, game_folder)
        # A state's class may go by value only if the game's did, or there would be two of it.
        by_value = setup.recipe is None or bool(setup.extra)
        self._packed_players: dict[int, tuple[object, bytes]] = {}
        """Each player that was given as an object, by its id. Keeping it keeps the id in use."""
        self._launcher = Launcher(
            game=game,
            plugins=plugins,
            terms=terms,
            pool=Pool(terms, GameSetup(setup, recorder)),
            recorder=recorder,
            folder=folder,
            pack=functools.partial(sending.dumps, by_value=by_value),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process, also those that other threads are waiting for."""
        self._launcher.pool.close()

    @contextlib.contextmanager
    def process(
        self, spec: PlayerLike, *, name: str = "", as_player: bool = True, reload: bool = False
    ) -> Iterator[Process]:
        """Give the player `spec`, just as it was when loaded. Without `as_player`, a bare function.

        With `reload`, its file is loaded anew, and not copied from a process that has loaded it.
        Raises `Fault` if it won't load, and `Unsupported` if it refuses the game.
        """
        job = Job(self._source_of(spec), name or name_of(spec), as_player, reload)
        with self._launcher.launch(job) as process:
            yield process

    def _attended_process(
        self, spec: str, seat_seed: int, console: Console
    ) -> contextlib.AbstractContextManager[Process]:
        """Give the player `spec` for one seat of one match, at the caller's terminal."""
        return self._launcher.launch(Job(spec, spec, console=console).for_seat(seat_seed))

    def _source_of(self, spec: PlayerLike) -> str | bytes:
        """Return what tells a worker which player to load. An object is pickled only once."""
        if isinstance(spec, str):
            return spec
        if id(spec) not in self._packed_players:
            self._packed_players[id(spec)] = (spec, sending.dumps(spec))
        _, packed = self._packed_players[id(spec)]
        return packed

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Return `function(game, plugins, *arguments)` from a fresh process, as JSON data.

        Sets have the same order there in every run. Raises `Fault` if the function fails.
        """
        return self._launcher.run(sending.dumps((function, arguments)))

    def recording(self) -> Self:
        """Return a runner that shares this one's processes, and keeps the `inputs` of its own.

        Make one for each player of each result that you will store.
        """
        recording = copy.copy(self)
        recorder = self._launcher.recorder.started()
        recording._launcher = attrs.evolve(self._launcher, recorder=recorder)
        return recording

    def inputs(self) -> list[str] | None:
        """Return what this recording's finished processes read, as texts to store with a result.

        Most of the texts are the same for many results. Without `observe`, this returns None.
        """
        return self._launcher.recorder.inputs()

    def is_unchanged(self, inputs: Iterable[str] | None, spec: PlayerLike) -> bool:
        """Return whether all that `inputs` list is still the same, for this player and this game.

        If it is not, or if that can't be told, the result that they belong to must not be used.
        """
        player_folder = folder_of(spec, self._launcher.folder)
        return self._launcher.recorder.is_unchanged(inputs, player_folder)
