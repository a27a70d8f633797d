"""Marks a player of a hidden game by its exploitability, playing both seats.

The mark runs from 0 for as exploitable as uniformly random play to 100 for an equilibrium.
"""

import functools
import math
import statistics
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit import AnyGame, Budget, HiddenGame, Seen
from turnkit.toolkit import in_words
from turnkit_classroom.marking.best_response import Exploitation, Exploiter, Leak, exploiter_for
from turnkit_classroom.marking.decisions import (
    Decision,
    Probabilities,
    StrategySampler,
    key_of,
    mean_of,
    tree_of,
)
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.interviews import interview
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.results import Mistake, percentage
from turnkit_classroom.wording import MAX_LINE

TOLERANCE = 1e-3
"""A player with less than this share of random play's exploitability counts as an equilibrium."""
NEGLIGIBLE = 1e-9
"""An exploitability below this is only a rounding error."""
SHOWN_DECIMALS = 12
"""An exact exploitability is rounded to so many decimals, so that 1e-17 shows as 0."""
FOLDS = 20
"""Into how many parts the answers of a player that draws its moves are divided."""
LUCK = 1.5
"""So many standard errors of a score may well be luck."""
STANDARD_ERRORS = 3
"""An estimate must be so far above 0 to show that the player is exploitable."""


@attrs.frozen
class _Solved:
    """What is worked out once for a hidden game, for the whole class."""

    solver: Exploiter
    decisions: dict[Any, Decision]
    baseline: float
    """The exploitability that earns a mark of 0."""


def mark(run: GradingRun) -> None:
    """Sample the player's strategy, and mark it by what a best response to it gains."""
    question_set, result = run.question_set, run.result
    solved = question_set.once("hidden", lambda: _prepare(question_set))
    result.positions = len(solved.decisions)
    sampler = interview(run, list(solved.decisions.values()))
    found = _tally(run, solved, sampler)
    result.positions = run.judged
    if run.legal_only:
        run.conclude()
        return

    exploitability, error = found.exploitability, 0.0
    if sampler.has_varied:
        exploitability, error = _estimate(solved, sampler, found.exploitability)
    share = 1 - exploitability / solved.baseline
    if run.right < run.judged:  # With moves missing, it has no exploitability to report.
        run.conclude(percentage(share * run.right, run.judged))
        return
    result.exploitability = exploitability
    result.remark = _remark(sampler, exploitability, error)
    if exploitability > TOLERANCE * solved.baseline + STANDARD_ERRORS * error:
        _note_leaks(run, found.leaks)
    run.conclude(100.0 if share > 1 - TOLERANCE else percentage(share, 1))


def _remark(sampler: StrategySampler, exploitability: float, error: float) -> str:
    """Return the remark that gives the exploitability, and says if it is only an estimate."""
    if sampler.has_varied:
        remark = (
            f"Exploitability about {exploitability:.3f}, with a standard error of {error:.3f}, "
            f"estimated from {len(sampler.matches):,} matches"
        )
    else:
        remark = f"Exploitability {round(exploitability, SHOWN_DECIMALS):.4g}"
    if sampler.afresh:
        remark += ". It remembers earlier matches, so each match had a fresh process"
    return remark


def _prepare(question_set: QuestionSet) -> _Solved:
    """Return the game's decisions and its baseline, which is the exploitability of random play.

    Where random play is itself an equilibrium, the baseline is always taking the first move.
    """
    game = question_set.game
    assert isinstance(game, HiddenGame)
    solver = exploiter_for(game, question_set.plugins)
    solver.information_sets(Budget(progress=question_set.stop_if_cancelled))
    information_sets = []

    def at_random(seen: Seen) -> Probabilities:
        information_sets.append(seen)  # Random play reaches them all, each after its parent.
        return _uniform(seen)

    baseline = solver.exploit(at_random, Budget()).exploitability
    if baseline < NEGLIGIBLE:
        baseline = solver.exploit(lambda seen: {seen.names[0]: 1.0}, Budget()).exploitability
    if baseline <= NEGLIGIBLE:
        baseline = 1.0  # The mark divides by the baseline.
    return _Solved(solver, tree_of(information_sets), baseline)


def _uniform(seen: Seen) -> Probabilities:
    """Return the same probability for each legal move."""
    return dict.fromkeys(seen.names, 1 / len(seen.names))


