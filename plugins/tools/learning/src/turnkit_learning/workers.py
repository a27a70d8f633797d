"""Runs `self_play` on several threads: compiled if it can be, and else in plain Python."""

import concurrent.futures
import contextlib
import math
import random
import threading
import time
from collections.abc import Callable
from typing import Any

from turnkit import Budget, Game, LimitReached, Plugins, Unsupported, stream
from turnkit.toolkit import compile_search, legal_play
from turnkit_learning import self_play
from turnkit_learning.evaluation import Weights
from turnkit_learning.model import Model
from turnkit_learning.network import for_compiling
from turnkit_learning.self_play import Played

TRIAL_POSITIONS = 300
_POLL_SECONDS = 0.1


class Workers(contextlib.AbstractContextManager["Workers"]):
    """Some threads. Leaving the `with` block stops their games, as after Ctrl-C."""

    def __init__(
        self, game: Game[Any, Any], model: Model, plugins: Plugins, threads: int, seed: int
    ) -> None:
        self.game = game
        self.threads = threads
        self.deadline = math.inf
        """At this time of `time.monotonic`, games that are under way are given up."""
        self._encode = model.encode
        self._seed = seed
        self._must_stop = threading.Event()
        self._pool = concurrent.futures.ThreadPoolExecutor(threads)

        weights = for_compiling(model.weights())
        trial = (weights, weights, 1, True, random.Random(0), Budget(TRIAL_POSITIONS))
        with legal_play(game, game.start()):
            self._compiled = compile_search(
                plugins, self_play.play, game, game.start(), self._encode, *trial
            )

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def __exit__(self, *exception: object) -> None:
        self._must_stop.set()
        self._pool.shutdown(cancel_futures=True)

    def run(self, jobs: list[Callable[[], Any]]) -> list[Any]:
        """Do some jobs side by side, and return their results in order."""
        futures = [self._pool.submit(job) for job in jobs]
        while concurrent.futures.wait(futures, _POLL_SECONDS).not_done:
            pass  # Waiting in short steps lets Ctrl-C through on Windows.
        return [future.result() for future in futures]

    def play(
        self, newer: Weights, older: Weights, games: int, is_learning: bool, *purpose: object
    ) -> Played:
        """Play some games. They depend on the `purpose`, and not on which thread plays them."""
        game = self.game
        given = (game, game.start(), self._encode, newer, older, games, is_learning)
        if compiled := self._compiled:
            try:
                return compiled(*given, stream(self._seed, *purpose), Budget(progress=self._listen))
            except Unsupported:  # The user has been told why.
                self._compiled = None
        with legal_play(game, game.start()):
            return self_play.play(
                *given, stream(self._seed, *purpose), Budget(progress=self._listen)
            )

    def _listen(self, positions: int) -> None:
        if self._must_stop.is_set() or time.monotonic() > self.deadline:
            raise LimitReached("The games were told to stop.")
