"""Perft: counts every sequence of moves. Equal counts are good evidence of equal rules."""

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
    """How many sequences there are of 1, 2, ... `depth` moves, those of chance too.

    A sequence that ends the game counts at its own length alone.
    """
    if not 1 <= depth <= MAX_DEPTH:
        raise TurnkitError(f"The depth must be from 1 to {MAX_DEPTH:,}.")
    plugins = plugins or Plugins()
    game = plugins.game(game)
    state = position(game, moves)
    with legal_play(game, state):
        watch = RulesWatch(game)
        with contextlib.suppress(LimitReached):
            return _watched_count(game, watch, state, depth, Budget(SMALL_MOVE))
        with contextlib.suppress(Unsupported):
            if offer := GameServices(game, plugins).offer():
                return list(offer.algorithm("perft")(state, depth, Budget(progress=progress)))
        return _watched_count(game, watch, state, depth, Budget(progress=progress))


def _watched_count(
    game: Game[Any, Any], watch: RulesWatch, state: Any, depth: int, budget: Budget
) -> list[int]:
    with watch.searching(state, budget):
        return _count(game, state, depth, budget)


def _count(game: Game[Any, Any], start: Any, depth: int, budget: Budget) -> list[int]:
    counts = [0] * depth
    stack: list[Iterator[Any]] = [iter([start])]
    while stack:
        for state in stack[-1]:
            if game.outcome(state) is None:
                moves = possible_moves(game, state)
                if not len(moves):
                    raise stuck(game, state)
                counts[len(stack) - 1] += len(moves)
                budget.spend(len(moves))
                if len(stack) < depth:
                    stack.append(iter([game.apply(state, move) for move in moves]))
                    break
        else:
            stack.pop()
    return counts
