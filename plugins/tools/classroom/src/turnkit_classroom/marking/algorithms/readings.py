"""Finds out how a function's answers are meant: as moves or values, and by which correct search."""

import itertools
import math
from typing import Any, NamedTuple

import turnkit
from turnkit_classroom.marking import phases
from turnkit_classroom.marking.algorithms import reference
from turnkit_classroom.marking.algorithms.cases import Case
from turnkit_classroom.marking.algorithms.game_calls import Report
from turnkit_classroom.marking.algorithms.reference import Search
from turnkit_classroom.marking.grading_run import GradingRun, Reply

SHAPES = ("move", "(value, move)", "(move, value)", "value", "value for p1")
"""What a search may return. One shape counts for all its answers."""

Replies = dict[Case, Reply]
"""The replies to the cases that were asked. One without a fault has a `Report` as its value."""


class Reading(NamedTuple):
    """A way to judge a function's answers: as those of this search, in this shape."""

    search: Search
    shape: str

    def given(self, report: Report) -> Any:
        """Return the move's name or the value that an answer holds. None if it holds none."""
        moves = {"move": report.move, "(value, move)": report.second_move}
        moves["(move, value)"] = report.first_move
        return moves.get(self.shape, report.value)

    def expected(self, case: Case) -> list[Any]:
        """Return all the right answers."""
        values = case.move_values(self.search)
        best = max(values.values())
        if self.shape == "value for p1" and case.seat == 1:
            return [-best]
        if self.shape.startswith("value"):
            return [best]
        return [name for name, value in values.items() if _is_same(value, best)]

    def is_right(self, case: Case, reply: Reply) -> bool:
        given = None if reply.fault else self.given(reply.value)
        return given is not None and any(_is_same(given, each) for each in self.expected(case))

    def answer(self, case: Case, replies: Replies) -> phases.Answer:
        """Return how the function did at one case."""
        guess = 0.0
        if not self.shape.startswith("value"):
            guess = len(self.expected(case)) / len(case.move_values(self.search))
        reply = replies.get(case)
        if reply is None or reply.is_time_out:
            return phases.Answer(case.ply, guess)
        is_illegal = bool(reply.fault) or self.given(reply.value) is None
        return phases.Answer(case.ply, guess, float(self.is_right(case, reply)), is_illegal)


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, str):
        return bool(one == other)
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)


def likeliest_reading(run: GradingRun, cases: list[Case], replies: Replies) -> Reading:
    """Return the shape that most answers have, with the correct search that most agree with."""
    settings = run.question_set.settings
    has_chance = turnkit.traits(run.question_set.game).has_chance
    answered = [case for case in cases if case in replies and not replies[case].fault]
    searches = reference.correct_searches(
        settings.algorithm, has_chance=has_chance, has_depth=settings.depth is not None
    )
    best, best_fit = Reading(Search(), SHAPES[0]), (-1, -1)
    for search, shape in itertools.product(searches, SHAPES):
        reading = Reading(search, shape)
        legal = [case for case in answered if reading.given(replies[case].value) is not None]
        right = [case for case in legal if reading.is_right(case, replies[case])]
        if (len(right), len(legal)) > best_fit:
            best, best_fit = reading, (len(right), len(legal))
        if len(right) == len(answered):
            break
    return best
