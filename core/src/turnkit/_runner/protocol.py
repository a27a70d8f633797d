"""The terms that a referee and its workers agree on.

The referee sends one of the `requests`, and then waits. The worker may send any number of notices
and questions, and ends with one of the `replies`.
"""

import attrs

from turnkit._api.budget import DEFAULT_MEGABYTES
from turnkit._api.clock import Clock
from turnkit._api.player import Quit, Undo
from turnkit._base.errors import LimitReached, Unsupported

START_SECONDS = 60.0
"""The time that is allowed for loading, for starting, and for any other request but a move."""

PASSED_ON = (Undo, Quit, EOFError, LimitReached, Unsupported, KeyboardInterrupt)
"""The exceptions of an attended player that are raised again in the referee's process."""


@attrs.frozen(kw_only=True)
class Terms:
    """The conditions under which players are run."""

    time_limit: float | None = None
    """The seconds for a move, as the player is told them."""
    patience: float | None = None
    """The seconds for a move, as they are enforced."""
    megabytes: int | None = None
    """The memory that a player may add to its worker."""
    is_attended: bool = False
    """Whether a person attends. Players then share the caller's terminal, and may undo and quit."""
    terminals: tuple[str, ...] = ()
    """The names of the caller's streams, `stdout` and `stderr`, that are terminals."""
    hash_seed: int = 0
    """PYTHONHASHSEED. It is fixed, so that a bot that loops over a set of strings repeats."""
    is_background: bool = False
    """Whether workers give way to the machine's other work."""
    clock: Clock | None = None
    """The clock as it stands before a match. For moves, it takes the place of `patience`."""

    @property
    def search_megabytes(self) -> int:
        """The memory for a search. The other half is for Python, the plugins and compiled code."""
        return self.megabytes // 2 if self.megabytes else DEFAULT_MEGABYTES

    @property
    def start_seconds(self) -> float | None:
        """The time limit for a request that is not a move. A person may take any time."""
        return None if self.is_attended else START_SECONDS
