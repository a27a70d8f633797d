"""What the loaded plugins can do for one game: the services behind a `Seat`."""

import functools
from typing import Any

from turnkit._api.errors import Unsupported
from turnkit._api.game import Compilable, Game, possible_moves
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import CompiledSearch, Solver
from turnkit._host.registry import Plugins
from turnkit._solve.games import GameSolver
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.searches import SMALL_JOB, Searches

SMALL_GAME = 8_000
"""Players never compile a game with at most this many positions."""


class GameServices:
    def __init__(self, game: Game[Any, Any], plugins: Plugins) -> None:
        self.game = game
        self.plugins = plugins

    def solver(self, *, search: bool = False, compiled: bool = True) -> GameSolver | PuzzleSolver:
        searches = Searches(self.game, self._compile if compiled else None)
        if isinstance(self.game, Puzzle):
            return PuzzleSolver(self.game, searches, search=search)
        return GameSolver(self.game, [] if search else self.plugins._formulas(self.game), searches)

    def compiled(self, work: int | None = None) -> CompiledSearch | None:
        if (work is not None and work <= SMALL_JOB) or self._is_small:
            return None
        return self._compile()

    def _compile(self) -> CompiledSearch | None:
        try:
            return self.plugins._compile(self.game)
        except Unsupported:
            return None

    @functools.cached_property
    def _is_small(self) -> bool:
        game = self.game
        if not isinstance(game, Compilable):  # Counting would be wasted, and may be slow.
            return False
        seen, todo, edges = {game.start()}, [game.start()], 0
        while todo and len(seen) <= SMALL_GAME and edges <= 10 * SMALL_GAME:
            state = todo.pop()
            for move in possible_moves(game, state) if game.outcome(state) is None else ():
                edges += 1
                if (child := game.apply(state, move)) not in seen:
                    seen.add(child)
                    todo.append(child)
        return not todo


def solver(game: Game[Any, Any], plugins: Plugins | None = None, *, search: bool = False) -> Solver:
    """An exact solver for many positions of one game. With `search` it uses no formula."""
    return GameServices(game, plugins or Plugins()).solver(search=search)
