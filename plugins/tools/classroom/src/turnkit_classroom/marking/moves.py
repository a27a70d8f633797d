"""Marks a player's moves against the solver's.

At a position where the choice matters, a best move earns 1 less the probability of guessing one,
and any other move loses that probability. So guessing earns nothing, and neither does a position
that gets no answer. An illegal move or an exception loses 1 more. The mark is its share of what
perfect play earns, and at most the share of the positions that it answered.
"""

from collections.abc import Sequence

from turnkit_classroom.marking import near_misses
from turnkit_classroom.marking.asking import InMatches, InOneProcess, memory_matters
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import Question, spread
from turnkit_classroom.results import percentage

POSITIONS_IN_MATCHES = 300
"""How many positions a player is asked if it needs a new match for each."""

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
    if result.decisive:
        run.conclude(_mark_beyond_guessing(questions, all_replies))
    else:
        run.conclude()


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


def _mark_beyond_guessing(questions: Sequence[Question], all_replies: Replies) -> float:
    """Return the mark by the formula at the top of this file, which corrects for guessing."""
    earned = 0.0
    possible = 0.0
    answered = 0
    for question in questions:
        chance_of_guessing = len(question.best) / len(question.move_values)
        possible += 1 - chance_of_guessing
        replies = all_replies.get(question)
        if not replies or replies[-1].is_time_out:
            continue
        answered += 1
        if question.decisive:
            right = [reply for reply in replies if reply.is_right_at(question)]
            earned += len(right) / len(replies) - chance_of_guessing
        if replies[-1].fault:
            earned -= 1
    return min(percentage(earned, possible), percentage(answered, len(questions)))
