"""Tests a learned player on fresh matches: against `mcts` at equal time, and against the solver."""

import concurrent.futures
import contextlib
import itertools
import math
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import turnkit
from turnkit import CHANCE, Budget, Game, LimitReached, Plugins, Record, Unsupported, stream
from turnkit.toolkit import same_value, value_for
from turnkit_learning import sampling, scores
from turnkit_learning.player import Learned

OPPONENT = "mcts"
SECONDS_A_MOVE = 0.02
OPENING_MOVES = 2
MAX_PLIES = 1_000
"""A match that is longer counts as a draw."""

SOLVER_POSITIONS = 3_000_000
POSITIONS_A_QUESTION = 60_000
MOST_DECISIONS = 300


class Perfection(NamedTuple):
    """The decisions that the solver could judge, and at which a mistake was possible."""

    decisions: int
    perfect: int


class Exam(NamedTuple):
    points: list[float]
    """The learned player's points in each match, from 0 to 1."""
    perfection: Perfection

    @property
    def score(self) -> float:
        return sum(self.points) / len(self.points)

    @property
    def interval(self) -> tuple[float, float]:
        return scores.interval(self.points)


class _Sitting(NamedTuple):
    """One match, and the seat that the learned player had in it."""

    record: Record
    seat: int
    points: float


def examine(
    game: Game[Any, Any],
    model_file: str,
    plugins: Plugins,
    *,
    matches: int,
    threads: int,
    seed: int,
    seconds: float = math.inf,
    progress: Callable[[int], object] | None = None,
) -> Exam:
    """Play about so many matches. No new opening is begun after `seconds`."""
    examiner = _Examiner(game, model_file, plugins, seed)
    examiner.warm_up()
    deadline = time.monotonic() + seconds

    def from_opening(number: int) -> list[_Sitting]:
        is_late = number >= threads and time.monotonic() > deadline
        return [] if is_late else examiner.from_opening(number)

    sittings: list[_Sitting] = []
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        try:
            for more in pool.map(from_opening, range(math.ceil(matches / game.seats))):
                sittings += more
                if progress:
                    progress(len(more))
        finally:
            examiner.must_stop.set()
    return Exam([each.points for each in sittings], _perfection(game, plugins, sittings))


class _Examiner:
    def __init__(self, game: Game[Any, Any], model_file: str, plugins: Plugins, seed: int) -> None:
        self.game, self.plugins, self.seed = game, plugins, seed
        self.learned = Learned(model_file, seconds=SECONDS_A_MOVE)
        self.opponent = plugins.player(OPPONENT, seconds=SECONDS_A_MOVE)
        self.must_stop = threading.Event()

    def warm_up(self) -> None:
        """Have both players compiled, so that no match has to share its time with the compiler."""
        for player in (self.learned, self.opponent):
            players = [player] * self.game.seats
            turnkit.play(self.game, players, max_moves=1, seed=0, plugins=self.plugins)

    def from_opening(self, number: int) -> list[_Sitting]:
        """Play from one random opening, with the learned player in each seat in turn."""
        seats = self.game.seats
        sittings = []
        for seat in range(seats):
            players = [self.learned if each == seat else self.opponent for each in range(seats)]
            record = self._play(players, number)
            payoffs = record.payoffs or (0.0,) * seats
            if seats == 1:  # The opponent then plays by itself, with the same luck.
                points = scores.points(
                    payoffs[0], self._play([self.opponent], number).payoffs or [0]
                )
            else:
                points = scores.points_of_seat(seat, payoffs)
            sittings.append(_Sitting(record, seat, points))
        return sittings

    def _play(self, players: list[Any], number: int) -> Record:
        with turnkit.Match(
            self.game,
            players,
            seed=stream(self.seed, "match", number).getrandbits(31),
            moves=self._opening(number),
            max_moves=MAX_PLIES,
            plugins=self.plugins,
        ) as match:
            while not match.is_over and not self.must_stop.is_set():
                match.step()
            return match.record

    def _opening(self, number: int) -> list[str]:
        """Return random moves, until the seats have made a few. They never end the game."""
        game, rng = self.game, stream(self.seed, "opening", number)
        state, choices = game.start(), 0
        names: list[str] = []
        while choices < OPENING_MOVES and len(names) < MAX_PLIES // 2:
            if game.turn(state) != CHANCE:
                choices += 1
            name, state, _ = sampling.random_step(game, state, rng)
            if game.outcome(state) is not None:
                break
            names.append(name)
        return names


def _perfection(game: Game[Any, Any], plugins: Plugins, sittings: list[_Sitting]) -> Perfection:
    """Judge the learned player's moves, from each match's end back as far as the solver gets."""
    verdicts: dict[Any, bool] = {}
    budget = Budget(SOLVER_POSITIONS)
    with contextlib.suppress(Unsupported):
        solver = turnkit.solver(game, plugins)
        for record, seat, _ in sittings:
            with contextlib.suppress(LimitReached):
                for state, name in reversed(_decisions(game, record, seat)):
                    if len(verdicts) < MOST_DECISIONS and state not in verdicts:
                        best = _best_moves(game, solver, state, budget.part(POSITIONS_A_QUESTION))
                        if len(best) < len(game.moves(state)):
                            verdicts[state] = name in best
    return Perfection(len(verdicts), sum(verdicts.values()))


def _decisions(game: Game[Any, Any], record: Record, seat: int) -> list[tuple[Any, str]]:
    """Return each position after the opening at which a seat moved, with its move's name."""
    state, choices = game.start(), []
    for name in record.moves:
        if game.turn(state) != CHANCE:
            choices.append((state, name))
        state = game.apply(state, sampling.moves_by_name(game, state)[name])
    later = itertools.islice(choices, OPENING_MOVES, None)
    return [(state, name) for state, name in later if game.turn(state) == seat]


def _best_moves(
    game: Game[Any, Any], solver: turnkit.Solver, state: Any, budget: Budget
) -> list[str]:
    seat, values = game.turn(state), {}
    for name, move in sampling.moves_by_name(game, state).items():
        child = game.apply(state, move)
        if (payoffs := game.outcome(child)) is not None:
            values[name] = float(payoffs[seat])
        else:
            value = solver.solve(child, budget, plies=False).value
            values[name] = value_for(seat, value, game, child)
    return [name for name in values if same_value(game, values[name], max(values.values()))]
