"""Plays fixtures on Dask distributed. Each batch carries the files that it needs."""

import contextlib
import logging
import queue
import tempfile
import threading
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import attrs

from turnkit import Entrant, Game, Plugins, TurnkitError
from turnkit_arena.cluster.parcels import Parcel
from turnkit_arena.referee import Referee
from turnkit_arena.schedule import Conditions, Fixture, Played, digest

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
MAX_BATCH = 50
_RESUMING = "With --db, the same command then goes on from the finished matches."
_LOST = f"The scheduler has closed, or can't be reached. Start it again. {_RESUMING}"


def on_cluster(
    address: str,
    conditions: Conditions,
    fixtures: Sequence[Fixture],
    plugins: Plugins,
    parcels: dict[Entrant, Parcel],
) -> Iterator[list[tuple[Fixture, Played]]]:
    """Finished matches. One that lacked a file on its worker is played again, with that file."""
    try:
        import distributed
    except ImportError as error:
        fix = "Install it: pip install distributed."
        raise TurnkitError(f"--cluster needs Dask distributed. {fix}") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        fix = "Start one with 'dask scheduler', and give its address."
        raise TurnkitError(f"No Dask scheduler answers at {address}. {fix}") from error
    with _without_tracebacks(), client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise TurnkitError(
                f"There are no workers. Start some: dask worker {address}"
            ) from error
        size = max(1, min(MAX_BATCH, len(fixtures) // (8 * sum(client.nthreads().values()) or 1)))
        versions, left = _versions(plugins), list(fixtures)
        while left:
            batches = {}
            for begin in range(0, len(left), size):
                part = left[begin : begin + size]
                needed = {conditions.game, *(e for f in part for e in (f.first, f.second))}
                batch = Batch(conditions, part, {e: parcels[e] for e in needed}, plugins, versions)
                batches[client.submit(batch.play, pure=False, priority=-begin)] = batch
            left = []
            for future in _as_completed(client, list(batches), plugins):
                batch, finished = batches.pop(future), []
                for fixture, played in zip(batch.fixtures, _result_of(future), strict=True):
                    if _lacked_files(batch, fixture, played, parcels):
                        left.append(fixture)
                    else:
                        finished.append((fixture, played))
                yield finished
                future.release()


def _result_of(future: Any) -> list[Played]:
    try:
        results: list[Played] = future.result()
    except TurnkitError:
        raise
    except Exception as error:
        if future.status != "error":  # It was cancelled, or its result can't be fetched.
            raise TurnkitError(_LOST) from error
        raise TurnkitError(
            f"The cluster failed: {error!r}. Workers need the same Turnkit and plugins."
        ) from error
    return results


def _lacked_files(
    batch: "Batch", fixture: Fixture, played: Played, parcels: dict[Entrant, Parcel]
) -> bool:
    """Did the worker look for a file that this machine has? If so, it is added to `parcels`."""
    first, second = played.inputs or ([], [])
    has_lacked = False
    for entrant, inputs, owner in (
        (batch.conditions.game, first, "game"),
        (fixture.first, first, "player"),
        (fixture.second, second, "player"),
    ):
        sent = batch.parcels[entrant]
        needed = sent.completed(inputs, owner)
        if len(needed.files) > len(sent.files):
            has_lacked = True
            parcels[entrant] = attrs.evolve(needed, files=parcels[entrant].files | needed.files)
    return has_lacked


@contextlib.contextmanager
def _without_tracebacks() -> Iterator[None]:
    """The client logs them while it tries to reconnect. Our own error says what happened."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_plain)
    try:
        yield
    finally:
        logger.removeFilter(is_plain)


def _as_completed(client: Any, futures: list[Any], plugins: Plugins) -> Iterator[Any]:
    """Dask would wait for ever on a cluster that has no workers left."""
    done: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    left, waited = len(futures), 0
    while left:
        with contextlib.suppress(queue.Empty):
            yield done.get(timeout=1)
            left, waited = left - 1, 0
            continue
        waited = 0 if _has_workers(client) else waited + 1
        if waited == 1:
            plugins.warn(f"No worker is left. Waiting {WORKER_SECONDS} seconds for one to join.")
        if waited > WORKER_SECONDS:
            raise TurnkitError(f"The cluster has no workers left. Start some. {_RESUMING}")


def _has_workers(client: Any) -> bool:
    try:
        if client.status == "running":
            return bool(client.nthreads())
    except OSError as error:
        raise TurnkitError(_LOST) from error
    raise TurnkitError(_LOST)


def _versions(plugins: Plugins) -> dict[str, str]:
    versions = {plugin.distribution: plugin.version for plugin in plugins.loaded}
    return versions | {"turnkit-core": metadata.version("turnkit-core")}


@attrs.frozen
class Batch:
    conditions: Conditions
    fixtures: list[Fixture]
    parcels: dict[Entrant, Parcel]
    plugins: Plugins
    versions: dict[str, str]
    """The caller's, by distribution."""

    def play(self) -> list[Played]:
        """Runs on a worker."""
        for name, version in _versions(self.plugins).items():
            if self.versions.get(name, version) != version:
                raise TurnkitError(
                    f"A worker has {name} {version}, and this machine {self.versions[name]}. "
                    "Install the same everywhere."
                )
        c = self.conditions
        plugins, game = self.plugins, c.game.thing
        if game is None:
            plugins, game = _game(c, self.parcels[c.game], plugins)
        with (
            tempfile.TemporaryDirectory() as root,
            c.limits.runner(game, plugins, observe=True) as runner,
        ):
            here = {
                entrant: parcel.unpack(Path(root, str(number)))
                for number, (entrant, parcel) in enumerate(self.parcels.items())
            }
            referee = Referee(game, c, plugins, runner)
            return [
                referee.play(attrs.evolve(f, first=here[f.first], second=here[f.second]))
                for f in self.fixtures
            ]


_games: dict[str, tuple[Plugins, Game[Any, Any], Any]] = {}
_lock = threading.Lock()


def _game(
    conditions: Conditions, parcel: Parcel, plugins: Plugins
) -> tuple[Plugins, Game[Any, Any]]:
    """A worker's threads share one copy of a game's file, so that they agree on its classes."""
    if not parcel.files:
        return plugins, plugins.restore(conditions.game.spec, conditions.options)
    key = digest(
        conditions.game.spec,
        conditions.options,
        repr(parcel.files),
        [p.name for p in plugins.loaded],
    )
    with _lock:
        if key not in _games:
            folder = tempfile.TemporaryDirectory()
            spec = parcel.unpack(Path(folder.name)).spec
            _games[key] = (plugins, plugins.restore(spec, conditions.options), folder)
        return _games[key][:2]
