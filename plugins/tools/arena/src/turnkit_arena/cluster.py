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

from turnkit import Entrant, Game, Plugins, Record, TurnkitError
from turnkit_arena.referee import Referee
from turnkit_arena.schedule import Conditions, Fixture, digest

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
MAX_BATCH = 50
_RESUMING = "With --db, the same command then goes on from the finished matches."
_LOST = f"The scheduler has closed, or can't be reached. Start it again. {_RESUMING}"

Files = dict[Entrant, dict[str, bytes]]


def on_cluster(
    address: str, conditions: Conditions, fixtures: Sequence[Fixture], plugins: Plugins
) -> Iterator[list[tuple[Fixture, Record]]]:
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
        entrants = {conditions.game, *(e for f in fixtures for e in (f.first, f.second))}
        files = {entrant: entrant.files() for entrant in entrants}
        size = max(1, min(MAX_BATCH, len(fixtures) // (8 * sum(client.nthreads().values()) or 1)))
        batches, versions = {}, _versions(plugins)
        for begin in range(0, len(fixtures), size):
            batch = list(fixtures[begin : begin + size])
            needed = {conditions.game, *(e for f in batch for e in (f.first, f.second))}
            own = {entrant: files[entrant] for entrant in needed}
            job = Batch(conditions, batch, own, plugins, versions)
            batches[client.submit(job.play, pure=False, priority=-begin)] = batch
        for future in _as_completed(client, list(batches), plugins):
            try:
                records = future.result()
            except TurnkitError:
                raise
            except Exception as error:
                if future.status != "error":  # It was cancelled, or its result can't be fetched.
                    raise TurnkitError(_LOST) from error
                raise TurnkitError(
                    f"The cluster failed: {error!r}. Workers need the same Turnkit and plugins."
                ) from error
            yield list(zip(batches.pop(future), records, strict=True))
            future.release()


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
    files: Files
    plugins: Plugins
    versions: dict[str, str]
    """The caller's, by distribution."""

    def play(self) -> list[Record]:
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
            plugins, game = _game(c, self.files[c.game], plugins)
        with tempfile.TemporaryDirectory() as root, c.limits.runner(game, plugins) as runner:
            here = {
                entrant: _unpack(entrant, files, Path(root, str(number)))
                for number, (entrant, files) in enumerate(self.files.items())
            }
            referee = Referee(game, c, plugins, runner)
            return [
                referee.play(attrs.evolve(f, first=here[f.first], second=here[f.second]))
                for f in self.fixtures
            ]


_games: dict[str, tuple[Plugins, Game[Any, Any], Any]] = {}
_lock = threading.Lock()


def _game(
    conditions: Conditions, files: dict[str, bytes], plugins: Plugins
) -> tuple[Plugins, Game[Any, Any]]:
    """A worker's threads share one copy of a game's file, so that they agree on its classes."""
    if not files:
        return plugins, plugins.restore(conditions.game.spec, conditions.options)
    key = digest(
        conditions.game.spec, conditions.options, repr(files), [p.name for p in plugins.loaded]
    )
    with _lock:
        if key not in _games:
            folder = tempfile.TemporaryDirectory()
            spec = _unpack(conditions.game, files, Path(folder.name)).spec
            _games[key] = (plugins, plugins.restore(spec, conditions.options), folder)
        return _games[key][:2]


def _unpack(entrant: Entrant, files: dict[str, bytes], folder: Path) -> Entrant:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return entrant.moved(folder)
