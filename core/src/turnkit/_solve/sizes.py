"""Measures a game, to tell whether compiling would repay. It counts work, and reads no clock."""

import contextlib
import functools
import random
import sys
from typing import Any

from turnkit._api.game import Rules, possible_moves
from turnkit._rules.walks import random_play, reachable

SMALL_GAME = 8_000
"""Players never compile a game with at most this many positions."""

_TELLING_POSITIONS = 300
"""In a small game, so many late positions of random games are nearly sure to hold one twice."""
_MAX_GAMES, _MAX_PLIES = 100, 300
_TRACED_PLIES = 20


class Size:
    """How large one game is. A fault in its rules is passed over, since play will show it."""

    def __init__(self, game: Rules[Any, Any]) -> None:
        self.game = game

    @functools.cached_property
    def is_small(self) -> bool:
        """Whether the whole game has so few positions and moves that compiling wouldn't repay."""
        game, edges = self.game, 0
        with contextlib.suppress(Exception):
            if self._games_never_meet():
                return False
            for count, step in enumerate(reachable(game)):
                if game.outcome(step.state) is None:
                    edges += len(possible_moves(game, step.state))
                if count >= SMALL_GAME or edges > 10 * SMALL_GAME:
                    return False
            return True
        return False

    def _games_never_meet(self) -> bool:
        """Return whether random games share no late position. That soon tells a large game."""
        rng = random.Random(0)
        seen: set[Any] = set()
        for number in range(_MAX_GAMES):
            states = [step.state for step in random_play(self.game, rng, _MAX_PLIES)]
            late = set(states[len(states) // 2 :])
            if late & seen:
                return False
            seen |= late
            if number > 0 and len(seen) >= _TELLING_POSITIONS:
                return True
        return False

    @functools.cached_property
    def lines_a_position(self) -> int:
        """About how many lines of Python it takes to make a random move."""
        lines, positions = 0, 1

        def count(frame: Any, event: str, argument: Any) -> Any:
            nonlocal lines
            lines += 1
            return count

        walk = random_play(self.game, random.Random(0), _TRACED_PLIES)
        tracer_before = sys.gettrace()
        try:
            next(walk)  # That is the start, which may take any work to set up.
            sys.settrace(count)
            positions = max(1, len(list(walk)))
        except Exception:
            pass
        finally:
            sys.settrace(tracer_before)
        return max(1, lines // positions)


def size_of(game: Rules[Any, Any]) -> Size:
    """Return a game's size. Equal games share one, so that each new match needn't measure it."""
    try:
        return _shared_size(game)
    except TypeError:  # The game can't be hashed.
        return Size(game)


_shared_size = functools.lru_cache(maxsize=16, typed=True)(Size)
