"""Gets from a player of a hidden game the answers that it gives in real matches.

Each real match has a fresh process, and thousands of those take long. So one process plays all
the matches first, and they are then played again in fresh processes with the same seeds. If any
answer differs, the player remembers earlier matches, and only fresh processes count.
"""

import collections
import contextlib
import itertools
import math
import time
from collections.abc import Sequence

from turnkit_classroom.marking.decisions import Decision, Interview, Match
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import spread

ANSWERS_PER_SAMPLE = 8
"""In one process, a player that draws its moves gives so many answers for each of `--sample`."""
FEWEST_CHECKS, CHECK_SECONDS = 30, 10.0
"""Beyond the fewest, matches are played again only for so long."""
RELOADS = 12
OWN_GENERATOR_CHECKS = 100
SIGNIFICANT = 4.0
"""In standard deviations."""


def interview(run: GradingRun, decisions: Sequence[Decision]) -> Interview:
    sample = run.question_set.settings.sample
    most_answers = sample * min(ANSWERS_PER_SAMPLE, 2 * len(decisions))
    quick = Interview(run, decisions)
    quick.explore()
    if not run.is_hand_in:
        quick.finish(most_answers)
        return quick
    with contextlib.closing(run.unscored()) as check:
        fresh = Interview(check, decisions, afresh=True)
        reloaded = Interview(check, decisions, afresh=True, reload=True)
        explored = len(quick.matches)
        differing = _first_that_differs(quick.matches, fresh, CHECK_SECONDS)
        if differing is None:
            quick.finish(most_answers)
            differing = _first_that_differs(quick.matches[explored:], fresh, seconds=0)
        if differing is None:
            return quick
        has_own_generator = _varies(reloaded, differing)
        if has_own_generator:
            quick.has_drawn = True
            quick.finish(most_answers)
            if _has_same_frequencies(quick, reloaded):
                return quick
    run.forget_failures()
    faithful = Interview(run, decisions, afresh=True, reload=has_own_generator)
    faithful.has_drawn = has_own_generator
    faithful.explore()
    faithful.finish(sample)
    return faithful


def _values(replies: Sequence[Reply]) -> list[object]:
    return [None if reply.fault else reply.value for reply in replies]


def _first_that_differs(matches: list[Match], fresh: Interview, seconds: float) -> Match | None:
    """A match that goes otherwise in a fresh process.

    The fewest are tried at even intervals, and then all the others, for so many seconds.
    """
    in_time = [match for match in matches if not any(r.is_late for _, r in match.replies)]
    fewest = spread(in_time, FEWEST_CHECKS)
    others = [match for match in in_time if match not in fewest]
    deadline = time.monotonic() + seconds
    while_there_is_time = itertools.takewhile(lambda _: time.monotonic() < deadline, others)
    for match in itertools.chain(fewest, while_there_is_time):
        if _values(fresh.repeat(match)) != _values([reply for _, reply in match.replies]):
            return match
    return None


def _varies(reloaded: Interview, match: Match) -> bool:
    """Does the match go differently each time? Then the seed doesn't reach its generator."""
    first = _values(reloaded.repeat(match))
    return any(_values(reloaded.repeat(match)) != first for _ in range(RELOADS))


def _has_same_frequencies(quick: Interview, reloaded: Interview) -> bool:
    """Does it make each first move as often in fresh processes as it did in one?"""
    surplus = collections.defaultdict[str, float](float)
    variance = collections.defaultdict[str, float](float)
    for match in spread(quick.matches, OWN_GENERATOR_CHECKS):
        decision = match.replies[0][0]
        (reply,) = reloaded.repeat(Match(match.seed, match.replies[:1]))
        usual, given = quick.mean(decision), {} if reply.fault else reply.value
        for move in decision.seen.names:
            probability = usual.get(move, 0.0)
            surplus[move] += given.get(move, 0.0) - probability
            variance[move] += probability * (1 - probability)
    return all(abs(surplus[m]) <= 1 + SIGNIFICANT * math.sqrt(abs(variance[m])) for m in surplus)
