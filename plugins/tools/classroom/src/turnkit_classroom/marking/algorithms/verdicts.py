"""Makes one mark of a search's answers and of its method."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.results import percentage

MOST_WITH_A_BUG = 70.0
"""A search with the wrong method, or with another bug that has a name, earns no more."""


def is_for_one_game(
    random_cases: Sequence[Any], own_cases: Sequence[Any], replies: Mapping[Any, Reply]
) -> bool:
    """Does the search work in the teacher's game, and fail on the random ones?

    So does one that reads the game's own board, to order its moves or to estimate a cost. The
    smallest random cases may be over before it gets that far.
    """

    def share_of_exceptions(cases: Sequence[Any]) -> float:
        faults = [replies[case].fault for case in cases if case in replies]
        exceptions = [fault for fault in faults if fault and fault.kind == "exception"]
        return len(exceptions) / max(1, len(faults))

    return share_of_exceptions(random_cases) > 1 / 2 and share_of_exceptions(own_cases) == 0


def conclude(
    run: GradingRun, own_mark: float, explanation: str, random_cases: Sequence[bool], bug: str
) -> None:
    """Set the result's mark, its explanation and the bug that was found.

    `own_mark` is what the answers earn in the teacher's game, and the `explanation` says why.
    `random_cases` says of each random tree or graph whether the answer was right.
    """
    result = run.result
    mark = own_mark
    if random_cases:
        share = percentage(sum(random_cases), len(random_cases))
        explanation += f" It is right in {sum(random_cases)} of {len(random_cases)} random cases."
        if share < own_mark:
            mark = percentage((own_mark + share) / 2, 100)
            explanation += f" The mean of {own_mark:g} and {share:g} is {mark:g}."
    if bug and mark > MOST_WITH_A_BUG:
        mark = MOST_WITH_A_BUG
        explanation += f" With this bug, the mark is at most {MOST_WITH_A_BUG:g}."
    if bug and result.status == "ok":
        result.status = "mistakes"
    result.explanation = explanation
    result.error = f"{result.error} {bug}".strip()
    run.conclude(mark)
