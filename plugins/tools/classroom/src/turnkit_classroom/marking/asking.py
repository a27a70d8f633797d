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

# A player that uses randomness is asked each position several times, and the simplest most often.
SIMPLEST = 100
ASKS_AT_SIMPLEST = 60
ASKS_ELSEWHERE = 4
STEADY = 12
"""So many equal answers in a row end the asking."""
ASKS_AT_FIRST_POSITIONS = [STEADY] * 2 + [2] * 18
"""Every player is asked the first positions so often, since its own generator can't be watched."""
FIRST_FAILURES = 20
"""A player that fails at so many first positions may be of an unknown form."""
SECOND_CHANCES = 30
"""Such a player is tried at so many other positions before the asking ends."""
EARLIER_DECISIONS = 20
"""At most so many of a match's decisions are asked before the one that is marked."""
MEMORY_CHECKS = 2
"""So many mistakes, and so many best moves, are asked again as a match would ask them."""


def _ask_move(run: GradingRun, step: Step, seed: int) -> Reply:
    """Return the player's reply at one position."""
    game = run.question_set.judge.game
    history = functools.partial(step.names, game)

    def request(process: Process) -> str:
        return process.move(step.state, game.turn(step.state), seed, history)

    return run.ask(request, as_player=True)


class InOneProcess:
    """Asks every position in the same process."""

    def __init__(self, run: GradingRun) -> None:
        self.run = run
        self.replies: dict[Question, list[Reply]] = {}
        self.uses_randomness = False
        self.varies_by_itself = False
        """Has the player changed an answer without drawing from a generator that is watched?"""

    def ask_all(self, questions: Sequence[Question]) -> None:
        """Fill `replies`, unless the player fails so often that going on would be pointless."""
        for index, question in enumerate(questions):
            self.replies[question] = self._ask_repeatedly(question, index)
            if self.run.has_failed_too_often:
                return
            if index + 1 == FIRST_FAILURES and self._never_moves(questions[index + 1 :]):
                return

    def too_slow(self) -> set[Any]:
        """Return the states at which the player passed the time limit."""
        return {question.state for question, replies in self.replies.items() if replies[-1].is_late}

    def _ask(self, question: Question) -> Reply:
        return _ask_move(self.run, question.step, self.run.question_set.settings.seed)

    def _ask_repeatedly(self, question: Question, index: int) -> list[Reply]:
        """Return enough replies to show whether the player's answer varies, and how."""
        first = self._ask(question)
        replies = [first]
        has_drawn = not self.varies_by_itself and self.run.has_drawn()
        if has_drawn:
            self.uses_randomness = True
        while not (replies[-1].fault or replies[-1].is_late):
            most = _most_asks(question, index, is_random=has_drawn or self.varies_by_itself)
            if all(reply.value == first.value for reply in replies):
                most = min(most, STEADY)
            if len(replies) >= most:
                break
            replies.append(self._ask(question))
            if replies[-1].value != first.value:
                self.uses_randomness = True
                if not has_drawn:
                    self.varies_by_itself = True
        return replies

    def _never_moves(self, rest: Sequence[Question]) -> bool:
        """Has the player failed so far, and does it fail at a sample of the other positions too?

        A function of an unknown form needn't be asked thousands of times.
        """
        if not all(near_misses.is_failure(replies[0]) for replies in self.replies.values()):
            return False
        others = spread([question for question in rest if not question.is_hard], SECOND_CHANCES)
        return all(near_misses.is_failure(self._ask(question)) for question in others)


def _most_asks(question: Question, index: int, *, is_random: bool) -> int:
    """Return how often to ask the question that has this index among all."""
    if is_random and index < SIMPLEST:
        return ASKS_AT_SIMPLEST
    if is_random and question.is_first:  # It weighs so much that one lucky guess would show.
        return ASKS_AT_SIMPLEST
    if question.is_hard:
        return 1
    if is_random:
        return ASKS_ELSEWHERE
    if index < len(ASKS_AT_FIRST_POSITIONS):
        return ASKS_AT_FIRST_POSITIONS[index]
    return 1


