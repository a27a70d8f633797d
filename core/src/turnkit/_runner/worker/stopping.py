"""Lets the referee cut a search short, as UGI's `stop` asks."""

import time
from collections.abc import Callable

from turnkit._base.errors import LimitReached
from turnkit._runner.protocol import Reply

ASKING_SECONDS = 0.01


class StopListener:
    """A budget's `progress`. Now and then, it asks the referee whether the move is wanted now."""

    def __init__(self, tell: Callable[[Reply], object]) -> None:
        self._tell = tell
        self._next_question = 0.0

    def __call__(self, positions: int) -> None:
        if time.perf_counter() > self._next_question:
            if self._tell({"ask": "is_stopped"}):
                raise LimitReached("The search was told to stop.")
            self._next_question = time.perf_counter() + ASKING_SECONDS
