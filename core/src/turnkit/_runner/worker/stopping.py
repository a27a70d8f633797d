"""Lets the referee cut a search short, as UGI's `stop` asks."""

import time

from turnkit._base.errors import LimitReached
from turnkit._runner import replies
from turnkit._runner.worker.referee import Referee

SECONDS_BETWEEN_QUESTIONS = 0.01


class StopListener:
    """A budget's `progress` function. It asks the referee whether the move is wanted at once."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._next_question_at = 0.0

    def __call__(self, positions: int) -> None:
        if time.perf_counter() <= self._next_question_at:
            return
        if self._referee.ask(replies.AskIsStopped()):
            raise LimitReached("The search was told to stop.")
        self._next_question_at = time.perf_counter() + SECONDS_BETWEEN_QUESTIONS
