"""Turns a player's exception into a reply, and finds out later whether the rules were to blame."""

from typing import Any

from turnkit._api.hidden import AnyGame
from turnkit._api.player import Fault
from turnkit._base.errors import their_traceback
from turnkit._rules.blame import cause_of, fault_of_game
from turnkit._runner import replies
from turnkit._runner.protocol import PASSED_ON

THOROUGH_DIAGNOSES = 3
"""A thorough diagnosis is a search, so a player that keeps failing gets only so many."""


class Failures:
    """Remembers the latest exception, with the position in which it was raised."""

    def __init__(self) -> None:
        self._error: BaseException | None = None
        self._state: Any = None
        self._diagnoses = 0

    def report(self, error: BaseException, state: Any) -> replies.Failed:
        """Return the reply for an exception. `state` is None if the player had not started."""
        self._error = error
        self._state = state
        cause = cause_of(error)
        answer = None
        if isinstance(error, Fault) and error.answer is not None:
            answer = str(error.answer)
        passed_on = [kind.__name__ for kind in PASSED_ON if isinstance(error, kind)]
        raised = passed_on[0] if passed_on else None
        return replies.Failed(cause.message, cause.kind, cause.traceback, answer, raised)

    def diagnose(self, game: AnyGame) -> replies.RulesFailed | replies.Done:
        """Return `RulesFailed` if the game's rules caused the latest exception."""
        if self._error is None or self._state is None:
            return replies.Done()
        self._diagnoses += 1
        is_thorough = self._diagnoses <= THOROUGH_DIAGNOSES
        fault = fault_of_game(game, self._state, self._error, thorough=is_thorough)
        if fault is None:
            return replies.Done()
        moves = list(fault.step.names(game)) if fault.step else None
        return replies.RulesFailed(str(fault), their_traceback(fault), moves)
