"""Runs the search: compiled if that repays, and on several threads if asked. Picks the move."""

import concurrent.futures
import random
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from turnkit import CHANCE, Answer, Budget, Game, LimitReached, Seat, Unsupported
from turnkit.toolkit import random_play
from turnkit_mcts.search import EVERY_MOVE, MAX_ROLLOUT, Report, Settings, Tally, search

TRIAL_SIMULATIONS = 12
SEED_BITS = 62


class Candidate(NamedTuple):
    """A move that a search has tried."""

    move: Any
    value: float
    """The mover's mean payoff after it."""
    visits: int


class Searcher:
    """The searches of one seat."""

    def __init__(self, seat: Seat, settings: Settings, work: int | None, threads: int = 1) -> None:
        """`work` is about how many positions a search will visit, if that is known."""
        self.game = seat.game
        self.settings = settings
        self.threads = threads
        self._compiled: Callable[..., Report] | None = None
        if seat.is_worth_compiling(work) and (state := _first_choice(seat.game)) is not None:
            trial = (random.Random(0), Budget(TRIAL_SIMULATIONS))
            self._compiled = seat.compile(search, seat.game, state, settings, *trial)

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def best(self, state: Any, seed: int, budget: Budget, only_move: int = EVERY_MOVE) -> Answer:
        """Return the best move that the budget can find.

        Raises `Unsupported` if compiled code has to stop. Later searches are then plain.
        """
        settings = self.settings._replace(only_move=only_move)
        rng = random.Random(seed)
        if self._compiled is None:
            reports = [search(self.game, state, settings, rng, budget)]
        else:
            compiled = self._compiled

            def grow(rng: random.Random, budget: Budget) -> Report:
                return compiled(self.game, state, settings, rng, budget)

            try:
                reports = _on_threads(grow, self.threads, rng, budget)
            except Unsupported:
                self._compiled = None
                raise
        moves = self.game.moves(state)
        return _answer(self.game.turn(state), moves[max(0, only_move) :], reports)


def _first_choice(game: Game[Any, Any]) -> Any:
    """Return a position in which a seat is to move, or None if a random game has none."""
    for step in random_play(game, random.Random(0), MAX_ROLLOUT):
        if game.outcome(step.state) is None and game.turn(step.state) != CHANCE:
            return step.state
    return None


def _on_threads(
    grow: Callable[[random.Random, Budget], Report],
    threads: int,
    rng: random.Random,
    budget: Budget,
) -> list[Report]:
    """Grow one tree on each thread, which is called root parallelization.

    Each tree has its own seed and its own share of the simulations. So the result doesn't depend
    on which thread is quicker.
    """
    if budget.positions is not None:
        threads = min(threads, budget.positions)
    if threads <= 1:
        return [grow(rng, budget)]
    must_stop = threading.Event()

    def listen(simulations: int) -> None:
        if must_stop.is_set():
            raise LimitReached("The search was told to stop.")

    shares = []
    for index in range(threads):
        positions = budget.positions and len(range(index, budget.positions, threads))
        shares.append(Budget(positions, budget.seconds, budget.megabytes // threads, listen))
    rngs = [random.Random(rng.getrandbits(SEED_BITS)) for _ in shares]
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        trees = [pool.submit(grow, *pair) for pair in zip(rngs, shares, strict=True)]
        try:
            while concurrent.futures.wait(trees, timeout=0.005).not_done:
                budget.spend(0)  # This is where somebody may ask for the move at once.
        except LimitReached:
            pass
        finally:
            must_stop.set()
    budget.spent += sum(share.spent for share in shares)
    return [tree.result() for tree in trees]


def _answer(seat: int, moves: Any, reports: list[Report]) -> Answer:
    """Return the answer that one or more trees give together."""
    proving = [report for report in reports if report.is_proven]
    tallies = _added_up(proving[:1] or reports)
    has_estimates = any(report.has_estimates for report in reports)
    chosen = _final_choice(seat, tallies, bool(proving), has_estimates)
    candidates = tuple(
        Candidate(moves[index], _value(tally, seat), tally.visits)
        for index, tally in enumerate(tallies)
    )
    move, value, _ = candidates[chosen]
    return Answer(value, move=move, exact=bool(proving), candidates=candidates)


def _added_up(reports: list[Report]) -> list[Tally]:
    """Return one tally for each move that any of these trees has tried."""
    tallies = []
    for index in range(max(len(report.tallies) for report in reports)):
        parts = [report.tallies[index] for report in reports if index < len(report.tallies)]
        proof = next((part.proof for part in parts if part.proof), None)
        visits = sum(part.visits for part in parts)
        tallies.append(Tally(visits, sum(part.total for part in parts), proof))
    return tallies


def _value(tally: Tally, seat: int) -> float:
    """Return a move's proven payoff, or else its mean payoff."""
    return float(tally.proof.payoffs[seat]) if tally.proof else tally.total / tally.visits


def _final_choice(seat: int, tallies: list[Tally], is_proven: bool, has_estimates: bool) -> int:
    """Return the index of the best proven move, unless the most visited open one promises more."""
    proofs = {index: tally.proof for index, tally in enumerate(tallies) if tally.proof}
    open_moves = [index for index in range(len(tallies)) if index not in proofs]
    most_visited = max(open_moves, key=lambda index: tallies[index].visits, default=0)
    if not proofs:
        return most_visited
    best_proven = max(proofs, key=lambda index: proofs[index].score(seat))
    if is_proven or not open_moves:
        return best_proven
    rivals = list(proofs[best_proven].payoffs)
    payoff = rivals.pop(seat)
    if has_estimates and rivals and payoff > max(rivals):
        return best_proven  # Another move may look better only because `evaluate` says so.
    return best_proven if payoff >= _value(tallies[most_visited], seat) else most_visited
