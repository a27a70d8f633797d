"""Asks a player for its moves: all in one process, or each in a match of its own.

One process is far quicker, and gives the same answers unless the player remembers something from
one position to the next. `memory_matters` looks for that.
"""

import contextlib
import functools
import itertools
from collections.abc import Container, Sequence
from typing import Any

from turnkit import Process
from turnkit.toolkit import Step
from turnkit_classroom.marking import near_misses
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import Question, spread

SIMPLEST, ASKS_THERE, ASKS_ELSEWHERE = 100, 60, 4
"""A player that uses randomness is asked each position several times; the simplest most often."""
STEADY = 12
"""So many equal answers in a row end the asking."""
TRIALS = (STEADY, STEADY, *[2] * 18)
"""Anyone is asked the first positions so often, since a generator of its own can't be seen."""
FIRST_FAILURES, SECOND_CHANCES = 20, 30
EARLIER_DECISIONS = 20
"""At most so many of a match's decisions are asked before the one that is marked."""


def _ask(run: GradingRun, step: Step, seed: int) -> Reply:
    game = run.question_set.game
    history = functools.partial(step.names, game)

    def request(process: Process) -> str:
        return process.move(step.state, game.turn(step.state), seed, history)

    return run.ask(request, as_player=True)


class InOneProcess:
    def __init__(self, run: GradingRun) -> None:
        self.run = run
        self.replies: dict[Question, list[Reply]] = {}
        self.uses_randomness = False
        self.varies_by_itself = False
        """Has it changed an answer without drawing from a generator that can be seen?"""

    def ask_all(self, questions: Sequence[Question]) -> None:
        for index, question in enumerate(questions):
            self.replies[question] = self._ask_enough(question, index)
            if self.run.has_failed_too_often:
                return
            if index + 1 == FIRST_FAILURES and self._never_moves(questions[index + 1 :]):
                return

    def too_slow(self) -> set[Any]:
        """The states at which it passed the time limit."""
        return {q.step.state for q, replies in self.replies.items() if replies[-1].is_late}

    def _ask(self, question: Question) -> Reply:
        return _ask(self.run, question.step, self.run.question_set.settings.seed)

    def _ask_enough(self, question: Question, index: int) -> list[Reply]:
        replies = [self._ask(question)]
        has_drawn = not self.varies_by_itself and self.run.has_drawn()
        self.uses_randomness |= has_drawn
        while not (replies[-1].fault or replies[-1].is_late):
            most = self._most_asks(question, index, has_drawn or self.varies_by_itself)
            is_steady = all(reply.value == replies[0].value for reply in replies)
            if len(replies) >= (min(most, STEADY) if is_steady else most):
                break
            replies.append(self._ask(question))
            if replies[-1].value != replies[0].value:
                self.uses_randomness = True
                self.varies_by_itself |= not has_drawn
        return replies

    @staticmethod
    def _most_asks(question: Question, index: int, is_random: bool) -> int:
        if is_random and index < SIMPLEST:
            return ASKS_THERE
        if question.is_hard:
            return 1
        if is_random:
            return ASKS_ELSEWHERE
        return TRIALS[index] if index < len(TRIALS) else 1

    def _never_moves(self, rest: Sequence[Question]) -> bool:
        """A function of an unknown form needn't be asked thousands of times."""
        if not near_misses.all_failed([(q, replies[0]) for q, replies in self.replies.items()]):
            return False
        others = spread([question for question in rest if not question.is_hard], SECOND_CHANCES)
        return all(near_misses.all_failed([(q, self._ask(q))]) for q in others)


class InMatches:
    """Asks each position in a new process, after the seat's earlier decisions in that match."""

    def __init__(self, run: GradingRun, too_slow: Container[Any]) -> None:
        self.run, self.too_slow = run, too_slow
        self.replies: dict[Question, list[Reply]] = {}
        self._seeds = itertools.count(run.question_set.settings.seed)

    def ask_all(self, questions: Sequence[Question]) -> None:
        for index, question in enumerate(questions):
            replies = self.replies[question] = [self.ask(question)]
            if self.run.has_drawn():
                most = STEADY if index < SIMPLEST else ASKS_ELSEWHERE
                while len(replies) < most and not replies[-1].fault:
                    replies.append(self.ask(question))
            if self.run.has_failed_too_often:
                return

    def ask(self, question: Question, *, reload: bool = False) -> Reply:
        seed = next(self._seeds)
        self.run.load(as_player=True, reload=reload)
        for step in self._earlier_decisions(question):
            _ask(self.run, step, seed)
        return _ask(self.run, question.step, seed)

    def _earlier_decisions(self, question: Question) -> list[Step]:
        game, step = question.game, question.step
        seat = game.turn(step.state)
        earlier: list[Step] = []
        while step.before and len(earlier) < EARLIER_DECISIONS:
            step = step.before
            if game.turn(step.state) == seat and step.state not in self.too_slow:
                earlier.append(step)
        return earlier[::-1]


def memory_matters(asked: InOneProcess) -> bool:
    """Would a match get a right answer where one process got a wrong one, or the other way round?

    That is checked at the first and last of its mistakes, and at two of its best moves.
    """
    right: list[Question] = []
    wrong: list[Question] = []
    mixed: list[Question] = []
    for question, replies in asked.replies.items():
        verdicts = {reply.is_right_at(question) for reply in replies}
        could_be_luck = asked.uses_randomness and len(replies) < STEADY
        if len(verdicts) == 2:
            mixed.append(question)
        elif not (replies[-1].is_late or could_be_luck):
            verdict_list = right if True in verdicts else wrong
            verdict_list.append(question)
    right = [question for question in right if question.decisive] or right
    checks = [(question, False) for question in spread(wrong, 2)]
    checks += [(question, True) for question in spread(right[len(right) // 2 :], 2)]
    with contextlib.closing(asked.run.unscored()) as run:
        matches = InMatches(run, asked.too_slow())
        if asked.varies_by_itself and mixed:  # That comes from memory, or from its own generator.
            first = matches.ask(mixed[0], reload=True).value
            return all(matches.ask(mixed[0], reload=True).value == first for _ in range(STEADY))
        for question, was_right in checks:
            reply = matches.ask(question)
            if reply.timed_out or run.time_outs:  # Its caches may only have made it quicker.
                return False
            if reply.is_right_at(question) != was_right:
                return True
    return False
