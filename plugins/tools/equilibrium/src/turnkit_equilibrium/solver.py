"""The solver. It uses the linear program where the game is small enough, and else CFR."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from turnkit import Budget, HiddenGame, HiddenSolver, LimitReached, SolveRequest, Unsupported
from turnkit.toolkit import OutputFile, RulesWatch, legal_play
from turnkit_equilibrium import cfr, command
from turnkit_equilibrium.exploiting import cross_exploit, exploit
from turnkit_equilibrium.results import Equilibrium, Exploitation, Policy
from turnkit_equilibrium.sequence_form import Profile, SequenceForm
from turnkit_equilibrium.strategy import Strategy
from turnkit_equilibrium.strategy_files import StrategyFile
from turnkit_equilibrium.walk import Walk

LP_SEQUENCES, LP_ENDS = 50_000, 500_000
"""The linear program is used up to these sizes."""
USUAL_TARGET = 1e-4
"""Beyond them, CFR stops at this share of the distance between the least and greatest payoff."""
BEST_RESPONSE = "best response"
MAX_ITERATIONS = 200_000


class _Outcome(NamedTuple):
    """What one of the two methods found."""

    plans: Profile
    method: str
    iterations: int = 0
    stopped: str = ""


class EquilibriumSolver(HiddenSolver):
    """Finds an equilibrium of one game, and measures how far a player is from one.

    Each method raises `LimitReached` if the game is too large to walk through.
    """

    def __init__(self, game: HiddenGame[Any, Any]) -> None:
        if game.seats > 2:
            raise Unsupported(
                f"Only games of one or two seats are solved, and this one has {game.seats}. "
                "A player such as mcts can still play it."
            )
        self.game = game
        self._walked: tuple[Walk, SequenceForm] | None = None

    def information_sets(self, budget: Budget) -> tuple[int, ...]:
        """Return how many information sets each seat has."""
        walk, _ = self._walk(budget)
        return tuple(len(side.sets) for side in walk.sides[: self.game.seats])

    def solve(self, budget: Budget, exploitability: float | None = None) -> Equilibrium:
        """Return an equilibrium. It is exact if the game is small and no target is given.

        If a limit or Ctrl-C stops the iterations, the strategy so far is returned.
        """
        walk, form = self._walk(budget)
        outcome = None
        if self.game.seats == 1:
            outcome = _respond_to_chance(form)
        elif not exploitability and _suits_linear_program(form, budget):
            outcome = _solve_exactly(form)
        if outcome is None:
            target = USUAL_TARGET * form.spread if exploitability is None else exploitability
            outcome = _iterate(form, target, budget)
        behaviours = form.behaviours(outcome.plans)
        plans = form.plans(behaviours)
        return Equilibrium(
            value=form.value(plans),
            exploitability=form.exploitability(plans),
            information_sets=self.information_sets(budget),
            method=outcome.method,
            histories=walk.histories,
            iterations=outcome.iterations,
            strategy=Strategy(walk, form, behaviours),
            stopped=outcome.stopped,
        )

    def exploit(self, policy: Policy, budget: Budget) -> Exploitation:
        """Return how much a best response gains against a policy, and where.

        The policy plays both seats. It is asked once wherever its own play can lead.
        """
        walk, form = self._walk(budget)
        return exploit(walk, form, policy)

    def cross_exploit(self, chosen_on: Policy, scored_on: Policy, budget: Budget) -> float:
        """Return what the best response to one policy gains against another.

        For two samples of one player's moves, this doesn't profit from the luck of either.
        """
        walk, form = self._walk(budget)
        return cross_exploit(walk, form, chosen_on, scored_on)

    def run_command(self, request: SolveRequest) -> Equilibrium:
        """Do the work of `engine solve`: show progress, show the result, and save the strategy."""
        terminal, budget = request.terminal, request.budget
        file = None
        if request.strategy:
            terminal.writable(request.strategy, ".json")
            file = StrategyFile(OutputFile(request.strategy, self.game, request.plugins))
        with terminal.progress("histories walked") as budget.progress:
            self._walk(budget)
        with terminal.progress("steps toward an equilibrium") as budget.progress:
            found = self.solve(budget, request.exploitability)
        if found.stopped:
            cause = "A limit was reached" if found.stopped == "limit" else "It was interrupted"
            terminal.warn(f"{cause}. This is the strategy so far.")
        command.report(found, request)
        if file:
            file.write(found)
            terminal.say(f"Wrote {request.strategy}")
        return found

    def _walk(self, budget: Budget) -> tuple[Walk, SequenceForm]:
        """Walk through the game, the first time that this is called."""
        if self._walked is None:
            start = self.game.start()
            with legal_play(self.game, start), RulesWatch(self.game).searching(start, budget):
                walk = Walk(self.game, budget)
            self._walked = walk, SequenceForm(walk)
        return self._walked


def _suits_linear_program(form: SequenceForm, budget: Budget) -> bool:
    """Return whether to try the linear program. A time limit can't stop it, so it must be small."""
    most_sequences = LP_SEQUENCES if budget.seconds is None else LP_SEQUENCES // 10
    sequences = sum(seat.size for seat in form.seats)
    return sequences <= most_sequences and len(form.payoffs) <= LP_ENDS


def _respond_to_chance(form: SequenceForm) -> _Outcome:
    """Return the best strategy of a seat that has no opponent."""
    nobody = form.seats[1].uniform
    _, behaviour = form.seats[0].best_response(form.gains(0, nobody))
    return _Outcome(form.plans([behaviour, nobody]), BEST_RESPONSE)


def _solve_exactly(form: SequenceForm) -> _Outcome | None:
    """Return the linear program's solution, or None if its solver fails."""
    from turnkit_equilibrium import lp  # scipy is slow to import, and CFR doesn't need it.

    plans = _in_new_thread(lambda: lp.solve(form))
    return None if plans is None else _Outcome(plans, lp.TITLE)


def _in_new_thread(work: Callable[[], Profile | None]) -> Profile | None:
    """Return the result of `work`, which is done in a new thread.

    Ctrl-C can't reach a thread that is inside the LP solver. That solver also fixes its number of
    threads at a thread's first call, so our calls and the caller's own would refuse each other.
    """
    result: Future[Profile | None] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    return result.result()


def _iterate(form: SequenceForm, target: float, budget: Budget) -> _Outcome:
    """Run CFR until the exploitability is at most `target`, or until something stops it."""
    sums = form.plans([seat.uniform for seat in form.seats])
    count, next_measurement, stopped = 0, 1, "limit"
    try:
        for count, sums in enumerate(cfr.iterations(form), 1):
            if count >= next_measurement:  # Measuring costs as much as an iteration.
                next_measurement = max(count + 4, int(count * 1.1))
                if form.exploitability(_average(sums)) <= target:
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
    return _Outcome(_average(sums), cfr.TITLE, count, stopped)


def _average(sums: Profile) -> Profile:
    """Return the average plans. Every plan gives sequence 0 the weight 1, so that is the total."""
    return [total / total[0] for total in sums]