class InMatches:
    """Asks each position in a new process, after the seat's earlier decisions in that match."""

    def __init__(self, run: GradingRun, too_slow: Container[Any]) -> None:
        self.run = run
        self.too_slow = too_slow
        """The states that are left out of the earlier decisions, as they would take too long."""
        self.replies: dict[Question, list[Reply]] = {}
        self._seeds = itertools.count(run.question_set.settings.seed)

    def ask_all(self, questions: Sequence[Question]) -> None:
        """Fill `replies`, unless the player fails too often."""
        for index, question in enumerate(questions):
            replies = [self.ask(question)]
            if self.run.has_drawn():
                most = STEADY if index < SIMPLEST else ASKS_ELSEWHERE
                while len(replies) < most and not replies[-1].fault:
                    replies.append(self.ask(question))
            self.replies[question] = replies
            if self.run.has_failed_too_often:
                return

    def ask(self, question: Question, *, reload: bool = False) -> Reply:
        """Return the reply in one new match. With `reload`, the file is also run again for it."""
        seed = next(self._seeds)
        self.run.load(as_player=True, reload=reload)
        for step in self._earlier_decisions(question):
            _ask_move(self.run, step, seed)
        return _ask_move(self.run, question.step, seed)

    def is_steady(self, question: Question) -> bool:
        """Return whether the player gives the same answer after each of many fresh starts."""
        first = self.ask(question, reload=True).value
        return all(self.ask(question, reload=True).value == first for _ in range(STEADY))

    def _earlier_decisions(self, question: Question) -> list[Step]:
        """Return the seat's last decisions on the way to the question, in the order of play."""
        game = question.game
        seat = game.turn(question.state)
        earlier: list[Step] = []
        question_set = self.run.question_set
        # In a game that is too large to solve, a search would never finish at the earlier ones.
        late = {each.state for each in question_set.moves()} if question_set.is_late_only else None
        step = question.step.before
        while step is not None and len(earlier) < EARLIER_DECISIONS:
            if late is not None and step.state not in late:
                break
            if game.turn(step.state) == seat and step.state not in self.too_slow:
                earlier.append(step)
            step = step.before
        earlier.reverse()
        return earlier


def memory_matters(asked: InOneProcess) -> bool:
    """Would a match get a right answer where one process got a wrong one, or the other way round?

    That is checked at the first and the last of the player's mistakes, and at two of its later
    best moves, by which time it has had the most to remember.
    """
    right, wrong, mixed = _sorted_by_verdict(asked)
    right = [question for question in right if question.decisive] or right
    later_right = right[len(right) // 2 :]
    checks = spread(wrong, MEMORY_CHECKS) + spread(later_right, MEMORY_CHECKS)
    with contextlib.closing(asked.run.unscored()) as run:
        matches = InMatches(run, asked.too_slow())
        if asked.varies_by_itself and mixed:
            # The answers vary by memory, or by the player's own generator. Only a generator would
            # also make them vary from one fresh start to the next.
            return matches.is_steady(mixed[0])
        for question in checks:
            reply = matches.ask(question)
            if reply.is_time_out or run.time_outs:  # Its caches may only have made it quicker.
                return False
            was_right = question in later_right
            if reply.is_right_at(question) != was_right:
                # Without a watched generator, the difference may come from one that is not watched.
                return asked.uses_randomness or matches.is_steady(question)
    return False


def _sorted_by_verdict(
    asked: InOneProcess,
) -> tuple[list[Question], list[Question], list[Question]]:
    """Return the questions at which the replies were always right, always wrong, and mixed.

    A question is left out if its reply was late, or if its few equal replies could be luck.
    """
    right = []
    wrong = []
    mixed = []
    for question, replies in asked.replies.items():
        verdicts = [reply.is_right_at(question) for reply in replies]
        could_be_luck = asked.uses_randomness and len(replies) < STEADY
        if any(verdicts) and not all(verdicts):
            mixed.append(question)
        elif replies[-1].is_late or could_be_luck:
            continue
        elif all(verdicts):
            right.append(question)
        else:
            wrong.append(question)
    return right, wrong, mixed
