"""Marks breadth-first search, uniform-cost search and A*."""

import math
from typing import Any

import attrs

import turnkit
from turnkit import Fault, LimitReached, Puzzle
from turnkit.toolkit import Step
from turnkit_classroom.marking.algorithms import expansions, verdicts
from turnkit_classroom.marking.algorithms.expansions import ORDERS, Report
from turnkit_classroom.marking.algorithms.random_graphs import Place, RandomGraph, random_graph
from turnkit_classroom.marking.grading_run import KEPT_ANSWER_LENGTH, GradingRun, Reply
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import Question, one_at_each_distance, spread
from turnkit_classroom.results import Mistake, percentage

GRAPH_SIZES = [4, 5, 6, 7] * 3 + [10, 14, 20, 26] * 3
PUZZLE_CASES = 8
QUICK_CASES = 60
QUICK_POSITIONS = 300
MOST_DISTANCES = 40
EXTRA_SECONDS = 5
"""The time in which the student's process works out the right order, after the search."""
MOST_REPEATS = {"bfs": 1.1, "ucs": 2.5, "astar": 2.5}
"""A search that expands each position more often than this, on average, has no visited set.

With costs, a correct search may expand a position again when a cheaper way to it has turned up."""
FEWEST_POSITIONS = 100
"""Fewer expansions than this may have the order of an uninformed search by chance."""


@attrs.frozen(eq=False)
class Case:
    """One call of the student's search."""

    puzzle: Puzzle[Any, Any]
    step: Step
    least: float
    """The fewest moves for breadth-first search, and else the least cost."""
    nearer_positions: int
    """How many positions a search without a heuristic meets before the goal."""
    is_for_astar: bool

    def template(self) -> Mistake:
        """Return a mistake that describes the start."""
        if isinstance(self.puzzle, RandomGraph):
            text = self.puzzle.as_text(with_estimates=self.is_for_astar)
            return Mistake(position=text, place=text)
        return Question(self.puzzle, self.step).mistake_template


def mark(run: GradingRun) -> None:
    """Ask the search on the graphs and on the puzzle, and mark its paths and its method."""
    question_set, result = run.question_set, run.result
    graphs = question_set.once("graphs", lambda: _graph_cases(question_set))
    starts = question_set.once("starts", lambda: _puzzle_cases(question_set))
    replies = {}
    for case in sorted(graphs, key=lambda case: len(case.template().place)) + starts:
        if not run.has_failed_too_often:
            replies[case] = _ask(run, case)
    if verdicts.is_for_one_game(graphs, starts, replies):
        result.remark = "It works only on this puzzle, but it must work on any"
        if not question_set.settings.any_game:
            replies = {case: reply for case, reply in replies.items() if case not in graphs}
            graphs = []
            result.remark = "It works only on this puzzle, so the random graphs were left out"

    result.positions = result.decisive = len(graphs) + len(starts)
    right = {case for case, reply in replies.items() if _count(run, case, reply)}
    run.leave_unasked(result.positions - run.judged)
    if run.was_never_legal:
        run.merge_mistakes(f"It never gave a legal path. {verdicts.first_failure(run)}")

    right_starts = len(right.intersection(starts))
    own_mark = percentage(right_starts, len(starts))
    explanation = (
        f"Its path is right from {right_starts} of {len(starts)} starts, which earns {own_mark:g}."
    )
    bug = _bug(question_set.settings.algorithm, replies, has_graphs=bool(graphs))
    on_graphs = [case in right for case in graphs]
    has_searched = all(reply.value.expansions for reply in replies.values() if not reply.fault)
    verdicts.conclude(run, own_mark, explanation, on_graphs, bug, has_one_slip=has_searched)


def _case(puzzle: Puzzle[Any, Any], step: Step, algorithm: str) -> Case | None:
    """Return the case for a start, or None if a search without a heuristic would take too long."""
    costs = expansions.least_costs(puzzle, step.state, counts_moves=algorithm == "bfs")
    last, least = next(reversed(costs.items()))
    if not puzzle.is_solved(last):
        return None
    return Case(puzzle, step, least, len(costs), is_for_astar=algorithm == "astar")


