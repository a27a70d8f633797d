"""What the loaded plugins can do for one game: the services behind a `Seat`."""

import contextlib
import functools
from typing import Any

from turnkit._api.game import Game, possible_moves
from turnkit._api.hidden import HiddenGame, needs_everything
from turnkit._api.player import Player, Seat
from turnkit._api.puzzle import InformedPuzzle, Puzzle
from turnkit._api.search import CompiledSearch, Solver
from turnkit._base.errors import TurnkitError, Unsupported
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._rules.blame import legal_play
from turnkit._rules.walks import reachable
from turnkit._solve.compiled import Compiled
from turnkit._solve.games import GameSolver
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.searches import Searches, lazy_watch

SMALL_MOVE = 30_000
"""Players never compile for moves that visit at most this many positions."""
SMALL_GAME = 8_000
"""Players never compile a game with at most this many positions."""


class GameServices:
    def __init__(self, game: Game[Any, Any], plugins: Plugins, *, is_timed: bool = False) -> None:
        self.game, self.plugins, self.is_timed = game, plugins, is_timed
        self._other: GameServices | None = None
        self._is_compiled = False
        self._watch = lazy_watch(game)

    def serving(self, seat: Seat) -> "GameServices":
        """A player may hand on a seat with other rules, or another time limit."""
        is_timed = seat.time_limit is not None
        for services in (self, self._other):
            if services and services.game is seat.game and services.is_timed == is_timed:
                return services
        self._other = GameServices(seat.game, self.plugins, is_timed=is_timed)
        return self._other

    def player(self, spec: str) -> Player:
        return self.plugins.player(spec)

    def warn(self, text: str) -> None:
        self.plugins.warn(text)

    def evaluated_by(self, function: Any) -> Game[Any, Any]:
        from turnkit._loading.evaluations import evaluated_by  # Most runs never need it.

        needs_everything("An evaluation", self.game)
        return evaluated_by(self.game, function, self.plugins._loader.files)

    def offer(self) -> CompiledSearch | None:
        """Compiled search for a job that is known to be large."""
        return None if isinstance(self.game, HiddenGame) else self._offer

    def equilibrium_solver(self) -> Any:
        return self.plugins._calls.equilibrium_solver(self.game)

    def solver(
        self, *, search: bool = False, compiled: bool = True, method: str | None = None
    ) -> GameSolver | PuzzleSolver:
        game = self.game
        needs_everything("Exact search", game)
        compile = (lambda: self._offer) if compiled else None
        searches = Searches(game, compile, self._watch, is_timed=self.is_timed)
        solver: GameSolver | PuzzleSolver
        formulas = [] if search else self.plugins._calls.formulas(game)
        has_shortcut = bool(formulas)
        if isinstance(game, Puzzle):
            solver = PuzzleSolver(game, searches, formulas, search=search, method=method)
            has_shortcut &= not isinstance(game, InformedPuzzle)  # It may only spot dead ends.
            has_shortcut |= not search and type(game).solution is not Puzzle.solution
        elif method:
            raise TurnkitError("A method can be chosen only for a puzzle. Leave it out.")
        else:
            solver = GameSolver(game, formulas, searches)
        if compiled and (self.is_timed or self._is_compiled):
            searches.prepare(None if has_shortcut else self.compiled())
        return solver

    def _refuse_impure_rules(self) -> None:
        start = self.game.start()
        with legal_play(self.game, start):
            self._watch().before(start)

    def compiled(self, work: int | None = None) -> CompiledSearch | None:
        if isinstance(self.game, HiddenGame):
            return None
        self._refuse_impure_rules()  # Whoever asks is about to search, compiled or not.
        if (work is not None and work <= SMALL_MOVE) or self._is_small:
            return None
        self._is_compiled = True
        return self._offer

    @functools.cached_property
    def _offer(self) -> Compiled | None:
        tell = functools.partial(self.plugins._calls.say_plain, self.game)
        try:
            offer = self.plugins._calls.compile(self.game)
        except Unsupported as reason:
            tell(reason)
            return None
        return Compiled(offer, tell) if offer else None

    @functools.cached_property
    def _is_small(self) -> bool:
        game, edges = self.game, 0
        with contextlib.suppress(Exception):  # A fault in the rules shows when play gets there.
            for count, step in enumerate(reachable(game)):
                if game.outcome(step.state) is None:
                    edges += len(possible_moves(game, step.state))
                if count >= SMALL_GAME or edges > 10 * SMALL_GAME:
                    return False
            return True
        return False


def solver(game: GameLike, plugins: Plugins | None = None, *, search: bool = False) -> Solver:
    """An exact solver for many positions of one game. With `search` it uses no formula."""
    plugins = plugins or Plugins()
    return GameServices(plugins.game(game), plugins).solver(search=search)
