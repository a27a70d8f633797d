"""`Runner`: players that can't hurt each other or their referee by accident.

It is no security sandbox: a player can still use the user's files and network.
"""

import contextlib
import copy
import functools
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import attrs

from turnkit._api.clock import Clock
from turnkit._api.options import settings
from turnkit._api.player import Fault
from turnkit._base.borrowing import LOADING
from turnkit._base.errors import TurnkitError
from turnkit._loading import sending
from turnkit._loading.files import absolute
from turnkit._loading.loader import GameLike, PlayerLike, name_of
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec
from turnkit._runner.channel import Channel, check_rules
from turnkit._runner.findings import Findings
from turnkit._runner.links import Link
from turnkit._runner.machine import machine_error
from turnkit._runner.observing.inputs import Checker, Sighting
from turnkit._runner.pool import Pool
from turnkit._runner.process import Process
from turnkit._runner.protocol import Reply, Setup, Terms

MAX_TIME_LIMIT = 86_400
TRIAL_SECONDS, TRIAL_PATIENCE = 2.0, 5
"""A trial call is awaited for five times the time limit, which is taken as 2 s if there is none."""


class _Job(NamedTuple):
    """What a process is to load."""

    source: str | bytes
    """Its name, or the object as it is sent."""
    name: str
    as_player: bool


