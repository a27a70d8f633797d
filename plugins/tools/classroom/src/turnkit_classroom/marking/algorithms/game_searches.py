"""Marks minimax, alpha-beta and expectimax."""

import attrs

import turnkit
from turnkit_classroom.marking import phases
from turnkit_classroom.marking.algorithms import game_bugs, game_calls, verdicts
from turnkit_classroom.marking.algorithms.cases import Case, game_cases, merging_cases, tree_cases
from turnkit_classroom.marking.algorithms.game_calls import Report
from turnkit_classroom.marking.algorithms.random_trees import RandomTree
from turnkit_classroom.marking.algorithms.readings import Reading, Replies, likeliest_reading
from turnkit_classroom.marking.grading_run import GradingRun, Reply

EXTRA_SECONDS = 10
"""The first move's tree may be large, so its answer is awaited this much longer."""


def mark(run: GradingRun) -> None:
    """Ask the search on the trees and on the game, and mark its answers and its method."""
    trees, positions = _cases(run)
    replies = {}
    for case in trees + positions:
        if not run.has_failed_too_often:
            replies[case] = _ask(run, case, EXTRA_SECONDS if case is positions[-1] else 0)
    if verdicts.is_for_one_game(trees, positions, replies) or _reads_no_value(trees, replies):
        run.result.remark = "It works only on this game, but it must work on any"
        if not run.question_set.settings.any_game:
            trees = []
            run.result.remark = "It works only on this game, so the random trees were left out"
    reading = likeliest_reading(run, trees + positions, replies)
    if reading.shape != "move":
        conclusion = f"Its answers were read as: {reading.shape}"
        run.result.remark = f"{run.result.remark}. {conclusion}".removeprefix(". ")
    _count(run, trees + positions, replies, reading)

    in_game = phases.weigh([reading.answer(case, replies) for case in positions])
    run.result.phases = in_game.phases
    explanation = f"In the game, its answers earn {in_game.mark:g}. {in_game.explanation}".strip()
    on_trees = [reading.answer(case, replies).right == 1 for case in trees]

    bug = game_bugs.cause_of_mistakes(trees or positions, replies, reading)
    has_one_slip = bool(bug)
    if not bug:  # Such a bug would make the calls look wrong too.
        algorithm = run.question_set.settings.algorithm
        if method := game_bugs.wrong_method(algorithm, trees, positions, replies):
            are_right = not run.result.mistakes
            opening = "The moves are right, but" if are_right else "Some moves are wrong. Besides,"
            bug = f"{opening} {method}"
    verdicts.conclude(run, in_game.mark, explanation, on_trees, bug, has_one_slip=has_one_slip)
    if run.question_set.settings.needs_move and reading.shape.startswith("value"):
        verdicts.lower_for_missing_move(run)


def _reads_no_value(trees: list[Case], replies: Replies) -> bool:
    """Does it search the trees without asking for a payoff? It then knows the game's by heart."""
    reports = [replies[case].value for case in trees if case in replies and not replies[case].fault]
    return any(report.expanded for report in reports) and not any(
        report.valued for report in reports
    )


def _cases(run: GradingRun) -> tuple[list[Case], list[Case]]:
    """Return the random trees, and the positions of the teacher's game."""
    question_set, settings = run.question_set, run.question_set.settings
    game, depth = question_set.judge.game, settings.depth
    rng = turnkit.stream(settings.seed, "positions")
    positions = question_set.once("positions", lambda: game_cases(game, depth, rng))
    run.load(as_player=False)
    takes_depth = bool(run.inspect_function(game_calls.depth_parameter))
    tree_rng = turnkit.stream(settings.seed, "trees")

    def make_trees() -> list[Case]:
        prunes = settings.algorithm == "alphabeta"
        trees = tree_cases(game, depth, takes_depth=takes_depth, prunes=prunes, rng=tree_rng)
        if prunes:
            trees += merging_cases(depth, takes_depth=takes_depth, rng=tree_rng)
        return trees

    return question_set.once(f"trees {takes_depth}", make_trees), positions


def _ask(run: GradingRun, case: Case, extra_seconds: float) -> Reply:
    """Ask one case in a fresh process, since a search may keep a table from call to call."""
    tree = case.game if isinstance(case.game, RandomTree) else None
    arguments = (tree, case.step.state, case.depth, run.form)
    run.close()
    reply = run.ask(
        lambda process: process.call(arguments, through=game_calls.call), seconds=extra_seconds
    )
    # Recording slows a search down, so an answer is not counted as late.
    return reply if reply.fault else Reply(Report(*reply.value))


def _count(run: GradingRun, cases: list[Case], replies: Replies, reading: Reading) -> None:
    """Count each case into the result, and list the mistakes."""
    result = run.result
    result.positions = len(cases)
    for case in cases:
        answer = reading.answer(case, replies)
        result.decisive += answer.guess < 1
        if case not in replies:
            continue
        reply = replies[case]
        is_legal = answer.right is not None and not answer.is_illegal
        run.tally(
            reply, is_legal=is_legal, is_right=answer.right == 1, is_decisive=answer.guess < 1
        )
        if answer.right != 1:
            best = [
                each if isinstance(each, str) else f"{each:g}" for each in reading.expected(case)
            ]
            shown = reply if reply.fault else attrs.evolve(reply, value=reply.value.shown)
            reason = "not the right answer" if is_legal else "not a legal move"
            run.note_mistake(case.template, shown, reason, best=tuple(best))
    run.leave_unasked(len(cases) - run.judged)
    if run.was_never_legal:
        run.merge_mistakes(f"It never gave a legal move. {verdicts.first_failure(run)}")
