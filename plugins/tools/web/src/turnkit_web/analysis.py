"""Works out what each move is worth. This code runs in a worker's process."""

import contextlib
import functools
import itertools
from typing import Any, NamedTuple

import turnkit
from turnkit import (
    CHANCE,
    AnyGame,
    Budget,
    HiddenGame,
    InformedPuzzle,
    LimitReached,
    Moved,
    Plugins,
    Puzzle,
    Seen,
    TurnkitError,
    Unsupported,
    toolkit,
)

EXACT_SECONDS = 1.5
ESTIMATE_SECONDS = 1.0
EQUILIBRIUM_SECONDS = 6.0
SOLUTION_SECONDS = 20.0
MAX_MOVES = 2_000
MAX_HISTORIES = 400_000
MAX_SOLUTION_LENGTH = 5_000

WORST_RANK = -1e300
"""It stands for minus infinity, which JSON lacks."""
RANK_PER_PLY = 1e-9
"""So much rank is given for winning one ply sooner, or for losing one ply later."""


class MoveValue(NamedTuple):
    """What one move is worth."""

    name: str
    text: str
    """The figure as the page shows it, such as "win 3" or "~55%"."""
    rank: float
    """A number to sort by. The higher it is, the better the move."""


class Values(NamedTuple):
    """What the moves of one position are worth. It leaves the worker as JSON, so as lists."""

    caption: str
    """What kind of figures these are."""
    moves: list[MoveValue]


