"""Chooses the method: the linear program where that fits, and else CFR."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from turnkit import (
    Budget,
    Equilibrium,
    Exploitation,
    HiddenGame,
    LimitReached,
    Seen,
    Unsupported,
)
from turnkit.toolkit import RulesWatch, legal_play
from turnkit_equilibrium import cfr
from turnkit_equilibrium.exploiting import cross_exploit, exploit
from turnkit_equilibrium.sequence_form import Profile, SequenceForm
from turnkit_equilibrium.strategy import Strategy
from turnkit_equilibrium.walk import Walk

LP_SEQUENCES, LP_ENDS = 50_000, 500_000
"""The LP is used up to these sizes."""
USUAL_TARGET = 1e-4
"""Beyond them, CFR stops at this share of the distance between the least and greatest payoff."""
MAX_ITERATIONS = 200_000


class Solver:
    def __init__(self, game: HiddenGame[Any, Any]) -> None:
        if game.seats != 2:
            raise Unsupported(
                f"An equilibrium is found only for two seats, and this game has {game.seats}. "
                "It can still be played, by mcts for one."
            )
        self.game = game
        self._walked: tuple[Walk, SequenceForm] | None = None

    def _walk(self, budget: Budget) -> tuple[Walk, SequenceForm]:
        if self._walked is None:
            game: Any = self.game
            start = game.start()
            with legal_play(game, start), RulesWatch(game).searching(start, budget):
                walk = Walk(self.game, budget)
            self._walked = walk, SequenceForm(walk)
        return self._walked

    def information_sets(self, budget: Budget) -> tuple[int, ...]:
        return tuple(len(side.sets) for side in self._walk(budget)[0].sides)

    def solve(self, budget: Budget, exploitability: float | None = None) -> Equilibrium:
        walk, form = self._walk(budget)
        sequences = sum(seat.size for seat in form.seats)
        fits = sequences <= LP_SEQUENCES and len(form.payoffs) <= LP_ENDS
        is_small = sequences <= LP_SEQUENCES // 10
        plans, count, stopped = None, 0, ""
        if fits and not exploitability and (is_small or budget.seconds is None):
            from turnkit_equilibrium import lp  # scipy is slow to import, and CFR doesn't need it.

            plans, method = _aside(lp.solve, form), lp.TITLE
        if plans is None:
            target = USUAL_TARGET * form.spread if exploitability is None else exploitability
            (plans, count, stopped), method = _iterate(form, target, budget), cfr.TITLE
        behaviours = form.behaviours(plans)
        plans, sets = form.plans(behaviours), self.information_sets(budget)
        figures = form.value(plans), form.exploitability(plans), sets
        strategy = Strategy(walk, form, behaviours)
        return Equilibrium(*figures, method, walk.histories, count, strategy, stopped)

    def exploit(
        self, policy: Callable[[Seen], Mapping[str, float]], budget: Budget
    ) -> Exploitation:
        return exploit(*self._walk(budget), policy)

    def cross_exploit(
        self,
        chosen_on: Callable[[Seen], Mapping[str, float]],
        scored_on: Callable[[Seen], Mapping[str, float]],
        budget: Budget,
    ) -> float:
        return cross_exploit(*self._walk(budget), chosen_on, scored_on)


def _aside(work: Callable[[SequenceForm], Profile | None], form: SequenceForm) -> Profile | None:
    """The result of `work`, done in a new thread.

    Ctrl-C can't reach a thread that is inside the LP solver. That solver also fixes its number of
    threads at a thread's first call, so our calls and the caller's own would refuse each other.
    """
    result: Future[Profile | None] = Future()

    def run() -> None:
        try:
            result.set_result(work(form))
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    return result.result()


def _iterate(form: SequenceForm, target: float, budget: Budget) -> tuple[Profile, int, str]:
    sums, count, due = form.plans([seat.uniform for seat in form.seats]), 0, 1
    stopped = "limit"
    try:
        for count, sums in enumerate(cfr.iterations(form), 1):
            if count >= due:  # Measuring costs as much as an iteration.
                due = max(count + 4, int(count * 1.1))
                if form.exploitability([total / total[0] for total in sums]) <= target:
                    stopped = ""
                    break
            if count >= MAX_ITERATIONS:
                break
            budget.spend(0)
            if budget.progress:
                budget.progress(1)
    except LimitReached:
        pass
    except KeyboardInterrupt:
        stopped = "interrupted"
    return [total / total[0] for total in sums], count, stopped
