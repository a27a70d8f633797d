"""Makes a `Process` for a player: a fresh worker that has loaded it, and is ready for a match."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from turnkit._api.hidden import AnyGame
from turnkit._api.player import Fault
from turnkit._api.seeds import stream
from turnkit._base.errors import Unsupported
from turnkit._loading.files import absolute
from turnkit._loading.plugins import Plugins, session_of
from turnkit._loading.specs import parse_spec
from turnkit._runner import replies, requests
from turnkit._runner.channel import Channel, Console
from turnkit._runner.findings import Findings
from turnkit._runner.links import Link
from turnkit._runner.observing.recording import Recorder
from turnkit._runner.pool import Loading, Pool
from turnkit._runner.process import Process
from turnkit._runner.protocol import Terms

TRIAL_SECONDS = 2.0
"""The time limit of a trial call, if the runner has no time limit."""
TRIAL_PATIENCE = 5
"""A trial call is awaited for so many times its time limit."""


class Job(NamedTuple):
    """What a worker is to load, and how."""

    source: str | bytes
    """The player's name, or the object as it is sent."""
    name: str
    as_player: bool = True
    """If this is false, a bare function is loaded."""
    reload: bool = False
    """Whether to load it anew, even if a fork server has loaded it."""
    seed: int = 0
    """The seed of `random` and `numpy.random` while its files load."""
    console: Console | None = None

    @property
    def key(self) -> tuple[str | bytes, bool]:
        """A value that is equal for jobs that load the same thing."""
        return self.source, self.as_player

    def for_seat(self, seat_seed: int) -> "Job":
        """Return this job, with a top level whose random numbers follow a seat's seed."""
        return self._replace(reload=True, seed=stream(seat_seed, "loading").getrandbits(32))


