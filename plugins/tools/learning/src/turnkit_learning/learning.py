"""`learn`: the library's form of `engine learn`."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import threadpoolctl

from turnkit import Plugins, TurnkitError, new_seed, stream
from turnkit.toolkit import perfect_information, write_whole
from turnkit_learning import model as models
from turnkit_learning.model import Model
from turnkit_learning.training import Limit, Training
from turnkit_learning.workers import Workers

USUAL_SECONDS = 120
SAVE_SECONDS = 2.0
MAX_THREADS = 256


class Lesson(NamedTuple):
    """What came of one run. The model also counts the games of earlier runs."""

    model: Model
    plies: int
    seconds: float
    seed: int
    is_compiled: bool


def all_cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return min(MAX_THREADS, len(os.sched_getaffinity(0)))
    return min(MAX_THREADS, os.cpu_count() or 1)


def learn(
    game: Any,
    out: str | Path,
    *,
    seconds: float | None = None,
    games: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    plugins: Plugins | None = None,
    watch: Callable[[Training], object] | None = None,
) -> Lesson:
    """Learn to play a game, and keep the model in the file `out`.

    It stops at the first of the limits, or without any after two minutes. With `resume`, it learns
    that much more. `watch` is called before the first round, and after each.
    """
    plugins = plugins or Plugins()
    rules = perfect_information(plugins.game(game), "Learning")
    seed = new_seed() if seed is None else seed
    file = _ModelFile(Path(out), resume=resume)
    if resume:
        model = models.read(out, rules)
    else:
        model = models.new_model(rules, stream(seed, "network").getrandbits(64))
    limit = Limit(games, seconds if seconds or games else USUAL_SECONDS)

    # numpy's own threads would only take the cores away from the games.
    with (
        threadpoolctl.threadpool_limits(1, "blas"),
        Workers(rules, model, plugins, threads or all_cores(), seed) as workers,
    ):
        training = Training(model, workers, limit, seed)

        def after_round() -> None:
            if time.monotonic() >= file.saved_at + SAVE_SECONDS:
                file.save(model)
            if watch:
                watch(training)

        after_round()
        training.run(after_round)
    file.save(model)
    return Lesson(model, training.plies, training.seconds, seed, workers.is_compiled)


class _ModelFile:
    """The file of one run. It is replaced only while it holds what this run found or left there."""

    def __init__(self, path: Path, *, resume: bool) -> None:
        self.path = path
        self.saved_at = -SAVE_SECONDS
        self._expected = self._contents()
        if self._expected and not resume:
            raise TurnkitError(
                f"{path} exists. If it is a model that should go on learning, add --resume. "
                "Otherwise choose another name, or remove it first."
            )

    def save(self, model: Model) -> None:
        if self._contents() not in (self._expected, b""):
            raise TurnkitError(
                f"Another program has written to {self.path}, so learning has stopped. "
                "Give each run a file of its own."
            )
        self._expected = models.to_bytes(model)
        write_whole(self.path, self._expected)
        self.saved_at = time.monotonic()

    def _contents(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read(models.MAX_MEGABYTES * 1_000_000)
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise TurnkitError(
                f"Can't read {self.path}: {error.strerror}. Choose another name."
            ) from error
