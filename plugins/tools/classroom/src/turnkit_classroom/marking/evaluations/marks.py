"""Marks an evaluation function: 0 for knowing nothing, and 100 for the score of the game's own."""

import math
import statistics
import time
from collections.abc import Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Unsupported
from turnkit_classroom.forms.players import Policy
from turnkit_classroom.marking.algorithms.game_calls import DEPTH_NAMES
from turnkit_classroom.marking.algorithms.verdicts import MOST_WITH_A_BUG
from turnkit_classroom.marking.evaluations import matches
from turnkit_classroom.marking.evaluations.matches import Fixture
from turnkit_classroom.marking.grading_run import PATIENCE, GradingRun
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import MAX_DRAWING, spread
from turnkit_classroom.results import Mistake, Opponent, percentage
from turnkit_classroom.wording import one_line

FORM = "evaluation"
"""The value of `--form` that says that a function is an evaluation."""
PROBES = 60
CLEAR_LEAD = 10
"""A difference of fewer percentage points between two scores may well be luck."""
SHARE_TO_WIN_BACK = 0.5
"""With nothing else to go by, full marks need this share of the points that the floor lacks."""
_Z_FOR_95 = 1.96


def is_evaluation(function: Any, game: object) -> bool:
    """Has the function a third parameter that is a seat? Runs in the student's process."""
    if isinstance(function, type):
        return False
    policy = Policy(function)
    if len(policy.names) < 3 or policy.names[2].lower() in DEPTH_NAMES:
        return False
    return policy.arity == 3 or (policy.arity == 2 and policy.names[2] == "seat")


@attrs.frozen
class _Scale:
    """The matches, and the two scores that earn 0 and 100."""

    fixtures: list[Fixture]
    constant_points: list[float]
    floor: float
    """The score that earns 0: that of a constant, or that of random numbers if it is higher."""
    full_score: float
    full_score_reason: str
    match_seconds: float
    """The mean time of a match without the student's function."""

    @property
    def constant_score(self) -> float:
        return _score(self.constant_points)


def mark(run: GradingRun) -> None:
    """Play the matches with the student's function, and mark its score."""
    question_set, result = run.question_set, run.result
    run.load(as_player=False)
    scale = question_set.once("scale", lambda: _scale(question_set))
    points: list[float] = []
    bug = _bug(run)
    run.ask_each(scale.fixtures, lambda fixture: points.append(_play(run, fixture, scale)))
    result.decisive = 0
    points += [0.0] * (len(scale.fixtures) - len(points))
    if run.was_never_legal:
        run.merge_mistakes(f"It failed in every match. {result.mistakes[0]}")

    score = _score(points)
    result.opponents = _opponents(scale, points)
    mark = min(100, percentage(score - scale.floor, scale.full_score - scale.floor))
    floor_reason = "A constant scores"
    if scale.floor > scale.constant_score:
        floor_reason = "Random numbers score"
    result.explanation = (
        f"It was marked as an evaluation, in a search of depth {scale.fixtures[0].depth}. "
        f"In all, it scores {score:.1f}%. {floor_reason} {scale.floor:.1f}%, which "
        f"earns 0. To earn 100 takes {scale.full_score:.1f}%, {scale.full_score_reason}."
    )
    if not result.mistake_count:
        bug = bug or _is_backwards(score, scale)
    if bug:
        result.error = f"{result.error} {bug}".strip()
        result.status = "mistakes" if result.status == "ok" else result.status
    if bug and mark > MOST_WITH_A_BUG:
        mark = MOST_WITH_A_BUG
        result.explanation += f" With this bug, the mark is at most {MOST_WITH_A_BUG:g}."
    run.conclude(float(mark))


def _score(points: Sequence[float]) -> float:
    return 100 * statistics.fmean(points)


