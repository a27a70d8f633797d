"""Marks a player of a hidden game by its exploitability, playing both seats.

The mark runs from 0 for as exploitable as uniformly random play to 100 for an equilibrium.
"""

import collections
import functools
import math
from typing import Any

from turnkit import Budget, Leak, Process, Seen
from turnkit.toolkit import in_words
from turnkit_classroom.marking.paper import Paper
from turnkit_classroom.marking.sitting import Reply, Sitting
from turnkit_classroom.results import Mistake, percentage

FEWEST_ASKS, STEADY = 20, 60
"""A player that draws its moves is asked many times, unless so many answers in a row agree."""
TRIALS, TRIED = 6, 10
"""Anyone is asked the first few decisions so often, since a generator of its own can't be seen."""
TOLERANCE = 1e-3
"""Of random play's exploitability. Below this, a player counts as an equilibrium."""


def mark(sitting: Sitting) -> None:
    paper, result = sitting.paper, sitting.result
    solver, baseline, count = paper.once("hidden", lambda: _prepare(paper))
    result.positions = count
    sitting.load(as_player=True)
    policy = Questioner(sitting, max(FEWEST_ASKS, 4 * paper.settings.sample // max(count, 1)))
    found = solver.exploit(policy, Budget())
    result.positions = sitting.judged
    if paper.settings.legal_only:
        return sitting.conclude()
    if sitting.right < sitting.judged:  # With moves missing, it has no exploitability to report.
        share = 1 - found.exploitability / baseline
        return sitting.conclude(percentage(share * sitting.right, sitting.judged))
    result.exploitability = found.exploitability
    result.remark = f"Exploitability {round(found.exploitability, 12):.4g}"
    noise = 0.0
    if policy.has_sampled:
        result.remark += f", from up to {policy.asks:,} answers a decision, which overstates it"
        noise = 2 / math.sqrt(policy.asks)
    is_exploitable = found.exploitability > (TOLERANCE + noise) * baseline
    for leak in found.leaks if is_exploitable else ():
        reply = Reply(", ".join(f"{name} {p:.0%}" for name, p in leak.odds.items() if p))
        blank = functools.partial(_blank, paper.game, leak.seen, leak)
        cost = f"forgoes {leak.loss:.3g} a match against the opponent who exploits it most"
        sitting.note(blank, reply, "exploitable", cost=cost)
    if is_exploitable:
        leaks = max(1, min(len(found.leaks), result.passed))
        result.mistake_count += leaks
        result.passed = max(0, result.passed - leaks)
    share = 1 - found.exploitability / baseline
    share = 1 if share > 1 - TOLERANCE else share
    return sitting.conclude(percentage(share, 1))


def _prepare(paper: Paper) -> tuple[Any, float, int]:
    """Where random play is itself an equilibrium, the baseline is always taking the first move."""
    game: Any = paper.game
    solver = paper.judge.plugins.equilibrium_solver(game)
    count = sum(solver.information_sets(Budget(progress=paper.judge.budget.progress)))
    naive = [lambda seen: dict.fromkeys(seen.names, 1.0), lambda seen: {seen.names[0]: 1.0}]
    figures = (solver.exploit(policy, Budget()).exploitability for policy in naive)
    return solver, next((figure for figure in figures if figure > 1e-9), 1.0), count


def _blank(game: Any, seen: Seen, leak: Leak | None = None) -> Mistake:
    place, drawing = (
        f"p{seen.seat + 1}, {in_words(seen.view)}",
        game.render_view(seen.view, seen.seat),
    )
    best = (leak.better,) if leak else ()
    return Mistake(seen.view, (), None, best, "", place=place[:120], drawing=str(drawing))


class Questioner:
    """Finds each move's probability. Where the player fails, it is taken to move at random."""

    def __init__(self, sitting: Sitting, asks: int) -> None:
        self.sitting, self.asks = sitting, asks
        self.has_sampled = self.has_given_up = self.varies = False

    def __call__(self, seen: Seen) -> dict[str, float]:
        sitting = self.sitting
        if self.has_given_up:
            sitting.judged += 1
            return dict.fromkeys(seen.names, 1.0)
        replies = self.ask_enough(seen)
        last = replies[-1]
        sitting.tally(last, is_legal=not last.fault, is_right=not last.fault, is_decisive=False)
        if last.fault:
            sitting.note(functools.partial(_blank, sitting.paper.game, seen), last, "")
            self.has_given_up = sitting.gives_up(None)
            return dict.fromkeys(seen.names, 1.0)
        totals = collections.defaultdict[str, float](float)
        for reply in replies:
            for name, odds in reply.value.items():
                totals[name] += odds / len(replies)
        return totals

    def ask_enough(self, seen: Seen) -> list[Reply]:
        def ask() -> Reply:
            seed = self.sitting.paper.settings.seed
            return self.sitting.ask(lambda process: process.odds(seen, seed), as_player=True)

        replies, is_steady = [ask()], True
        has_drawn = not replies[0].fault and self.sitting.ask(Process.has_drawn).value
        while not (replies[-1].fault or replies[-1].is_late):
            usual = TRIALS if self.sitting.judged < TRIED else 1
            most = self.asks if has_drawn or self.varies else usual
            if len(replies) >= (min(most, STEADY) if is_steady else most):
                break
            replies.append(ask())
            is_steady &= replies[-1].value == replies[0].value
            self.varies |= not (has_drawn or is_steady)
        self.has_sampled |= not is_steady
        return replies
