"""What each move is worth. These functions run in a worker, and return lists."""

import contextlib
import functools
import itertools
from typing import Any

import turnkit
from turnkit import (
    CHANCE,
    Budget,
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

EXACT_SECONDS, ESTIMATE_SECONDS, SOLUTION_SECONDS = 1.5, 1.0, 20.0
MAX_MOVES, MAX_HISTORIES, MAX_SOLUTION = 2_000, 400_000, 5_000

Values = list[Any]
"""What the figures are; then each move's name, figure in words, and rank (high is good)."""


class Analyst:
    """It lasts as long as its worker, and so does what its solver has learned."""

    def __init__(self) -> None:
        self.game: Any = None
        self.is_solvable = True

    def __call__(self, game: Any, job: str, *arguments: Any) -> Any:
        self.game = game
        return getattr(self, job)(*arguments)

    @functools.cached_property
    def plugins(self) -> Plugins:
        return Plugins(warn=lambda text: None)

    @functools.cached_property
    def solver(self) -> turnkit.Solver:
        return turnkit.solver(self.game, self.plugins)

    def values(self, names: list[str]) -> Values:
        game, state = self.game, turnkit.position(self.game, names)
        if game.outcome(state) is not None or game.turn(state) == CHANCE:
            return ["", []]
        listed = itertools.islice(game.moves(state), MAX_MOVES)
        moves = {game.format_move(state, move): move for move in listed}
        with contextlib.suppress(LimitReached, Unsupported):
            budget, exact = (
                Budget(seconds=EXACT_SECONDS),
                self._cost if isinstance(game, Puzzle) else self._value,
            )
            rows = [[name, *exact(state, move, budget)] for name, move in moves.items()]
            return [
                "The least cost of a solution" if isinstance(game, Puzzle) else "Exact values",
                rows,
            ]
        if isinstance(game, InformedPuzzle):
            totals = {
                n: toolkit.cost_of(game, state, m) + game.heuristic(game.apply(state, m))
                for n, m in moves.items()
            }
            return [
                "At least, by the heuristic",
                [[n, f"≥{c:g}", -min(c, 1e300)] for n, c in totals.items()],
            ]
        return self._estimates(names)

    def _value(self, state: Any, move: Any, budget: Budget) -> tuple[str, float]:
        game, child = self.game, self.game.apply(state, move)
        answer = self.solver.solve(child, budget)
        value = toolkit.value_for(game.turn(state), answer.value, game, child)
        if toolkit.has_own(game, "chances") or abs(value) not in (0, 1):
            return self._in_words(value), round(value, 9)
        plies = 0 if answer.plies is None or not value else answer.plies + 1
        words = {1: "win", 0: "draw", -1: "loss"}[int(value)] + (f" {plies}" if plies else "")
        return words, value * (1 - 1e-9 * plies)

    def _cost(self, state: Any, move: Any, budget: Budget) -> tuple[str, float]:
        answer = self.solver.solve(self.game.apply(state, move), budget)
        if answer.value < 0:
            return "none", -1e300
        if answer.cost is None:
            raise Unsupported("It is solvable, but not how cheaply.")
        cost = toolkit.cost_of(self.game, state, move) + answer.cost
        return f"{cost:g}", -cost

    def _in_words(self, value: float) -> str:
        rate = toolkit.win_rate(self.game, value)
        return f"{value:+.3g}" if rate is None else f"{rate:.0%}"

    def _estimates(self, names: list[str]) -> Values:
        events: list[Any] = []
        players = [f"mcts:seconds={ESTIMATE_SECONDS}"] + ["random"] * (self.game.seats - 1)
        seat = self.game.turn(turnkit.position(self.game, names))
        players.insert(seat, players.pop(0))
        settings: Any = {"plugins": self.plugins, "watch": events.append, "verbose": True}
        try:
            turnkit.play(self.game, players, moves=names, max_moves=len(names) + 1, **settings)
        except TurnkitError as error:
            return [f"There is no exact value, and no estimate: {error}", []]
        rows = [
            [row["move"], f"~{self._in_words(row['value'])}", -place]
            for event in events
            if isinstance(event, Moved)
            for place, row in enumerate(event.notes.get("candidates", ()))
        ]
        return ["Estimates, from many random games", rows]

    def odds(self, seen: Seen, names: list[str]) -> Values:
        """In a hidden game. `names` reach only mcts's referee, which tells it just `seen`."""
        if self.is_solvable:
            self.is_solvable = False
            with contextlib.suppress(LimitReached, Unsupported):
                found, self.is_solvable = self._equilibrium, True
                about = "" if found.exact else "~"
                odds = found.strategy(seen)
                rows = [[name, f"{about}{share:.0%}", share] for name, share in odds.items()]
                return ["How often an equilibrium plays each", rows]
        return self._estimates(names)

    @functools.cached_property
    def _equilibrium(self) -> turnkit.Equilibrium:
        budget = Budget(MAX_HISTORIES, 4 * EXACT_SECONDS)
        return self.plugins.equilibrium_solver(self.game).solve(budget)

    def solution(self, names: list[str]) -> list[str] | None:
        budget = Budget(seconds=SOLUTION_SECONDS)
        found = turnkit.solve_puzzle(self.game, names, budget=budget, plugins=self.plugins)
        return [name for name, _ in itertools.islice(found.steps, MAX_SOLUTION)] or None


def ask(analyst: Analyst, game: Any, job: str, *arguments: Any) -> Any:
    return analyst(game, job, *arguments)
