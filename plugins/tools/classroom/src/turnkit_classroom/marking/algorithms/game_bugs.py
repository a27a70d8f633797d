"""Names the bug in a search for games, from its wrong answers or from the calls that it made."""

from collections.abc import Sequence

from turnkit_classroom.marking.algorithms import cutoffs, evidence, reference
from turnkit_classroom.marking.algorithms.cases import Case
from turnkit_classroom.marking.algorithms.game_calls import Report
from turnkit_classroom.marking.algorithms.random_trees import Node, RandomTree
from turnkit_classroom.marking.algorithms.readings import Reading, Replies

FEWEST_MISTAKES = 3
"""Fewer mistakes than this show no pattern."""
ROOM_TO_PRUNE = 100
"""In a tree with so many inner positions, alpha-beta is expected to skip one."""


def cause_of_mistakes(cases: list[Case], replies: Replies, reading: Reading) -> str:
    """Return the words for a bug that explains all the wrong answers, with the smallest; or ""."""
    answered = [case for case in cases if case in replies and not replies[case].fault]
    wrong = [case for case in answered if not reading.is_right(case, replies[case])]
    if not wrong or any(reading.given(replies[case].value) is None for case in wrong):
        return ""
    wrong.sort(key=lambda case: (case.is_merging, case.inner_positions))
    smallest = wrong[0]
    right_answers = " or ".join(map(str, reading.expected(smallest)))
    given = reading.given(replies[smallest].value)
    example = f"At {smallest.template().place}, it answers {given}, and {right_answers} is right."

    if all(case.is_merging for case in wrong):
        return (
            "It is right in every tree, but not where a position is reached in two ways. After a "
            f"cut-off a value is only a bound, and a table must not take it as exact. {example}"
        )
    if len(wrong) < FEWEST_MISTAKES and not getattr(smallest.game, "has_ties", False):
        return ""

    # In a real game, a search with a bug could be far too large to repeat.
    is_on_trees = isinstance(smallest.game, RandomTree)
    for search, words in reference.buggy_searches(reading.search) if is_on_trees else ():
        buggy = reading._replace(search=search)
        if all(buggy.is_right(case, replies[case]) for case in answered):
            return f"{words} {example}"
    seats = {case.seat for case in wrong}
    is_one_seat = len(seats) == 1 and len(wrong) >= FEWEST_MISTAKES
    if is_one_seat and any(case.seat not in seats for case in answered):
        return f"It is wrong only as p{smallest.seat + 1}. {example}"
    if is_on_trees and (words := _kind_of_mistakes(wrong, replies, reading)):
        return f"{words} {example}"
    return ""


def _kind_of_mistakes(wrong: list[Case], replies: Replies, reading: Reading) -> str:
    """Return the words for what the calls show of some wrong answers in random trees, or ""."""
    reports = [(case, replies[case].value) for case in wrong]
    tree = wrong[0].game
    assert isinstance(tree, RandomTree)
    is_minimax = reading.search.opponent == "minimises" and not tree.has_chance
    if not is_minimax or not all(evidence.has_reached_the_leaves(*each) for each in reports):
        return ""
    if not evidence.has_seen_enough(*reports[0]):
        return (
            "It cuts off positions that can change the result. Check the test for a cut-off, and "
            "the window that each child gets: its own copy, and in negamax (-beta, -alpha)."
        )
    return (
        "It looks at enough positions, but chooses the wrong move. Check the sign of each value, "
        "that the move is one of the root's, and that only a strictly better value replaces it."
    )


def wrong_method(algorithm: str, trees: list[Case], positions: list[Case], replies: Replies) -> str:
    """Return why the search is not the algorithm that was asked for, or an empty text."""

    def reports_of(cases: Sequence[Case]) -> list[tuple[Case, Report]]:
        asked = [case for case in cases if case in replies and not replies[case].fault]
        return [(case, replies[case].value) for case in asked]

    trees = [case for case in trees if case.is_plain_tree]
    in_game = reports_of(positions)
    needs_search = [case for case, _ in in_game if case.inner_positions > 1]
    if needs_search and all(report.expanded_count <= 1 for _, report in in_game):
        return "it doesn't search the game that it is given: it never looks beyond its own move."

    if algorithm == "alphabeta" and trees:
        return cutoffs.missed_pruning(reports_of(trees))
    if algorithm == "alphabeta":
        could_prune = [each for each in in_game if each[0].inner_positions >= ROOM_TO_PRUNE]
        skips = [report.expanded_count < case.inner_positions for case, report in could_prune]
        return "nothing is pruned: it searches every position." if skips and not any(skips) else ""
    for case, report in reports_of(trees):
        if skipped := _skipped_position(case, report):
            return (
                f"it prunes, and plain {algorithm} looks at every position. In "
                f"{case.template().place}, it skips the moves {', '.join(skipped)}."
            )
    return ""


def _skipped_position(case: Case, report: Report) -> str:
    """Return the path of a position of a random tree that the search has left out, or ""."""
    tree = case.game
    assert isinstance(tree, RandomTree)
    seen = {*report.valued, *report.expanded}
    for path in report.expanded:
        for move in tree.moves(Node(path)):
            if path + move not in seen and len(path) < (case.depth or tree.height):
                return path + move
    return ""
