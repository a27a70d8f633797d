"""The loop of learning: play some games, learn from them, and play again with what was learned.

It goes in rounds. While some threads play one round's games, another learns from those of the round
before. All of that is fixed before the round begins, so a run with a seed repeats.
"""

import functools
import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from turnkit import stream
from turnkit_learning import scores
from turnkit_learning.evaluation import Weights
from turnkit_learning.model import Model, Point
from turnkit_learning.replay import Replay
from turnkit_learning.self_play import Played
from turnkit_learning.workers import Workers

JOBS_A_THREAD = 3
PLIES_A_JOB = 1_200
PLAIN_PLIES_A_JOB = 1
"""Plain Python is so slow that a job is then one game."""

BATCH = 256
USES = 3
"""The network learns from each example so many times, divided by the number of threads.

Only one thread learns, and it must keep up with those that play.
"""
LEARNING_RATE = 0.008
LAST_RATE = 0.03
"""In the second half of a run, the rate falls steadily to this share of what it was."""

FIRST_POINT = 250
"""The strength is measured after so many games, and again whenever their number has doubled."""
FEWEST_TEST_GAMES, MOST_TEST_GAMES = 8, 200
LAST_TEST_SECONDS = 5.0


class Limit(NamedTuple):
    """When a run ends. It has at least one of the two."""

    games: int | None
    seconds: float | None


class Training:
    """One run, which changes the model."""

    def __init__(self, model: Model, workers: Workers, limit: Limit, seed: int) -> None:
        self.model = model
        self.workers = workers
        self.limit = limit
        self.games = 0
        self.plies = 0
        """What this run has played, without the games that measure the strength."""
        self._began = time.monotonic()
        self._seconds_before = model.seconds
        self._rng = np.random.default_rng(stream(seed, "batches", model.games).getrandbits(64))
        self._replay = Replay(len(model.reader.slots()) + 1 + workers.game.seats)
        self._unlearned: list[Played] = []
        self._steps_owed = 0.0
        self._measured = model.weights()
        """The network at the curve's last point."""

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def share_done(self) -> float:
        games, seconds = self.limit
        return max(self.games / (games or math.inf), self.seconds / (seconds or math.inf))

    def run(self, after_round: Callable[[], object]) -> None:
        """Learn until the limit. Whenever `after_round` is called, the model is fit to be saved."""
        model, workers = self.model, self.workers
        workers.deadline = self._began + (self.limit.seconds or math.inf)
        while self.share_done < 1:
            self._play_round()
            if model.games >= max(FIRST_POINT, 2 * model.curve[-1].games):
                self._measure()
            model.seconds = self._seconds_before + self.seconds
            after_round()
        self._learn(self._rate())
        workers.deadline += LAST_TEST_SECONDS
        self._measure()
        model.seconds = self._seconds_before + self.seconds

    def _play_round(self) -> None:
        weights = self.model.weights()
        jobs: list[Callable[[], object]] = [functools.partial(self._learn, self._rate())]
        for number, games in enumerate(self._games_of_each_job()):
            purpose = ("learn", self.model.games, self.plies, number)
            jobs.append(
                functools.partial(self.workers.play, weights, weights, games, True, *purpose)
            )
        self._unlearned = self.workers.run(jobs)[1:]
        for played in self._unlearned:
            self.games += len(played.results)
            self.model.games += len(played.results)
            self.plies += played.plies

    def _games_of_each_job(self) -> list[int]:
        """Return the games for one round. Early rounds are short, as the network changes fast."""
        is_compiled = self.workers.is_compiled
        plies = PLIES_A_JOB if is_compiled else PLAIN_PLIES_A_JOB
        each = max(1, min(plies * self.games // max(1, self.plies), self.games // 20))
        jobs = JOBS_A_THREAD * self.workers.threads if is_compiled else 1
        total = each * jobs
        if self.limit.games:
            total = min(total, self.limit.games - self.games)
        return _shared_out(total, jobs)

    def _rate(self) -> float:
        return LEARNING_RATE * max(LAST_RATE, min(1.0, 2 * (1 - self.share_done)))

    def _learn(self, rate: float) -> None:
        """Learn from the last round's examples, mixed with earlier ones."""
        uses = USES / max(2, self.workers.threads)
        for played in self._unlearned:
            self._steps_owed += uses * self._replay.add(played.examples) / BATCH
        while self._steps_owed >= 1:
            self._steps_owed -= 1
            self.model.network.learn(self._replay.draw(BATCH, self._rng), rate)
            if int(self._steps_owed) % 100 == 0:
                self.model.network.tidy()

    def _measure(self) -> None:
        """Add a point to the curve, by games against the network of the point before."""
        model, weights = self.model, self.model.weights()
        last = model.curve[-1]
        if model.games > last.games:
            games = min(MOST_TEST_GAMES, max(FEWEST_TEST_GAMES, model.games // 8))
            if points := self._points(weights, self._measured, games):
                model.curve.append(Point(model.games, last.elo + scores.elo_lead(points)))
                self._measured = weights

    def _points(self, newer: Weights, older: Weights, games: int) -> list[float]:
        """Return the newer network's points in each game. With one seat, each plays by itself."""
        workers, seats = self.workers, self.workers.game.seats

        def results(newer: Weights, older: Weights) -> list[Played]:
            rounds = _shared_out(math.ceil(games / seats), JOBS_A_THREAD * workers.threads)
            purpose = ("measure", self.model.games)
            return workers.run(
                [
                    functools.partial(workers.play, newer, older, seats * count, False, *purpose, n)
                    for n, count in enumerate(rounds)
                ]
            )

        if seats > 1:
            return [
                scores.points_of_seat(number % seats, values)
                for played in results(newer, older)
                for number, values in enumerate(played.results)
            ]
        return [
            scores.points(mine[0], theirs)
            for one, other in zip(results(newer, newer), results(older, older), strict=True)
            for mine, theirs in zip(one.results, other.results, strict=False)
        ]


def _shared_out(total: int, parts: int) -> list[int]:
    """Return up to so many numbers above 0, as equal as can be, that add up to the total."""
    return [len(range(part, total, parts)) for part in range(min(parts, total))]
