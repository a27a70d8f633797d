"""What an exact solver answers, and what a plugin offers when it offers compiled search."""

from collections.abc import Callable, Sequence
from typing import Any, Final, Protocol

import attrs

from turnkit._api.budget import Budget


@attrs.frozen
class Answer:
    """What a position is worth to the seat to move (to seat 0 where chance is to move)."""

    value: float
    plies: int | None = None
    """Moves until the end, if the winner hurries and the loser delays. None if not known."""
    move: Any = None
    """A best move, if known."""
    exact: bool = True
    """False if `value` is only an estimate."""
    cost: float | None = None
    """In a puzzle, the cost of a cheapest solution, if known. `plies` is then its length."""
    candidates: tuple[tuple[Any, float, int], ...] = attrs.field(default=(), eq=False, repr=False)
    """From a search that samples, if asked: each move tried, its mean value and its visits."""
    estimate_range: tuple[float, float] | None = attrs.field(default=None, eq=False, repr=False)
    """From a search that stops early: the sure loss and win that it kept its estimates between."""


Formula = Callable[[Any], Answer | None]
"""A function from an unfinished position to its exact answer. It returns None to pass."""

Score = tuple[float, int]
"""A payoff, then a tie-break: `-plies` for a win, `plies` for a loss, 0 for a draw.

Tuples compare as a player's wishes do: a higher payoff, then a quicker win or a slower loss.
"""

EVER: Final = 2**23
"""More plies than any searched line has. As goals, `(p, -EVER)` asks for a payoff of at least `p`
and `(p, EVER)` for more than `p`."""


class Solver(Protocol):
    """Exact answers for one game. It keeps what it has learned.

    A call without a budget gets the default one. Both methods raise `LimitReached` if the game is
    too large, and `Unsupported` if it has no exact value.
    """

    @property
    def method(self) -> str:
        """How the last answer was found."""

    def solve(self, state: Any, budget: Budget | None = None, *, plies: bool = True) -> Answer:
        """Return the value of a position and, if asked for and affordable, its plies."""

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        """Return the value of a position in which a seat is to move, with one best move."""


class Estimator(Protocol):
    """Estimates for the moves of one game, where the exact solver doesn't reach.

    Its work must depend only on its arguments, and never on a clock, so that its answers repeat.
    An `effort` of 1 should take a fraction of a second.
    """

    @property
    def method(self) -> str:
        """Where the estimates come from, such as "random games"."""

    def estimate(self, state: Any, move: Any, effort: float) -> Answer:
        """Return the mover's expected payoff after this move. It is `exact` only if proven."""

    def promising(self, state: Any, effort: float) -> Sequence[Any]:
        """Return the moves that deserve an estimate, the most promising first."""


class CompiledSearch(Protocol):
    """Search over one game's compiled rules, for one thread.

    Any call may raise `Unsupported` with the reason, and the caller then uses plain Python.
    A budget that has `seconds` leaves no time for compiling. Under any other budget, a search
    that compiles calls `budget.spend(0)` meanwhile, so that the caller can stop it.

    A plugin that compiles at the first use may also have `get_ready(budget)`. The solver calls it
    before it gives up its plain search, so that a refusal loses no work.
    """

    def algorithm(self, name: str, /, **options: Any) -> Callable[..., Any]:
        """Return the compiled algorithm of that name: a function whose last argument is a `Budget`.

        A player may ask for any name that it has agreed on with the plugin. The exact solver asks
        for these, and gives them only unfinished positions:

        - `bound(state, goal, budget)` returns a proven bound on the mover's `Score`. It is a lower
          bound if it is at least `goal`, and else an upper bound. The result is None if the search
          meets chance or a repeated position.
        - `tabulate(state, budget)` solves the whole graph below `state`. It returns the value, the
          number of steps, and whether chance was met. Without chance, the steps are plies. With
          chance they only rank moves of equal value, so that the seat that is ahead makes progress.
        - `shortest(state, budget)` returns the positions of a puzzle's shortest solution, `state`
          first, or None if there is none. `uniform_cost`, `astar` and `idastar` are called in the
          same way, and find a cheapest solution.
        """

    def disagreement(self) -> tuple[str, Sequence[str]] | None:
        """Return how the compiled rules differ from the plain ones, and the moves that show it."""