def _scale(question_set: QuestionSet) -> _Scale:
    """Play the matches with a constant, with random numbers, and perhaps with the game's own."""
    game, settings = question_set.judge.game, question_set.settings
    fixtures = matches.fixtures(game, settings.depth, settings.seed)

    def points_with(evaluate: Any) -> list[float]:
        points = []
        for fixture in fixtures:
            question_set.stop_if_cancelled(0)
            points.append(matches.play(game, evaluate, fixture))
        return points

    began = time.thread_time()
    constant_points = points_with(matches.constant)
    seconds = (time.thread_time() - began) / len(fixtures)
    floor = max(_score(constant_points), _score(points_with(matches.noise(settings.seed))))

    def up_to(full_score: float, reason: str) -> _Scale:
        return _Scale(fixtures, constant_points, floor, full_score, reason, seconds)

    if settings.full_score is not None:
        if settings.full_score <= floor:
            raise Unsupported(
                f"A function that knows nothing scores {floor:.1f}% here, so the full score must "
                "be higher."
            )
        return up_to(settings.full_score, "as the teacher has set")
    if turnkit.traits(game).has_evaluation:
        own_score = _score(points_with(game.evaluate))
        if own_score >= floor + CLEAR_LEAD:
            return up_to(own_score, "the score of the game's own")
    if floor > 100 - CLEAR_LEAD:
        raise Unsupported(
            "In this game, a function that knows nothing wins nearly every match. Use a larger one."
        )
    return up_to(floor + SHARE_TO_WIN_BACK * (100 - floor), "halfway from there to 100%")


def _play(run: GradingRun, fixture: Fixture, scale: _Scale) -> float:
    """Play one match and count it. A match in which the function fails is lost."""
    reply = run.ask(
        lambda process: process.call((fixture,), through=matches.call),
        seconds=PATIENCE * scale.match_seconds,
    )
    if not reply.is_time_out:
        reply = attrs.evolve(reply, is_late=False)  # The time limit is for a move, not a match.
    run.tally(reply, is_legal=not reply.fault, is_right=not reply.fault, is_decisive=False)
    if reply.fault:
        run.note_mistake(lambda: _failed_call(run, fixture), reply)
        return 0.0
    return float(reply.value)


def _failed_call(run: GradingRun, fixture: Fixture) -> Mistake:
    """Return a mistake that describes where the function has just failed."""
    if run.process is not None and run.process.alive:
        latest = run.ask(lambda process: process.call((), through=matches.latest_call))
        if not latest.fault:
            drawing, seat = latest.value
            place = f"{one_line(drawing)}, for seat {seat}"
            return Mistake(position=place, place=place, drawing=drawing[:MAX_DRAWING])
    place = f"a match as p{fixture.seat + 1} against {fixture.opponent}"
    return Mistake(position=place, place=place)


def _bug(run: GradingRun) -> str:
    """Return what the function's estimates for both seats show to be wrong with it, if anything."""
    question_set = run.question_set
    sample = question_set.once(
        "sample",
        lambda: matches.sample_positions(question_set.judge.game, question_set.settings.seed),
    )
    states = spread(sample, PROBES)
    reply = run.ask(lambda process: process.call((states,), through=matches.probe))
    if reply.fault:
        return ""
    estimates = [tuple(pair) for pair in reply.value]
    if len(set(estimates)) == 1:
        return "It gives every position the same value, so it tells the search nothing."
    if all(for_p1 == for_p2 for for_p1, for_p2 in estimates):
        return (
            "It gives both seats the same value, but what is good for one is bad for the other. "
            "Estimate the position for `seat`, which need not be p1, nor the seat that is to move."
        )
    return ""


def _is_backwards(score: float, scale: _Scale) -> str:
    """Return the words for a function that clearly harms the search, or else an empty text."""
    if score > scale.constant_score - CLEAR_LEAD / 2:
        return ""
    return "It plays worse than a constant. Check that a higher value means better for `seat`."


def _opponents(scale: _Scale, points: list[float]) -> list[Opponent]:
    """Return the score against each opponent."""
    opponents = []
    for name in dict.fromkeys(fixture.opponent for fixture in scale.fixtures):
        chosen = [index for index, each in enumerate(scale.fixtures) if each.opponent == name]
        score = _score([points[index] for index in chosen])
        low, high = _wilson_interval(score / 100, len(chosen))
        constant_score = _score([scale.constant_points[index] for index in chosen])
        figures = [round(figure, 1) for figure in (score, 100 * low, 100 * high, constant_score)]
        opponents.append(Opponent(name, len(chosen), *figures))
    return opponents


def _wilson_interval(share: float, count: int) -> tuple[float, float]:
    """Return the 95% interval of a share (Wilson 1927). With draws, it errs on the wide side."""
    extra = _Z_FOR_95**2 / count
    middle = (share + extra / 2) / (1 + extra)
    margin = math.sqrt(extra * share * (1 - share) + extra**2 / 4) / (1 + extra)
    return max(0.0, middle - margin), min(1.0, middle + margin)