class Analyst:
    """Answers the questions about one game. It lasts as long as its worker, as do its tables.

    Each public method takes `names`, the moves that lead from the start to the position.
    """

    game: AnyGame
    """The game comes with each question, and is the same each time."""

    def __init__(self) -> None:
        self._may_have_equilibrium = True

    def __call__(self, game: AnyGame, method: str, *arguments: Any) -> Any:
        """Call the method with this name. A worker can load only something that is callable."""
        self.game = game
        return getattr(self, method)(*arguments)

    def values(self, names: list[str]) -> Values:
        """Return exact values if they can be found quickly, and else estimates."""
        game = self.game
        state = turnkit.position(game, names)
        if game.outcome(state) is not None or game.turn(state) == CHANCE:
            return Values("", [])
        listed = itertools.islice(game.moves(state), MAX_MOVES)
        moves = {game.format_move(state, move): move for move in listed}
        with contextlib.suppress(LimitReached, Unsupported):
            return self._exact_values(state, moves)
        if isinstance(game, InformedPuzzle):
            return _lower_bounds(game, state, moves)
        return self._estimates(names)

    def probabilities(self, seen: Seen, names: list[str]) -> Values:
        """In a hidden game, return an equilibrium's probabilities, or else estimates.

        The `names` include secret moves. They reach only the referee of the estimates' match,
        which tells the bot no more than `seen`.
        """
        if not self._may_have_equilibrium:
            return self._estimates(names)
        self._may_have_equilibrium = False  # If solving fails, it isn't tried again.
        with contextlib.suppress(LimitReached, Unsupported):
            equilibrium = self._equilibrium
            self._may_have_equilibrium = True
            about = "" if equilibrium.exact else "~"
            moves = [
                MoveValue(name, f"{about}{probability:.0%}", probability)
                for name, probability in equilibrium.strategy(seen).items()
            ]
            return Values("How often an equilibrium plays each", moves)
        return self._estimates(names)

    def solution(self, names: list[str]) -> list[str] | None:
        """Return the moves that solve a puzzle from here, or None if there are none."""
        budget = Budget(seconds=SOLUTION_SECONDS)
        found = turnkit.solve_puzzle(self.game, names, budget=budget, plugins=self._plugins)
        moves = [name for name, _ in itertools.islice(found.steps, MAX_SOLUTION_LENGTH)]
        return moves or None

    @functools.cached_property
    def _plugins(self) -> Plugins:
        return Plugins(warn=lambda text: None)

    @functools.cached_property
    def _solver(self) -> turnkit.Solver:
        game = toolkit.perfect_information(self.game, "An exact value")
        return turnkit.solver(game, self._plugins)

    @functools.cached_property
    def _equilibrium(self) -> turnkit.HiddenSolution:
        assert isinstance(self.game, HiddenGame)
        budget = Budget(MAX_HISTORIES, EQUILIBRIUM_SECONDS)
        return turnkit.solver(self.game, self._plugins).solve(budget)

    def _exact_values(self, state: Any, moves: dict[str, Any]) -> Values:
        budget = Budget(seconds=EXACT_SECONDS)
        if turnkit.traits(self.game).is_puzzle:
            costs = [self._least_cost(state, name, move, budget) for name, move in moves.items()]
            return Values("The least cost of a solution", costs)
        values = [self._exact_value(state, name, move, budget) for name, move in moves.items()]
        return Values("Exact values", values)

    def _exact_value(self, state: Any, name: str, move: Any, budget: Budget) -> MoveValue:
        game = toolkit.perfect_information(self.game, "An exact value")
        child = game.apply(state, move)
        answer = self._solver.solve(child, budget)
        value = toolkit.value_for(game.turn(state), answer.value, game, child)
        if self._has_chance or value not in (-1, 0, 1):
            # Rounding lets moves tie whose values differ only by floating-point error.
            return MoveValue(name, self._in_words(value), round(value, 9))
        if value == 0:
            return MoveValue(name, "draw", 0)
        result = "win" if value > 0 else "loss"
        if answer.plies is None:
            return MoveValue(name, result, value)
        plies = answer.plies + 1
        return MoveValue(name, f"{result} {plies}", value * (1 - RANK_PER_PLY * plies))

    @functools.cached_property
    def _has_chance(self) -> bool:
        return turnkit.traits(self.game).has_chance

    def _least_cost(self, state: Any, name: str, move: Any, budget: Budget) -> MoveValue:
        assert isinstance(self.game, Puzzle)
        answer = self._solver.solve(self.game.apply(state, move), budget)
        if answer.value < 0:
            return MoveValue(name, "none", WORST_RANK)
        if answer.cost is None:
            raise Unsupported("The puzzle is solvable, but its least cost is not known.")
        cost = toolkit.cost_of(self.game, state, move) + answer.cost
        return MoveValue(name, f"{cost:g}", -cost)

    def _in_words(self, value: float) -> str:
        """Return a value as a chance of winning if the game has one, and else as a payoff."""
        rate = toolkit.win_rate(self.game, value)
        return f"{value:+.3g}" if rate is None else f"{rate:.0%}"

    def _estimates(self, names: list[str]) -> Values:
        """Let the player `mcts` make one move, and return the candidates that it reports."""
        players = ["random"] * self.game.seats
        seat = self.game.turn(turnkit.position(self.game, names))
        players[seat] = f"mcts:seconds={ESTIMATE_SECONDS}"
        events: list[Any] = []
        try:
            turnkit.play(
                self.game,
                players,
                moves=names,
                max_moves=len(names) + 1,
                plugins=self._plugins,
                watch=events.append,
                verbose=True,
            )
        except TurnkitError as error:
            return Values(f"There is no exact value, and no estimate: {error}", [])
        moves = []
        for event in events:
            if isinstance(event, Moved):
                for place, candidate in enumerate(event.notes.get("candidates", ())):
                    text = f"~{self._in_words(candidate['value'])}"
                    moves.append(MoveValue(candidate["move"], text, rank=-place))
        return Values("Estimates, from many random games", moves)


def _lower_bounds(puzzle: InformedPuzzle[Any, Any], state: Any, moves: dict[str, Any]) -> Values:
    """Return, for each move, its own cost plus the heuristic's bound on the rest."""
    bounds = []
    for name, move in moves.items():
        bound = toolkit.cost_of(puzzle, state, move) + puzzle.heuristic(puzzle.apply(state, move))
        bounds.append(MoveValue(name, f"≥{bound:g}", max(-bound, WORST_RANK)))
    return Values("At least, by the heuristic", bounds)


def ask(analyst: Analyst, game: AnyGame, method: str, *arguments: Any) -> Any:
    """Pass a question on to the analyst. `Process.call` runs this function in the worker."""
    return analyst(game, method, *arguments)
