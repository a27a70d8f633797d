"""What solvers answer, and what a plugin offers when it offers compiled search."""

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
    cost: float | None = None
    """In a puzzle, that of a cheapest solution, if known. `plies` is then its length."""
    candidates: tuple[tuple[Any, float, int], ...] = attrs.field(default=(), eq=False, repr=False)
    """From a search that samples, if asked: each move tried, its mean value and its visits."""
    estimate_range: tuple[float, float] | None = attrs.field(default=None, eq=False, repr=False)
    """From a search that stops early: the sure loss and win that it kept its estimates between."""


Formula = Callable[[Any], Answer | None]
"""An exact answer for an unfinished position in which a seat is to move, or None to pass."""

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
        """The value of a position and, if asked for and affordable, its plies."""

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        """The same for a position in which a seat is to move, with one best move."""


class ExactSearch(Protocol):
    """The three searches from which the solver is built. Positions are unfinished."""

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        """A proven bound on the mover's score: a lower one if it is `>= goal`, else an upper one.

        None if the search meets chance or a repeated position.
        """

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        """From the whole graph below `state`: its value, its steps, and whether chance was met.

        Without chance, steps are plies. With it, they only rank moves of equal value, so that
        the seat that is ahead makes progress by choosing the fewest.
        """

    def shortest(self, state: Any, budget: Budget) -> Sequence[Any] | None:
        """The positions of a puzzle's shortest solution, `state` first. None if there is none."""


class CompiledSearch(ExactSearch, Protocol):
    """Search over one game's compiled rules, for one thread.

    Any method may raise `Unsupported` with the reason, and the caller then uses plain Python.
    A budget that has `seconds` leaves no time for compiling. Under any other budget, a search
    that compiles calls `budget.spend(0)` meanwhile, so that the caller can stop it.

    A plugin that compiles at the first use may also have `get_ready(budget)`. The solver calls it
    before it gives up its plain search, so that a refusal loses no work.
    """

    def algorithm(self, name: str, /, **options: Any) -> Callable[..., Any]:
        """The compiled algorithm of that name: a function whose last argument is a `Budget`.

        It is how a new algorithm is offered. `bound`, `tabulate`, `shortest`, `minimax` and `mcts`
        are names too, so a plugin may have either this method or those. The solver also asks for
        `uniform_cost`, `astar` and `idastar`, which are like `shortest`.
        """

    def minimax(self, seat: int) -> Callable[[Any, int, Budget], Answer]:
        """A function of `(state, depth, budget)`: this seat's best move, looking that far ahead.

        All other seats count as opponents. It raises `LimitReached` if the budget ends.
        """

    def mcts(self, exploration: float, threads: int = 1) -> Callable[[Any, int, Budget], Answer]:
        """A function of `(state, seed, budget)`: the best move when the budget ends, or the value
        is proven. A simulation costs one position.

        A plugin may leave out the parameter `threads`.
        """

    def disagreement(self) -> tuple[str, Sequence[str]] | None:
        """How the compiled rules differ from the plain ones, and the moves that show it."""