class Runner:
    """Runs players of one game in processes of their own. Threads may share it.

    Each process has the caller's plugins and game. Raises `Unsupported` if they can't be sent.
    With `background`, they give way to the machine's other work. With a `clock`, a seat's moves
    are held to that, and not to `time_limit`. With `observe`, it sees what each process reads,
    so that a stored result can be checked later: see `recording`.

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
        self._game, self._plugins = plugins.game(game), plugins
        time_limit = clock._pace if clock else time_limit
        self._terms = _terms or Terms(
            time_limit, time_limit, megabytes, is_background=background, clock=clock
        )
        self._checker = Checker(plugins) if observe else None
        self._recorded: set[str] | None = None
        self._game_parts: set[str] = set()
        with LOADING:
            self._folder, setup = os.getcwd(), self._setup()
        self._game_folder = self._folder
        if recipe := setup.recipe:
            self._game_folder = _folder_of(recipe.spec, os.path.abspath(recipe.folder))
        self._has_set_up = False
        # A state's class may go by value only if the game's did, or there would be two of it.
        by_value = setup.recipe is None or bool(setup.extra)
        self._pack = functools.partial(sending.dumps, by_value=by_value)
        self._sent: dict[int, tuple[object, bytes]] = {}
        self._tried: set[object] = set()
        self._findings: dict[object, Findings] = {}
        self._pool = Pool(self._terms, functools.partial(self._set_up, setup))

    def _setup(self) -> Setup:
        game, plugins, extra = self._game, self._plugins, {}
        for name, plugin in plugins._extra.items():
            with contextlib.suppress(sending.Unsendable):  # It may only watch matches, here.
                extra[name] = sending.dumps(plugin)
        recipe, is_exact = plugins._loader.recipe(game, settings(game))
        data = None if recipe else sending.dumps(game)
        if recipe and not is_exact:
            with contextlib.suppress(sending.Unsendable):
                data = sending.dumps(game, by_value=bool(extra))
        disabled = [plugin.name for plugin in plugins.loaded if plugin.status == "disabled"]
        path = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]
        points = [plugin._point for plugin in plugins.loaded if plugin._point]
        known = (path, disabled, points if plugins._has_installed else None, extra)
        is_debugging, is_observed = plugins._debug is not None, self._checker is not None
        return Setup(self._terms, *known, recipe, data, is_debugging, is_observed)

    def _set_up(self, setup: Setup, link: Link) -> Reply:
        channel = Channel(link, setup.terms, lambda text: None)  # The caller has had its warnings.
        try:
            reply = channel.ask(("set_up", setup), setup.terms.start_seconds)
        except Fault as fault:
            if self._has_set_up:  # The very same request has worked before.
                raise machine_error("start a process for a player", fault) from fault
            raise sending.Unsendable(f"A new process could not set up the game: {fault}") from fault
        self._has_set_up = True
        if self._checker:
            self._game_parts.add(self._checker.part("game", self._game_folder, channel.sightings))
        return reply

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process, also those that other threads are waiting for."""
        self._pool.close()

    @contextlib.contextmanager
    def process(
        self, spec: PlayerLike, *, name: str = "", as_player: bool = True, reload: bool = False
    ) -> Iterator[Process]:
        """The player `spec`, just as it was when loaded. Without `as_player`, a bare function.

        With `reload`, its file is loaded anew, and not copied from a process that has loaded it.
        Raises `Fault` if it won't load, and `Unsupported` if it refuses the game.
        """
        if not isinstance(spec, str) and id(spec) not in self._sent:
            self._sent[id(spec)] = spec, sending.dumps(spec)
        source = spec if isinstance(spec, str) else self._sent[id(spec)][1]
        job = _Job(source, name or name_of(spec), as_player)
        with self._prepared(job, reload) as (process, loaded):
            if not loaded.get("needs_trial") or source in self._tried:
                yield process
                return
            process._try_start()  # It shows a refusal now, and no match sees what it left behind.
            self._tried.add(source)
        with self._prepared(job, reload) as (process, _):
            yield process

    @contextlib.contextmanager
    def _prepared(self, job: _Job, reload: bool) -> Iterator[tuple[Process, Reply]]:
        """A fresh process that has been told what was found out about its player."""
        findings = self._findings.setdefault((job.source, job.as_player), Findings())
        with self._fresh(job, reload or findings.must_reload) as (process, loaded):
            if loaded.get("generators"):
                load_again = functools.partial(self._load_in_new_host, job)
                process._follow_seeds(findings.compare_generators(loaded, load_again))
            if adapter := loaded.get("adapter"):
                run_trials = functools.partial(self._run_trials, job, str(adapter))
                process._find_conclusion = functools.partial(findings.settle, run_trials)
                if loaded.get("is_unsettled") or findings.conclusion is not None:
                    process._settle()
            yield process, loaded

    @contextlib.contextmanager
    def _fresh(self, job: _Job, reload: bool) -> Iterator[tuple[Process, Reply]]:
        is_copied = not (reload or self._terms.is_attended)
        key = (job.source, job.as_player) if is_copied else None
        folder = self._folder_of(job)
        with self._pool.process(key, functools.partial(self._load, job)) as (link, loaded):
            if self._recorded is not None:  # Another match may have done the loading.
                self._recorded.update(loaded["inputs"])
            link.has_player = True
            channel = self._channel(link, folder)
            process = Process(channel, self._game, job.name, loaded, self._pack)
            try:
                yield process, loaded
                if self._terms.is_attended or not loaded.get("can_copy"):
                    process._leave()
            finally:
                self._record(folder, channel.sightings)

    def _load(self, job: _Job, link: Link, seed: int = 0) -> Reply:
        link.has_player = True
        folder = self._folder_of(job)
        channel = self._channel(link, folder)
        try:
            request = ("load", job.source, job.as_player, self._folder, seed)
            loaded = channel.ask(request, self._terms.start_seconds)
        except Fault:
            if channel.is_alive:
                check_rules(channel, self._game, self._game.start())
            raise
        finally:
            parts = self._record(folder, channel.sightings)
        return loaded | {"inputs": parts}

    def _folder_of(self, job: _Job) -> str:
        return _folder_of(job.source if isinstance(job.source, str) else "", self._folder)

    def _load_in_new_host(self, job: _Job) -> Reply:
        """What loading replies in a process that shares nothing with the others."""
        if not isinstance(job.source, str):
            return {}  # An object's generators are sent as they stand, so none shows a fixed seed.
        with self._pool.new_host() as link:
            return self._load(job, link, seed=1)  # A seed that is drawn from `random` isn't fixed.

    def _run_trials(self, job: _Job, adapter: str) -> str:
        """Let the plugin that adapted a function call it in processes that are thrown away."""
        seconds = self._terms.patience or self._terms.time_limit or TRIAL_SECONDS
        spare = copy.copy(self)
        spare._recorded = None
        spare._terms = attrs.evolve(self._terms, is_attended=False, patience=seconds, clock=None)

        @contextlib.contextmanager
        def start_trial() -> Iterator[Process]:
            with spare._fresh(job, reload=False) as (process, _):
                process.grace = (TRIAL_PATIENCE - 1) * seconds
                yield process

        conclusion, remark = self._plugins._calls.trials(adapter)(self._game, start_trial)
        if remark:
            self._plugins.warn(f"{job.name} {remark}")
        return str(conclusion)

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """What `function(game, plugins, *arguments)` returns in a fresh process, as JSON data.

        Sets have the same order there in every run. Raises `Fault` if the function fails.
        """
        with self._pool.process(None, lambda link: {}) as (link, _):
            request = ("run", sending.dumps((function, arguments)))
            channel = self._channel(link, self._folder)
            try:
                return channel.ask(request, None).get("result")
            finally:
                self._record(self._folder, channel.sightings)

    def recording(self) -> Self:
        """A runner that shares this one's processes, and keeps the `inputs` of those it starts.

        Make one for each player of each result that you will store.
        """
        recording = copy.copy(self)
        recording._recorded = set()
        return recording

    def inputs(self) -> list[str] | None:
        """What this recording's finished processes have read, as texts to store with the result.

        Most of the texts are the same for many results. Without `observe`, this returns None.
        """
        if self._checker is None or self._recorded is None:
            return None
        return sorted(self._game_parts | self._recorded)

    def is_unchanged(self, inputs: Iterable[str] | None, spec: PlayerLike) -> bool:
        """Is all that those `inputs` list still the same, for the player `spec` and this game?

        If it is not, or if that can't be told, the result that they belong to must not be used.
        """
        if self._checker is None or not inputs:
            return False
        folder = _folder_of(spec if isinstance(spec, str) else "", self._folder)
        return all(self._checker.holds(part, self._game_folder, folder) for part in inputs)

    def _record(self, folder: str, sightings: list[Sighting]) -> list[str]:
        """Add these to the recording, if there is one, and return their text."""
        if not (self._checker and sightings):
            return []
        part = self._checker.part("player", folder, sightings)
        if self._recorded is not None:
            self._recorded.add(part)
        return [part]

    def _channel(self, link: Link, folder: str) -> Channel:
        channel = Channel(link, self._terms, self._plugins.warn, self._plugins._debug)
        channel.folder = folder
        return channel


@functools.lru_cache(maxsize=4096)
def _folder_of(spec: str, start: str) -> str:
    """The folder of the file that `spec` names, as seen from `start`. If it names none, `start`."""
    file = parse_spec(spec).file
    return str(absolute(Path(start, os.path.expanduser(file))).parent) if file else start
