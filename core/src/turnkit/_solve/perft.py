"""Perft, the "performance test" of chess programs: counts every sequence of moves up to a depth.

If two programs give equal counts, that is good evidence that they have the same rules.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import Game, possible_moves
from turnkit._api.moves import position, stuck
from turnkit._base.errors import LimitReached, TurnkitError, Unsupported
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._rules.blame import legal_play
from turnkit._rules.purity import RulesWatch
from turnkit._solve.services import SMALL_MOVE, GameServices

MAX_DEPTH = 10_000


def perft(
    game: GameLike,
    depth: int,
    *,
    moves: str | Iterable[str] = (),
    plugins: Plugins | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[int]:
    """Return how many sequences there are of 1, 2, ... `depth` moves, those of chance too.

    A sequence that ends the game counts at its own length alone.
    """
    if not 1 <= depth <= MAX_DEPTH:
        raise TurnkitError(f"The depth must be from 1 to {MAX_DEPTH:,}.")
    plugins = plugins or Plugins()
    game = plugins.game(game)
    state = position(game, moves)
    with legal_play(game, state):
        watch = RulesWatch(game)
        # A small count is over before a compiler would be ready, so try plain Python first.
        with contextlib.suppress(LimitReached):
            return _watched_count(game, watch, state, depth, Budget(SMALL_MOVE))
        with contextlib.suppress(Unsupported):
            compiled = GameServices(game, plugins).offer()
            if compiled:
                return list(compiled.algorithm("perft")(state, depth, Budget(progress=progress)))
        return _watched_count(game, watch, state, depth, Budget(progress=progress))


def _watched_count(
    game: Game[Any, Any], watch: RulesWatch, state: Any, depth: int, budget: Budget
) -> list[int]:
    """Return the counts, unless the rules turn out not to be pure."""
    with watch.searching(state, budget):
        return _count(game, state, depth, budget)


def _count(game: Game[Any, Any], start: Any, depth: int, budget: Budget) -> list[int]:
    """Return the counts, by depth-first search."""
    counts = [0] * depth
    stack: list[Iterator[Any]] = [iter([start])]  # For each ply, the positions still to visit.
    while stack:
        for state in stack[-1]:
            if game.outcome(state) is not None:
                continue
            moves = possible_moves(game, state)
            if len(moves) == 0:
                raise stuck(game, state)
            counts[len(stack) - 1] += len(moves)
            budget.spend(len(moves))
            if len(stack) < depth:  # The moves of the last ply are counted, but never made.
                children = [game.apply(state, move) for move in moves]
                stack.append(iter(children))
                break
        else:  # Every position at this ply has been visited, so go back up.
            stack.pop()
    return counts