def _graph_cases(question_set: QuestionSet) -> list[Case]:
    """Return the random graphs. They have costs if the puzzle has, and always for `ucs`."""
    algorithm = question_set.settings.algorithm
    has_costs = algorithm == "ucs" or turnkit.traits(question_set.puzzle).has_costs
    rng = turnkit.stream(question_set.settings.seed, "graphs")
    graphs = [random_graph(size, rng, has_costs=has_costs) for size in GRAPH_SIZES]
    cases = [_case(graph, Step(graph.start()), algorithm) for graph in graphs]
    return [case for case in cases if case]


def _puzzle_cases(question_set: QuestionSet) -> list[Case]:
    """Return starts from near a goal to as far as a search without a heuristic reaches quickly."""
    algorithm = question_set.settings.algorithm
    distance_of = {each.state: each.distance for each in question_set.unsolved()}
    cases = []
    for question in one_at_each_distance(question_set.unsolved())[:MOST_DISTANCES]:
        case = _case(question_set.puzzle, question.step, algorithm)
        if case is None:
            break
        cases.append(case)
    if not cases:
        raise LimitReached(
            "The puzzle has no position from which a plain search finds a goal. Choose a smaller "
            "puzzle, or one that can be solved."
        )
    # A bug may show from only a few starts, so where a search is quick, many more are asked.
    quick = [case for case in cases if case.nearer_positions <= QUICK_POSITIONS]
    furthest = max((distance_of[case.step.state] for case in quick), default=0)
    near = [each for each in question_set.unsolved() if each.distance <= furthest]
    more = [_case(question_set.puzzle, each.step, algorithm) for each in spread(near, QUICK_CASES)]
    chosen = {case.step.state: case for case in [*more, *spread(cases, PUZZLE_CASES)] if case}
    return list(chosen.values())


def _ask(run: GradingRun, case: Case) -> Reply:
    """Ask one case in a fresh process. A reply without a fault has a `Report` as its value."""
    graph = case.puzzle if isinstance(case.puzzle, RandomGraph) else None
    goals = [Place(graph.last)] if graph else run.question_set.goals()
    arguments = (graph, case.step.state, goals, run.question_set.settings.algorithm)
    run.close()
    reply = run.ask(
        lambda process: process.call(arguments, through=expansions.call),
        seconds=0 if graph else EXTRA_SECONDS,
    )
    if reply.fault and reply.fault.kind == "illegal-move":  # A path is no move, so don't say so.
        message = str(reply.fault).removeprefix("illegal move: ")
        return attrs.evolve(reply, fault=Fault(message, kind="illegal-move"))
    return reply if reply.fault else Reply(Report(*reply.value))


def _is_right(algorithm: str, case: Case, report: Report) -> bool:
    return math.isclose(report.length if algorithm == "bfs" else report.cost, case.least)


def _count(run: GradingRun, case: Case, reply: Reply) -> bool:
    """Count one case into the result, and return whether its path is right."""
    algorithm = run.question_set.settings.algorithm
    is_right = not reply.fault and _is_right(algorithm, case, reply.value)
    run.tally(reply, is_legal=not reply.fault, is_right=is_right, is_decisive=True)
    if is_right:
        return True
    best = (
        f"a path of {case.least:g} moves"
        if algorithm == "bfs"
        else f"a path of cost {case.least:g}"
    )
    reason = ""
    if not run.result.mistakes:  # A search for each mistake would take long.
        path = expansions.cheapest_path(
            case.puzzle, case.step.state, counts_moves=algorithm == "bfs"
        )
        best += f", such as {' '.join(path[:KEPT_ANSWER_LENGTH])}"
    if not reply.fault:
        report = reply.value
        reason = (
            f"it has {report.length} moves" if algorithm == "bfs" else f"it costs {report.cost:g}"
        )
        reply = attrs.evolve(reply, value=report.path)
    run.note_mistake(case.template, reply, reason, best=best)
    return False


