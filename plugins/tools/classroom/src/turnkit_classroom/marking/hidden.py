"""Marks a player of a hidden game by its exploitability, playing both seats.

The mark runs from 0 for as exploitable as uniformly random play to 100 for an equilibrium.
"""

import functools
import math
import statistics
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit import Budget, Seen
from turnkit.toolkit import in_words
from turnkit_classroom.marking.best_response import Exploitation, Exploiter, Leak, exploiter_for
from turnkit_classroom.marking.decisions import (
    Decision,
    Interview,
    Probabilities,
    key_of,
    mean_of,
    tree_of,
)
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.interviews import interview
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.results import Mistake, percentage

TOLERANCE = 1e-3
"""Of random play's exploitability. Below this, a player counts as an equilibrium."""
FOLDS = 20
"""Into how many parts the answers of a player that draws its moves are divided."""
LUCK = 1.5
"""So many standard errors of a score may well be luck."""
STANDARD_ERRORS = 3
"""An estimate must be so far above 0 to show that the player is exploitable."""


@attrs.frozen
class Subject:
    """What is worked out once for a game."""

    solver: Exploiter
    decisions: dict[Any, Decision]
    baseline: float
    """The exploitability that earns a mark of 0."""


def mark(run: GradingRun) -> None:
    question_set, result = run.question_set, run.result
    subject = question_set.once("hidden", lambda: _prepare(question_set))
    result.positions = len(subject.decisions)
    asked = interview(run, list(subject.decisions.values()))
    found = _tally(run, subject, asked)
    result.positions = run.judged
    if question_set.settings.legal_only:
        return run.conclude()
    exploitability, error = found.exploitability, 0.0
    if asked.has_varied:
        exploitability, error = _estimate(subject, asked, found.exploitability)
    share = 1 - exploitability / subject.baseline
    if run.right < run.judged:  # With moves missing, it has no exploitability to report.
        return run.conclude(percentage(share * run.right, run.judged))
    result.exploitability = exploitability
    result.remark = f"Exploitability {round(exploitability, 12):.4g}"
    if asked.has_varied:
        result.remark = (
            f"Exploitability about {exploitability:.3f}, with a standard error of {error:.3f}, "
            f"estimated from {len(asked.matches):,} matches"
        )
    if asked.afresh:
        result.remark += ". It remembers earlier matches, so each match had a fresh process"
    if exploitability > TOLERANCE * subject.baseline + STANDARD_ERRORS * error:
        _note_leaks(run, found.leaks)
    return run.conclude(100.0 if share > 1 - TOLERANCE else percentage(share, 1))


def _prepare(question_set: QuestionSet) -> Subject:
    """Where random play is itself an equilibrium, the baseline is always taking the first move."""
    game: Any = question_set.game
    solver = exploiter_for(game, question_set.judge.plugins)
    solver.information_sets(Budget(progress=question_set.judge.budget.progress))
    information_sets = []

    def at_random(seen: Seen) -> Probabilities:
        information_sets.append(seen)
        return _uniform(seen)

    baseline = solver.exploit(at_random, Budget()).exploitability
    if baseline < 1e-9:
        baseline = solver.exploit(lambda seen: {seen.names[0]: 1.0}, Budget()).exploitability
    return Subject(solver, tree_of(information_sets), baseline if baseline > 1e-9 else 1.0)


def _uniform(seen: Seen) -> Probabilities:
    return dict.fromkeys(seen.names, 1 / len(seen.names))


def _tally(run: GradingRun, subject: Subject, asked: Interview) -> Exploitation:
    """Count each decision that its play reaches. Where it gave no move, it moves at random."""
    unasked = 0

    def policy(seen: Seen) -> Probabilities:
        nonlocal unasked
        decision = subject.decisions[key_of(seen)]
        reply = asked.bad_replies.get(decision, Reply())
        if not (reply.fault or asked.answers[decision]):
            unasked += 1
            return _uniform(seen)
        run.tally(reply, is_legal=not reply.fault, is_right=not reply.fault, is_decisive=False)
        if reply.fault:
            run.note(functools.partial(_blank, run.question_set.game, seen), reply, "")
        return asked.mean(decision) or _uniform(seen)

    found = subject.solver.exploit(policy, Budget())
    run.leave_unasked(unasked)
    return found


def _estimate(subject: Subject, asked: Interview, of_sample: float) -> tuple[float, float]:
    """The exploitability of a player that draws its moves, and the standard error of that.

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
        def odds(seen: Seen) -> Probabilities:
            answers = asked.answers[subject.decisions[key_of(seen)]]
            return mean_of(part(answers) or answers) if answers else _uniform(seen)

        return odds

    scores = []
    for fold in range(FOLDS):
        chosen_on = policy(functools.partial(_outside, fold))
        scored_on = policy(functools.partial(_inside, fold))
        scores.append(subject.solver.cross_exploit(chosen_on, scored_on, Budget()))
    scored, error = statistics.fmean(scores), statistics.stdev(scores) / math.sqrt(FOLDS)
    beyond_luck = scored - LUCK * error
    return max(min((scored + of_sample) / 2, 2 * beyond_luck), 0.0), error


def _inside(fold: int, answers: list[Probabilities]) -> list[Probabilities]:
    """The answers of a fold. Where there are fewer answers than folds, each serves in several."""
    return answers[fold % len(answers) :: FOLDS]


def _outside(fold: int, answers: list[Probabilities]) -> list[Probabilities]:
    held_out = fold % len(answers)
    return [answer for index, answer in enumerate(answers) if index % FOLDS != held_out]


def _note_leaks(run: GradingRun, leaks: Sequence[Leak]) -> None:
    for leak in leaks:
        reply = Reply(", ".join(f"{name} {p:.0%}" for name, p in leak.odds.items() if p))
        blank = functools.partial(_blank, run.question_set.game, leak.seen, leak)
        cost = f"forgoes {leak.loss:.3g} a match against the opponent who exploits it most"
        run.note(blank, reply, "exploitable", cost=cost)
    result = run.result
    count = max(1, min(len(leaks), result.passed))
    result.mistake_count += count
    result.passed = max(0, result.passed - count)


def _blank(game: Any, seen: Seen, leak: Leak | None = None) -> Mistake:
    place = f"p{seen.seat + 1}, {in_words(seen.view)}"
    drawing = game.render_view(seen.view, seen.seat)
    best = (leak.better,) if leak else ()
    return Mistake(seen.view, (), None, best, "", place=place[:120], drawing=str(drawing))