@attrs.frozen(kw_only=True, eq=False)
class Launcher:
    """Launches the players of one game. A copy shares the pool, and all that was found out."""

    game: AnyGame
    plugins: Plugins
    terms: Terms
    pool: Pool
    recorder: Recorder
    folder: str
    """The folder that relative paths start from."""
    pack: Callable[..., bytes]
    """The function that pickles a state for a worker."""
    _findings: dict[object, Findings] = attrs.Factory(dict)
    _accepted: set[object] = attrs.Factory(set)
    """The keys of the players that are known not to refuse the game."""

    @contextlib.contextmanager
    def launch(self, job: Job) -> Iterator[Process]:
        """Give the player in a fresh worker. Raises `Unsupported` if it refuses the game."""
        with self._prepared(job) as process:
            if not process._loaded.needs_trial_start or job.key in self._accepted:
                yield process
                return
            process._try_start()
            self._accepted.add(job.key)
        # No match should see what the trial start has left behind.
        with self._prepared(job) as process:
            yield process

    def run(self, packed_job: bytes) -> Any:
        """Return the result of a `Run` request, from a worker that has no player."""
        with self.pool.blank_worker() as link:
            channel = self._channel(link, self.folder, console=None)
            try:
                reply = channel.ask(requests.Run(packed_job), None)
                return channel.expect(replies.Result, reply).value
            finally:
                self.recorder.add_player(self.folder, channel.sightings)

    @contextlib.contextmanager
    def _prepared(self, job: Job) -> Iterator[Process]:
        """Give a fresh worker, which has been told what was found out about its player."""
        findings = self._findings.setdefault(job.key, Findings())
        if findings.must_reload:
            job = job._replace(reload=True)
        with contextlib.ExitStack() as cleanup:
            process = cleanup.enter_context(self._fresh(job))
            loaded = process._loaded
            if loaded.generators or loaded.shared_draws:
                findings.compare_loadings(loaded, functools.partial(self._load_again, job))
            if loaded.generators:
                request = requests.FollowSeeds(findings.fixed_generators)
                process._channel.ask(request, self.terms.start_seconds)
            if loaded.adapter:
                run_trials = functools.partial(self._run_trials, job, loaded.adapter)
                process._find_conclusion = functools.partial(findings.settle, run_trials)
                if loaded.is_unsettled or findings.conclusion is not None:
                    process._settle()
            if findings.top_level_follows_seed:
                # The seed is not known until the player is given a seat.
                process._load_with_seed = lambda seed: cleanup.enter_context(
                    self._prepared(job.for_seat(seed))
                )
            yield process

    @contextlib.contextmanager
    def _fresh(self, job: Job) -> Iterator[Process]:
        """Give a worker in which the player is just as it was when loaded."""
        key = None if job.reload or self.terms.is_attended else job.key
        folder = folder_of(job.source, self.folder)
        with self.pool.worker(key, functools.partial(self._load, job)) as (link, loading):
            self.recorder.add_parts(loading.inputs)  # Another match may have done the loading.
            link.has_player = True
            channel = self._channel(link, folder, job.console)
            try:
                yield Process(channel, self.game, job.name, loading.reply, self.pack)
                if self.terms.is_attended or not loading.reply.can_fork:
                    channel.let_exit()
            finally:
                self.recorder.add_player(folder, channel.sightings)

    def _load(self, job: Job, link: Link) -> Loading:
        """Load the player into a worker that has only the game."""
        link.has_player = True
        folder = folder_of(job.source, self.folder)
        channel = self._channel(link, folder, job.console)
        request = requests.Load(job.source, job.as_player, self.folder, job.seed)
        try:
            loaded = channel.expect(replies.Loaded, channel.ask(request, self.terms.start_seconds))
        except Fault:
            if channel.is_alive:
                channel.check_rules(self.game, self.game.start())
            raise
        finally:
            inputs = self.recorder.add_player(folder, channel.sightings)
        return Loading(loaded, inputs)

    def _load_again(self, job: Job) -> replies.Loaded | None:
        """Load a named player with another seed, in a worker that shares nothing with others."""
        if not isinstance(job.source, str):
            return None
        with self.pool.new_interpreter() as link:
            return self._load(job._replace(seed=job.seed + 1), link).reply

    def _run_trials(self, job: Job, adapter: str) -> str:
        """Let the plugin that adapted a function call it in spare workers. Return its verdict."""
        seconds = self.terms.patience or self.terms.time_limit or TRIAL_SECONDS
        trial_terms = attrs.evolve(self.terms, is_attended=False, patience=seconds, clock=None)
        spare = attrs.evolve(self, terms=trial_terms, recorder=self.recorder.paused())
        # The conclusion serves all matches, so it must not depend on the seed of one.
        trial_job = Job(job.source, job.name, job.as_player)

        @contextlib.contextmanager
        def start_trial() -> Iterator[Process]:
            with spare._fresh(trial_job) as process:
                process.grace = (TRIAL_PATIENCE - 1) * seconds
                yield process

        hooks = session_of(self.plugins).hooks
        run_trials = hooks.call("turnkit_trials", Callable, adapter=adapter)
        if run_trials is None:
            raise Unsupported(f"No plugin can find out how to call a function for {adapter}.")
        conclusion, remark = run_trials(self.game, start_trial)
        if remark:
            self.plugins.warn(f"{job.name} {remark}")
        return str(conclusion)

    def _channel(self, link: Link, folder: str, console: Console | None) -> Channel:
        return Channel(
            link,
            self.terms,
            warn=lambda text: session_of(self.plugins).warn_once(text, text),  # Matches repeat it.
            debug=session_of(self.plugins).debug,
            console=console,
            folder=folder,
        )


def folder_of(spec: object, start: str) -> str:
    """Return the folder of the file that `spec` names, seen from `start`; or else `start`."""
    return _folder_of_name(spec, start) if isinstance(spec, str) else start


@functools.lru_cache(maxsize=4096)
def _folder_of_name(spec: str, start: str) -> str:
    file = parse_spec(spec).file
    if not file:
        return start
    return str(absolute(Path(start, os.path.expanduser(file))).parent)
