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
"""The size of the question_set for a player that needs a new match for each position."""


def mark(run: GradingRun) -> None:
    result, questions = run.result, run.question_set.moves()
    quick = InOneProcess(run)
    quick.ask_all(questions)
    all_replies = quick.replies
    if run.is_hand_in and memory_matters(quick):
        run.forget_failures()
        questions = spread(questions, POSITIONS_IN_MATCHES)
        faithful = InMatches(run, quick.too_slow())
        faithful.ask_all(questions)
        all_replies = faithful.replies
        result.remark = (
            "Its answers depend on what it was asked before, so each position was asked in a "
            "match of its own"
        )
    elif quick.uses_randomness:
        result.remark = "It uses randomness, so each position was asked several times"
    result.positions = len(questions)
    result.decisive = sum(question.decisive for question in questions)
    for question, replies in all_replies.items():
        _judge(run, question, replies)
    answers = [(q, reply) for q, replies in all_replies.items() for reply in replies]
    if message := near_misses.explain(run, answers):
        run.merge_mistakes(message)
    run.leave_unasked(len(questions) - len(all_replies))
    run.conclude(_mark(questions, all_replies) if result.decisive else None)


def _judge(run: GradingRun, question: Question, replies: Sequence[Reply]) -> None:
    """A position is right only if every answer there is."""
    last = replies[-1]  # A fault ends the asking.
    wrong = [reply for reply in replies if not reply.is_right_at(question)]
    run.tally(last, is_legal=not last.fault, is_right=not wrong, is_decisive=question.decisive)
    if last.fault:
        run.note(lambda: question.mistake_template, last, "")
    elif wrong:
        move_values = question.move_values
        cost = run.question_set.judge.loss(
            move_values[question.best[0]], move_values[wrong[0].value]
        )
        run.note(lambda: question.mistake_template, wrong[0], "not a best move", cost=cost)


def _mark(questions: Sequence[Question], all_replies: dict[Question, list[Reply]]) -> float:
    earned = possible = 0.0
    answered = 0
    for question in questions:
        guess = len(question.best) / len(question.move_values)
        possible += 1 - guess
        replies = all_replies.get(question)
        if not replies or replies[-1].timed_out:
            continue
        answered += 1
        if question.decisive:
            right = sum(reply.is_right_at(question) for reply in replies)
            earned += right / len(replies) - guess
        if replies[-1].fault:
            earned -= 1
    return min(percentage(earned, possible), percentage(answered, len(questions)))