def _tally(run: GradingRun, solved: _Solved, sampler: StrategySampler) -> Exploitation:
    """Count each decision that the player reaches, and return what a best response gains.

    Where the player gave no move, it is taken to move at random.
    """
    unasked = 0

    def policy(seen: Seen) -> Probabilities:
        nonlocal unasked
        decision = solved.decisions[key_of(seen)]
        reply = sampler.bad_replies.get(decision, Reply())  # An empty reply has no fault.
        if not (reply.fault or sampler.answers[decision]):
            unasked += 1
            return _uniform(seen)
        run.tally(reply, is_legal=not reply.fault, is_right=not reply.fault, is_decisive=False)
        if reply.fault:
            run.note_mistake(
                functools.partial(_mistake_template, run.question_set.game, seen), reply
            )
        return sampler.mean(decision) or _uniform(seen)

    found = solved.solver.exploit(policy, Budget())
    run.leave_unasked(unasked)
    return found


def _estimate(solved: _Solved, sampler: StrategySampler, of_sample: float) -> tuple[float, float]:
    """Return the exploitability of a player that draws its moves, with its standard error.

    `of_sample`, the exploitability of all its answers, is too high: a best response to a sample
    also exploits the sample's luck. So the response is chosen on most of the answers and scored on
    the others, with each part held out in turn. That is cross-validation. It is right for an
    equilibrium, but otherwise too low, since the response is not quite the best. The estimate is
    therefore halfway between the two, and at most twice what was scored beyond luck, so that it
    falls smoothly to 0 near an equilibrium.
    """

    def policy(
        part: Callable[[list[Probabilities]], list[Probabilities]],
    ) -> Callable[[Seen], Probabilities]:
        """Return the strategy that one part of the answers at each decision estimates."""

        def probabilities(seen: Seen) -> Probabilities:
            answers = sampler.answers[solved.decisions[key_of(seen)]]
            if not answers:
                return _uniform(seen)
            return mean_of(part(answers) or answers)

        return probabilities

    scores = []
    for fold in range(FOLDS):
        chosen_on = policy(functools.partial(_training_answers, fold))
        scored_on = policy(functools.partial(_held_out_answers, fold))
        scores.append(solved.solver.cross_exploit(chosen_on, scored_on, Budget()))
    cross_validated = statistics.fmean(scores)
    standard_error = statistics.stdev(scores) / math.sqrt(FOLDS)
    halfway = (cross_validated + of_sample) / 2
    beyond_luck = cross_validated - LUCK * standard_error
    estimate = max(min(halfway, 2 * beyond_luck), 0.0)
    return estimate, standard_error


def _held_out_answers(fold: int, answers: list[Probabilities]) -> list[Probabilities]:
    """Return the answers of a fold. With fewer answers than folds, each serves in several."""
    return answers[fold % len(answers) :: FOLDS]


def _training_answers(fold: int, answers: list[Probabilities]) -> list[Probabilities]:
    """Return the answers that are not in a fold."""
    held_out = fold % len(answers)
    return [answer for index, answer in enumerate(answers) if index % FOLDS != held_out]


def _note_leaks(run: GradingRun, leaks: Sequence[Leak]) -> None:
    """List as mistakes the decisions at which the player loses most to a best response."""
    for leak in leaks:
        played = ", ".join(f"{name} {share:.0%}" for name, share in leak.odds.items() if share)
        template = functools.partial(_mistake_template, run.question_set.game, leak.seen)
        cost = f"forgoes a payoff of {leak.loss:.3g} in each match"
        if run.question_set.game.seats > 1:
            cost += " against the opponent who exploits it most"
        run.note_mistake(template, Reply(played), "exploitable", cost=cost, best=(leak.better,))
    # An exploitable player has at least one mistake, even if no single decision is to blame.
    result = run.result
    count = max(1, min(len(leaks), result.passed))
    result.mistake_count += count
    result.passed = max(0, result.passed - count)


def _mistake_template(game: AnyGame, seen: Seen) -> Mistake:
    """Return a mistake that describes one decision as its seat sees it."""
    assert isinstance(game, HiddenGame)
    place = f"p{seen.seat + 1}, {in_words(seen.view)}"
    drawing = game.render_view(seen.view, seen.seat)
    return Mistake(position=seen.view, place=place[:MAX_LINE], drawing=str(drawing))