def _bug(algorithm: str, replies: dict[Case, Reply], *, has_graphs: bool) -> str:
    """Return what is wrong with the search, from its paths and the calls that it made; or ""."""
    reports = {case: reply.value for case, reply in replies.items() if not reply.fault}
    are_all_legal = len(reports) == len(replies)
    are_all_best = all(_is_right(algorithm, case, report) for case, report in reports.items())
    method = _wrong_method(algorithm, reports, has_graphs)
    if are_all_legal and are_all_best:
        return method and f"The paths are right, but {method}"
    sentences = []
    if are_all_legal:
        sentences.append(
            f"Some of its paths are not the {'shortest' if algorithm == 'bfs' else 'cheapest'}."
        )
    is_another_search = _algorithms_of(reports) - {algorithm} and method
    is_in_order = algorithm in _algorithms_of(reports)
    if method:
        sentences.append(f"Besides, {method}" if sentences else method[0].upper() + method[1:])
    if are_all_legal and algorithm == "astar" and not (is_another_search or is_in_order):
        sentences.append(
            "Check that a position's priority is g + h, where g holds only the costs of moves, "
            "and h is that position's own estimate."
        )
    if are_all_legal and algorithm != "bfs" and not is_another_search:
        sentences.append(
            "Check that it tests for the goal only when a position leaves the frontier, and that "
            "a cheaper way can replace a dearer one."
        )
    return " ".join(sentences)


def _wrong_method(algorithm: str, reports: dict[Case, Report], has_graphs: bool) -> str:
    """Return why the search is not the algorithm that was asked for, or an empty text."""
    in_puzzle = {
        case: each for case, each in reports.items() if not isinstance(case.puzzle, RandomGraph)
    }
    if any(case.least > 1 for case in in_puzzle) and not any(
        report.expansions for report in in_puzzle.values()
    ):
        return "it doesn't search the problem that it is given: it never asks for any moves."

    # In the teacher's puzzle A* may have a heuristic of its own, so its order there is not known.
    ordered = {
        case: each
        for case, each in reports.items()
        if algorithm != "astar" or case not in in_puzzle
    }
    for case, report in ordered.items():
        if disorder := report.out_of_order[list(ORDERS).index(algorithm)]:
            return f"{_order_in_words(algorithm, ordered)}. At {case.template().place}, {disorder}."

    on_graphs = {case: each for case, each in reports.items() if case not in in_puzzle}
    if on_graphs and all(_expands_every_place(*each) for each in on_graphs.items()):
        return "it doesn't stop at the goal: it expands every position of every graph."
    for group in (in_puzzle.values(), on_graphs.values()):
        different = sum(report.different_positions for report in group)
        repeats = sum(report.expansions for report in group) / max(1, different)
        if repeats > MOST_REPEATS[algorithm]:
            return f"it expands a position {repeats:.1f} times on average. Skip those visited."

    is_telling = (
        sum(report.different_positions for report in in_puzzle.values()) >= FEWEST_POSITIONS
    )
    if (
        algorithm == "astar"
        and not has_graphs
        and is_telling
        and _algorithms_of(in_puzzle) & {"bfs", "ucs"}
    ):
        return f"no heuristic guides it: {_order_in_words(algorithm, in_puzzle)}."
    return ""


def _expands_every_place(case: Case, report: Report) -> bool:
    return isinstance(case.puzzle, RandomGraph) and report.different_positions == len(
        case.puzzle.edges
    )


def _algorithms_of(reports: dict[Case, Report]) -> set[str]:
    """Return the algorithms whose order the search has in all these cases."""
    return {
        name
        for index, name in enumerate(ORDERS)
        if not any(report.out_of_order[index] for report in reports.values())
    }


def _order_in_words(algorithm: str, reports: dict[Case, Report]) -> str:
    """Return which algorithm's order the search has, in place of the one that was asked for."""
    fitting = _algorithms_of(reports)
    for other in ORDERS:
        if other in fitting:
            return f"it has the order of {ORDERS[other]}, and not that of {ORDERS[algorithm]}"
    return f"it doesn't have the order of {ORDERS[algorithm]}"
