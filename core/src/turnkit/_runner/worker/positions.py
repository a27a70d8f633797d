"""A worker's copy of the match, which it keeps up to date from the names of the moves."""

import contextlib
from collections.abc import Sequence
from typing import Any

from turnkit._api.moves import move_named
from turnkit._base.errors import Unsupported
from turnkit._loading import sending
from turnkit._runner import replies
from turnkit._runner.worker.context import Context


class Positions:
    """The positions of the match so far, and the one in which the player is being asked."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.own_start = context.game.start()
        self._packed_start: bytes | None = None
        with contextlib.suppress(Unsupported):
            self._packed_start = sending.dumps(self.own_start)
        self._states = [self.own_start]
        self._names: list[str] = []
        self.current: Any = None
        """The position in which the player is being asked. It is None until the player starts."""
        self.is_up_to_date = False
        """Whether the moves that this worker knows lead to `current`."""

    def go_to_start(self) -> None:
        self.current = self._states[0]

    def go_to(self, position: tuple[bytes | None, int, list[str]] | bytes) -> bool:
        """Make this position the current one. Return False if its moves don't fit the rules."""
        if isinstance(position, bytes):
            self.is_up_to_date = False
            self.current = sending.loads(position, self._context.files)
        else:
            self.is_up_to_date = self.follow(*position)
            if not self.is_up_to_date:
                return False
            self.current = self._states[-1]
        return True

    def follow(self, start: bytes | None, kept: int, names: list[str]) -> bool:
        """Carry out a `Follow` request. Return False if its moves don't fit the rules."""
        game = self._context.game
        if kept > len(self._names):  # An earlier request has failed.
            return False
        try:
            if start:
                self._states[0] = self._first_position(start)
            del self._states[kept + 1 :]
            del self._names[kept:]
            for name in names:
                state = self._states[-1]
                self._states.append(game.apply(state, move_named(game, state, name)))
                self._names.append(name)
        except Exception:
            return False
        return True

    def history(self) -> Sequence[str]:
        """Return the names of all the moves so far."""
        if self.is_up_to_date:
            return self._names
        names: list[str] = self._context.referee.ask(replies.AskHistory())
        return names

    def _first_position(self, sent: bytes) -> Any:
        """Return the referee's start, since that may be random, unless pickling spoils states."""
        if self._packed_start is None or self._packed_start == sent:
            return self.own_start
        files = self._context.files
        survives_pickling = sending.loads(self._packed_start, files) == self.own_start
        return sending.loads(sent, files) if survives_pickling else self.own_start
