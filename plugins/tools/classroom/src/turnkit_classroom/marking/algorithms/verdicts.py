"""Makes one mark of a search's answers and of its method."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.results import percentage

MOST_WITH_A_BUG = 70.0
"""A search with the wrong method earns no more."""
MOST_WITH_WRONG_ANSWERS = 60.0
"""A search earns no more if a bug that has a name also gives wrong answers."""
MOST_WITHOUT_A_MOVE = 50.0
"""A search earns no more if it was to return a move, and returns only a value."""
LEAST_WITH_ONE_SLIP = 30.0
"""A real search whose wrong answers all have one known cause earns no less."""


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


def first_failure(run: GradingRun) -> str:
    """Return the first mistake in words. If every case has failed alike, the case is left out."""
    first, *others = run.result.mistakes
    if first.traceback and all(other.reason == first.reason for other in others):
        return f"In every case: {first.reason.removesuffix('.')}."
    return str(first)


def conclude(
    run: GradingRun,
    own_mark: float,
    explanation: str,
    random_cases: Sequence[bool],
    bug: str,
    *,
    has_one_slip: bool,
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
    most = MOST_WITH_WRONG_ANSWERS if result.mistake_count else MOST_WITH_A_BUG
    if bug and mark > most:
        mark = most
        explanation += f" With this bug, the mark is at most {most:g}."
    if has_one_slip and mark < LEAST_WITH_ONE_SLIP and result.legal == result.positions:
        mark = LEAST_WITH_ONE_SLIP
        explanation += f" Since one slip explains its mistakes, the mark is {mark:g}."
    if bug and result.status == "ok":
        result.status = "mistakes"
    result.explanation = explanation
    result.error = f"{result.error} {bug}".strip()
    run.conclude(mark)


def lower_for_missing_move(run: GradingRun) -> None:
    """Lower the mark that `conclude` has set, for a search that returns only a value."""
    result = run.result
    bug = "It returns the position's value, but it must return a best move."
    result.error = f"{bug} {result.error}".strip()
    if result.status == "ok":
        result.status = "mistakes"
    if result.mark > MOST_WITHOUT_A_MOVE:
        result.mark = MOST_WITHOUT_A_MOVE
        result.explanation += f" Without a move, the mark is at most {MOST_WITHOUT_A_MOVE:g}."
