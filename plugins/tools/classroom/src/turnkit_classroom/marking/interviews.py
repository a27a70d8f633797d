"""Gets from a player of a hidden game the answers that it gives in real matches.

Each real match has a fresh process, and thousands of those take long. So one process plays all
the matches first, and they are then played again in fresh processes with the same seeds. If any
answer differs, the player remembers earlier matches, and only fresh processes count.
"""

import collections
import contextlib
import math
import time
from collections.abc import Sequence

from turnkit_classroom.marking.decisions import Decision, Match, StrategySampler
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import spread

ANSWERS_PER_SAMPLE = 8
"""In one process, a player that draws its moves gives so many answers for each of `--sample`."""
FEWEST_CHECKS = 30
"""So many matches are always played again in fresh processes."""
CHECK_SECONDS = 10.0
"""Beyond the fewest, matches are played again only for so long."""
RELOADS = 12
"""How often one match is repeated, to see whether it varies although its seed is the same."""
OWN_GENERATOR_CHECKS = 100
"""How many first moves are compared, for a player that has a random generator of its own."""
SIGNIFICANT = 4.0
"""How many standard deviations make a difference in frequency more than chance."""


def interview(run: GradingRun, decisions: Sequence[Decision]) -> StrategySampler:
    """Return a sample of the player's answers, from one process if that changes none of them."""
    sample = run.question_set.settings.sample
    most_answers = sample * min(ANSWERS_PER_SAMPLE, 2 * len(decisions))
    quick = StrategySampler(run, decisions)
    quick.explore()
    if not run.is_hand_in:
        quick.finish(most_answers)
        return quick

    with contextlib.closing(run.unscored()) as check:
        fresh = StrategySampler(check, decisions, afresh=True)
        differing = _first_that_differs(quick.matches, fresh, CHECK_SECONDS)
        if differing is None:
            checked = len(quick.matches)
            quick.finish(most_answers)
            differing = _first_that_differs(quick.matches[checked:], fresh, seconds=0)
        if differing is None:
            return quick

        # The cause is the player's memory, or a generator of its own, which no seed reaches.
        reloaded = StrategySampler(check, decisions, afresh=True, reload=True)
        has_own_generator = _varies(reloaded, differing)
        if has_own_generator:
            quick.has_drawn = True
            quick.finish(most_answers)
            if _has_same_frequencies(quick, reloaded):
                return quick

    run.forget_failures()
    faithful = StrategySampler(run, decisions, afresh=True, reload=has_own_generator)
    faithful.has_drawn = has_own_generator
    faithful.explore()
    faithful.finish(sample)
    return faithful


def _values(replies: Sequence[Reply]) -> list[object]:
    """Return the answers in some replies, with None for each fault."""
    return [None if reply.fault else reply.value for reply in replies]


def _replayed(match: Match, sampler: StrategySampler) -> list[object]:
    """Return the answers when the sampler plays a match again, with the same seed."""
    return _values(sampler.repeat(match.decisions, match.seed))


def _first_that_differs(
    matches: list[Match], fresh: StrategySampler, seconds: float
) -> Match | None:
    """Return a match that goes otherwise in a fresh process, if one is found.

    A few are tried at even intervals, and then all the others, for so many seconds.
    """
    in_time = [match for match in matches if not any(reply.is_late for reply in match.replies)]
    fewest = spread(in_time, FEWEST_CHECKS)
    others = [match for match in in_time if match not in fewest]
    deadline = time.monotonic() + seconds
    for index, match in enumerate(fewest + others):
        if index >= len(fewest) and time.monotonic() >= deadline:
            break
        if _replayed(match, fresh) != _values(match.replies):
            return match
    return None


def _varies(reloaded: StrategySampler, match: Match) -> bool:
    """Does the match go differently each time? Then the seed doesn't reach the generator."""
    first = _replayed(match, reloaded)
    return any(_replayed(match, reloaded) != first for _ in range(RELOADS))


def _has_same_frequencies(quick: StrategySampler, reloaded: StrategySampler) -> bool:
    """Does the player make each first move as often in fresh processes as it did in one?

    This is a z-test for each move: its count is compared with the count that is expected.
    """
    surplus: dict[str, float] = collections.defaultdict(float)
    variance: dict[str, float] = collections.defaultdict(float)
    for match in spread(quick.matches, OWN_GENERATOR_CHECKS):
        decision = match.decisions[0]
        (reply,) = reloaded.repeat([decision], match.seed)
        expected = quick.mean(decision)
        observed = {} if reply.fault else reply.value
        for move in decision.seen.names:
            probability = expected.get(move, 0.0)
            surplus[move] += observed.get(move, 0.0) - probability
            variance[move] += probability * (1 - probability)
    for move in surplus:
        deviation = math.sqrt(abs(variance[move]))  # Rounding may leave a variance just below 0.
        if abs(surplus[move]) > 1 + SIGNIFICANT * deviation:  # One stray move is always allowed.
            return False
    return True
