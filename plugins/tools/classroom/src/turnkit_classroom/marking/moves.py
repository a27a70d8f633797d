"""Marks a player's moves against the solver's. `phases` has the formula."""

from collections.abc import Sequence

from turnkit_classroom.marking import near_misses, phases
from turnkit_classroom.marking.asking import InMatches, InOneProcess, memory_matters
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import Question, spread
from turnkit_classroom.results import percentage

POSITIONS_IN_MATCHES = 300
"""How many positions a player is asked if it needs a new match for each."""
MOST_WITH_A_FORFEIT = 80.0
"""A player that ever moves illegally, or raises an exception, earns no more."""

Replies = dict[Question, list[Reply]]


def mark(run: GradingRun) -> None:
    """Ask a player for its move at each position, and mark the moves."""
    questions, all_replies = _ask(run)
    result = run.result
    result.positions = len(questions)
    result.decisive = len([question for question in questions if question.decisive])
    answers = []
    for question, replies in all_replies.items():
        _count(run, question, replies)
        answers += [(question, reply) for reply in replies]
    if message := near_misses.explain(run, answers):
        run.merge_mistakes(message)
    run.leave_unasked(len(questions) - len(all_replies))
    mark = percentage(run.right, run.judged)
    if result.decisive:
        weighed = phases.weigh([_answer(each, all_replies.get(each, [])) for each in questions])
        mark, result.phases, result.explanation = weighed
    if run.question_set.is_late_only:
        late_only = "The game is too large to solve, so only its last moves were marked."
        result.explanation = f"{late_only} {result.explanation}"
    has_forfeited = any(reply.fault and not reply.is_time_out for _, reply in answers)
    if has_forfeited and mark > MOST_WITH_A_FORFEIT:
        mark = MOST_WITH_A_FORFEIT
        limit = (
            f"An illegal move or an exception forfeits a match, so the mark is at most {mark:g}."
        )
        result.explanation = f"{result.explanation} {limit}".strip()
    run.conclude(mark)


def _ask(run: GradingRun) -> tuple[list[Question], Replies]:
    """Return the questions that count for this player, and its replies to those it was asked."""
    questions = run.question_set.moves()
    in_one_process = InOneProcess(run)
    in_one_process.ask_all(questions)
    if run.is_hand_in and memory_matters(in_one_process):
        run.forget_failures()
        questions = spread(questions, POSITIONS_IN_MATCHES)
        in_matches = InMatches(run, in_one_process.too_slow())
        in_matches.ask_all(questions)
        run.result.remark = (
            "Its answers depend on what it was asked before, so each position was asked in a "
            "match of its own"
        )
        return questions, in_matches.replies
    if in_one_process.uses_randomness:
        run.result.remark = "It uses randomness, so each position was asked several times"
    return questions, in_one_process.replies


def _count(run: GradingRun, question: Question, replies: Sequence[Reply]) -> None:
    """Count one position, which is right only if every answer there is."""
    last = replies[-1]  # A fault ends the asking, so only the last reply can have one.
    wrong = [reply for reply in replies if not reply.is_right_at(question)]
    run.tally(last, is_legal=not last.fault, is_right=not wrong, is_decisive=question.decisive)
    if last.fault:
        run.note_mistake(lambda: question.mistake_template, last)
    elif wrong:
        best_value = question.move_values[question.best[0]]
        played_value = question.move_values[wrong[0].value]
        cost = run.question_set.judge.loss(best_value, played_value)
        run.note_mistake(lambda: question.mistake_template, wrong[0], "not a best move", cost=cost)


def _answer(question: Question, replies: Sequence[Reply]) -> phases.Answer:
    """Return how the player did at one position. It has no replies if it was never asked."""
    guess = len(question.best) / len(question.move_values)
    if not replies or replies[-1].is_time_out:
        return phases.Answer(question.ply, guess)
    right = [reply for reply in replies if reply.is_right_at(question)]
    return phases.Answer(question.ply, guess, len(right) / len(replies), bool(replies[-1].fault))
