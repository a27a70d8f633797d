"""What the loaded plugins can do for one game: the services behind a `Seat`."""

import functools
from collections.abc import Callable
from typing import Any, overload

import attrs

from turnkit._api.budget import DEFAULT_MEGABYTES, Budget
from turnkit._api.compiled_functions import CallTerms
from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame, HiddenGame, perfect_information
from turnkit._api.player import Player, Result, Seat
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import CompiledSearch, Solver
from turnkit._api.solvers import HiddenSolver
from turnkit._api.traits import traits
from turnkit._base.errors import TurnkitError, Unsupported
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins, Session, session_of
from turnkit._plugins.solvers import hidden_solver, position_solvers
from turnkit._rules.blame import legal_play
from turnkit._solve.compiled import Compiled
from turnkit._solve.games import GameSolver
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.searches import Searches, lazy_watch
from turnkit._solve.sizes import size_of

SMALL_MOVE = 30_000
SMALL_MOVE_LINES = 10_000_000
"""Players don't compile for moves that visit fewer positions, and run fewer lines, than these."""


class GameServices:
    """Makes solvers and compiled search for one game, and shares the compiled rules among them."""

    def __init__(self, game: AnyGame, plugins: Plugins, *, is_timed: bool = False) -> None:
        """`is_timed` says that a move has a strict time limit, which leaves no time to compile."""
        self.game, self.plugins, self.is_timed = game, plugins, is_timed
        self._session = session_of(plugins)
        self._other: GameServices | None = None
        self._is_compiled = False
        self._watch = lazy_watch(game)

    def serving(self, seat: Seat[AnyGame]) -> "GameServices":
        """Return the services for a seat. A player may have given it other rules or limits."""
        is_timed = seat.time_limit is not None
        for services in (self, self._other):
            if services and services.game is seat.game and services.is_timed == is_timed:
                return services
        self._other = GameServices(seat.game, self.plugins, is_timed=is_timed)
        return self._other

    def player(self, spec: str) -> Player:
        """Return the installed player of that name."""
        return self.plugins.player(spec)

    def warn(self, text: str) -> None:
        """Tell the user of a problem that doesn't stop the work."""
        self.plugins.warn(text)

    def evaluated_by(self, function: Any) -> Game[Any, Any]:
        """Return a copy of the game whose `evaluate` is this function."""
        from turnkit._loading.evaluations import evaluated_by  # Most runs never need it.

        game = perfect_information(self.game, "An evaluation")
        return evaluated_by(game, function, self._session.loader.files)

    def any_solver(self, *, search: bool = False, compiled: bool = True) -> Solver | HiddenSolver:
        """Return the solver that suits the game, whether it is hidden or not."""
        if isinstance(self.game, HiddenGame):
            return hidden_solver(self._session.hooks, self.game)
        return self.solver(search=search, compiled=compiled)

    def solver(
        self, *, search: bool = False, compiled: bool = True, method: str | None = None
    ) -> GameSolver | PuzzleSolver:
        """Return a new exact solver. With `search` it asks no plugin's formula or solver first."""
        game = perfect_information(self.game, "Exact search")
        if method and not traits(game).is_puzzle:
            raise TurnkitError(
                "A method can be chosen only for a puzzle, and this is a game. Leave out --method."
            )
        searches = Searches(
            game, self.offer if compiled else None, self._watch, is_timed=self.is_timed
        )
        plugin_solvers = [] if search else position_solvers(self._session.hooks, game)
        solver: GameSolver | PuzzleSolver
        if isinstance(game, Puzzle):
            solver = PuzzleSolver(game, searches, plugin_solvers, search=search, method=method)
        else:
            solver = GameSolver(game, plugin_solvers, searches)
        if compiled and (self.is_timed or self._is_compiled):
            # An informed puzzle's formula may only spot dead ends, and leave the rest to search.
            has_shortcut = bool(plugin_solvers) and not traits(game).is_informed
            has_own_solution = traits(game).has_solution and not search
            # Decide now whether to compile, so that no move has to wait for that.
            will_search = not (has_shortcut or has_own_solution)
            searches.prepare(self.compiled() if will_search else None)
        return solver

    def is_worth_compiling(self, work: int | None) -> bool:
        """Return whether both the game and the `work` of a move are large enough."""
        game, size = self.game, size_of(self.game)
        start = game.start()
        with legal_play(game, start):  # The caller is about to search, so refuse impure rules.
            self._watch().before(start)
        if work is not None and work <= min(SMALL_MOVE, SMALL_MOVE_LINES // size.lines_a_position):
            return False
        # A small game is soon searched to its end. A hidden one is sampled again and again.
        is_worth = isinstance(game, HiddenGame) or not size.is_small
        self._is_compiled = self._is_compiled or is_worth
        return is_worth

    def compiled(self, work: int | None = None) -> CompiledSearch | None:
        """Return compiled search, unless the game or the `work` of a move is too small for it."""
        if isinstance(self.game, HiddenGame) or not self.is_worth_compiling(work):
            return None
        return self.offer()

    def compile(
        self, function: Callable[..., Any], trial: tuple[Any, ...], megabytes: int
    ) -> Callable[..., Any] | None:
        """Return a player's search as machine code, or None. The user is told why it stops."""
        tell = functools.partial(_say_plain, self._session, type(self.game).__name__)
        terms = CallTerms(self.plugins.warn, megabytes=megabytes)
        try:
            runner = self._session.hooks.call("turnkit_compile_function", function=function)
            if runner is None:
                return None
            runner.check(trial, terms)
        except Unsupported as reason:
            tell(reason)
            return None

        def run(*arguments: Any) -> Any:
            budgets = [each for each in arguments if isinstance(each, Budget)]
            can_wait = all(budget.seconds is None for budget in budgets)
            try:
                return runner.run(arguments, attrs.evolve(terms, may_compile=can_wait))
            except Unsupported as reason:
                tell(reason)
                raise

        return run

    def offer(self) -> Compiled | None:
        """Return compiled search for a job that is known to be large, if a plugin offers any."""
        return self._offer

    @functools.cached_property
    def _offer(self) -> Compiled | None:
        if traits(self.game).is_hidden:
            return None
        # A method of `self` would make a reference cycle, and keep large tables alive too long.
        tell = functools.partial(_say_plain, self._session, type(self.game).__name__)
        try:
            offer = self._session.hooks.call("turnkit_compile", game=self.game)
        except Unsupported as reason:
            tell(reason)
            return None
        return Compiled(offer, tell) if offer else None


def compile_search(
    plugins: Plugins, search: Callable[..., Result], *trial: Any
) -> Callable[..., Result] | None:
    """Like `Seat.compile`, for a command. The first of the `trial` arguments is the game."""
    game = trial[0]
    lazy_watch(game)().before(game.start())
    return GameServices(game, plugins).compile(search, trial, DEFAULT_MEGABYTES)


def _say_plain(session: Session, name: str, reason: Unsupported) -> None:
    """Tell the user why a game is not compiled, once for each class of game."""
    text = f"{name} runs in plain Python, which is far slower. {reason}"
    session.warn_once(f"{name} is plain", text)


@overload
def solver(
    game: Game[Any, Any],
    plugins: Plugins | None = None,
    *,
    search: bool = False,
    compiled: bool = True,
) -> Solver: ...
@overload
def solver(game: HiddenGame[Any, Any], plugins: Plugins | None = None) -> HiddenSolver: ...
@overload
def solver(
    game: str | type, plugins: Plugins | None = None, *, search: bool = False, compiled: bool = True
) -> Solver | HiddenSolver: ...
def solver(
    game: GameLike, plugins: Plugins | None = None, *, search: bool = False, compiled: bool = True
) -> Solver | HiddenSolver:
    """Return an exact solver for many positions of one game, or the solver of a hidden game.

    With `search` it asks no plugin's formula or solver. Without `compiled` it is plain Python.
    """
    plugins = plugins or Plugins()
    return GameServices(plugins.game(game), plugins).any_solver(search=search, compiled=compiled)
