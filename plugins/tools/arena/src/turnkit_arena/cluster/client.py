"""Hands fixtures to a Dask cluster in batches, and collects the results.

Dask has no type hints that mypy can use here, so its client and its futures are typed as `Any`.
"""

import contextlib
import logging
import queue
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import attrs

from turnkit import Entrant, Plugins, TurnkitError
from turnkit_arena.cluster.parcels import Parcel
from turnkit_arena.cluster.worker import Batch, installed_versions
from turnkit_arena.conditions import Conditions
from turnkit_arena.facts import GAME, PLAYER
from turnkit_arena.fixtures import Finished, Fixture, Played

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
"""How long to wait for a worker while the cluster has none."""
BATCHES_PER_THREAD = 8
"""With several batches for each of the workers' threads, all finish at about the same time."""
MAX_BATCH_SIZE = 50

_HOW_TO_RESUME = "With --db, the same command then goes on from the finished matches."
_SCHEDULER_LOST = f"The scheduler has closed, or can't be reached. Start it again. {_HOW_TO_RESUME}"


def play_on_cluster(
    address: str,
    conditions: Conditions,
    fixtures: Sequence[Fixture],
    plugins: Plugins,
    parcels: dict[Entrant, Parcel],
) -> Generator[Finished]:
    """Play the fixtures on the cluster at `address`, and yield the results of each batch.

    A match that lacked a file on its worker is played again, with that file in its parcel.
    """
    client = _connect(address)
    with _without_logged_tracebacks(), client:
        _wait_for_a_worker(client, address)
        threads = sum(client.nthreads().values())
        batch_size = _batch_size(len(fixtures), threads)
        unplayed = list(fixtures)
        while unplayed:
            batches = {}
            for number, batch in enumerate(
                _batches(unplayed, batch_size, conditions, parcels, plugins)
            ):
                future = client.submit(batch.play, pure=False, priority=-number)  # Keep the order.
                batches[future] = batch
            unplayed = []
            for future in _as_completed(client, list(batches), plugins):
                batch = batches.pop(future)
                finished = []
                for fixture, played in zip(batch.fixtures, _result_of(future), strict=True):
                    if add_missing_files(batch, fixture, played, parcels):
                        unplayed.append(fixture)
                    else:
                        finished.append((fixture, played))
                yield finished
                future.release()


def _connect(address: str) -> Any:
    """Return a Dask client that is connected to the scheduler."""
    try:
        import distributed
    except ImportError as error:
        raise TurnkitError(
            "--cluster needs Dask distributed. Install it: pip install distributed."
        ) from error
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TurnkitError(
            f"No Dask scheduler answers at {address}. "
            "Start one with 'dask scheduler', and give its address."
        ) from error


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError as error:
        raise TurnkitError(f"There are no workers. Start some: dask worker {address}") from error


def _batch_size(fixtures: int, threads: int) -> int:
    wanted_batches = max(1, BATCHES_PER_THREAD * threads)
    return max(1, min(fixtures // wanted_batches, MAX_BATCH_SIZE))


def _batches(
    fixtures: list[Fixture],
    size: int,
    conditions: Conditions,
    parcels: dict[Entrant, Parcel],
    plugins: Plugins,
) -> Iterator[Batch]:
    """Split the fixtures into batches, each with only the parcels that it needs."""
    versions = installed_versions(plugins)
    for begin in range(0, len(fixtures), size):
        own_fixtures = fixtures[begin : begin + size]
        own_parcels = {conditions.game: parcels[conditions.game]}
        for fixture in own_fixtures:
            own_parcels[fixture.first] = parcels[fixture.first]
            own_parcels[fixture.second] = parcels[fixture.second]
        yield Batch(conditions, own_fixtures, own_parcels, plugins, versions)


def add_missing_files(
    batch: Batch, fixture: Fixture, played: Played, parcels: dict[Entrant, Parcel]
) -> bool:
    """Add to `parcels` the files that a match lacked on its worker, and that this machine has.

    Return whether there were any. If so, the result of the match is not valid.
    """
    if played.inputs is None:
        return False
    readers = [
        (batch.conditions.game, GAME, played.inputs.first),
        (fixture.first, PLAYER, played.inputs.first),
        (fixture.second, PLAYER, played.inputs.second),
    ]
    has_lacked_files = False
    for entrant, owner, inputs in readers:
        sent = batch.parcels[entrant]
        needed = sent.completed(inputs, owner)
        if len(needed.files) > len(sent.files):
            has_lacked_files = True
            # Another match may have added other files since this batch was sent.
            parcels[entrant] = attrs.evolve(needed, files=parcels[entrant].files | needed.files)
    return has_lacked_files


def _as_completed(client: Any, futures: list[Any], plugins: Plugins) -> Iterator[Any]:
    """Yield each future when it is done.

    Dask's own `as_completed` would wait for ever on a cluster that has no workers left.
    """
    done: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    for _ in futures:
        yield _next_done(done, client, plugins)


def _next_done(done: queue.SimpleQueue[Any], client: Any, plugins: Plugins) -> Any:
    """Return the next future that is done, and check each second that the cluster is alive."""
    seconds_without_workers = 0
    while True:
        with contextlib.suppress(queue.Empty):
            return done.get(timeout=1)
        if _has_workers(client):
            seconds_without_workers = 0
            continue
        seconds_without_workers += 1
        if seconds_without_workers == 1:
            plugins.warn(f"No worker is left. Waiting {WORKER_SECONDS} seconds for one to join.")
        if seconds_without_workers > WORKER_SECONDS:
            raise TurnkitError(f"The cluster has no workers left. Start some. {_HOW_TO_RESUME}")


def _has_workers(client: Any) -> bool:
    """Return whether the cluster has any worker. Raise an error if its scheduler is gone."""
    if client.status != "running":
        raise TurnkitError(_SCHEDULER_LOST)
    try:
        return bool(client.nthreads())
    except OSError as error:
        raise TurnkitError(_SCHEDULER_LOST) from error


def _result_of(future: Any) -> list[Played]:
    """Return the results of a batch, or raise an error that says why there are none."""
    try:
        results: list[Played] = future.result()
    except TurnkitError:
        raise
    except Exception as error:
        if future.status != "error":  # It was cancelled, or its result can't be fetched.
            raise TurnkitError(_SCHEDULER_LOST) from error
        raise TurnkitError(
            f"The cluster failed: {error!r}. Workers need the same Turnkit and plugins."
        ) from error
    return results


@contextlib.contextmanager
def _without_logged_tracebacks() -> Iterator[None]:
    """Hide the tracebacks that Dask logs when it loses its scheduler. Our error says enough."""

    def has_no_traceback(record: logging.LogRecord) -> bool:
        return not record.exc_info

    loggers = [logging.getLogger(name) for name in ("distributed.client", "distributed.batched")]
    for logger in loggers:
        logger.addFilter(has_no_traceback)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(has_no_traceback)
