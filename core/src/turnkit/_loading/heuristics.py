"""A user's own heuristic, in the place of a puzzle's."""

import math
import numbers
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

from turnkit._api.hidden import AnyGame
from turnkit._api.puzzle import InformedPuzzle, Puzzle
from turnkit._api.traits import traits
from turnkit._base.errors import TurnkitError, describe
from turnkit._base.signatures import arity
from turnkit._loading.evaluations import load_function
from turnkit._loading.loader import name_of
from turnkit._loading.plugins import Plugins, session_of
from turnkit._rules.costs import cost_of

_FORMS = "A heuristic takes the position, or (puzzle, state), and returns a number."


def guided_by(puzzle: AnyGame, heuristic: Any, plugins: Plugins) -> InformedPuzzle[Any, Any]:
    """Return a puzzle with the same rules, whose heuristic is this function or `file.py:name`.

    A function of one parameter is given the puzzle's view of a state. A function of two is given
    the puzzle and the state.
    """
    if not isinstance(puzzle, Puzzle):
        raise TurnkitError("A heuristic is for puzzles, and this is a game. Leave out --heuristic.")
    name = name_of(heuristic)
    function = load_function(heuristic, session_of(plugins).loader.files, "--heuristic ")
    try:
        takes_the_puzzle = arity(function, name) == 2
    except TurnkitError:
        raise TurnkitError(f"{name} is not a heuristic. {_FORMS}") from None

    def estimate(state: Any) -> float:
        answer = function(puzzle, state) if takes_the_puzzle else function(puzzle.view(state))
        if not isinstance(answer, numbers.Real) or math.isnan(answer):
            raise TurnkitError(f"{name} returned {reprlib.repr(answer)}. {_FORMS}")
        return float(answer)

    try:
        estimate(puzzle.start())
    except (TypeError, AttributeError, LookupError, ValueError) as error:
        raise TurnkitError(f"{name} fails at the start: {describe(error)}. {_FORMS}") from error
    if traits(puzzle).has_costs:
        return _GuidedWithCosts(puzzle, estimate)
    return Guided(puzzle, estimate)


class Guided(InformedPuzzle[Any, Any]):
    """Another puzzle's rules, with another heuristic."""

    def __init__(self, puzzle: Puzzle[Any, Any], estimate: Callable[[Any], float]) -> None:
        self.original = puzzle
        self._estimate = estimate

    @property
    def preferred_search(self) -> str | None:
        if isinstance(self.original, InformedPuzzle):
            return self.original.preferred_search
        return None

    def heuristic(self, state: Any) -> float:
        return self._estimate(state)

    def start(self) -> Any:
        return self.original.start()

    def moves(self, state: Any) -> Sequence[Any]:
        return self.original.moves(state)

    def apply(self, state: Any, move: Any) -> Any:
        return self.original.apply(state, move)

    def is_solved(self, state: Any) -> bool:
        return self.original.is_solved(state)

    def view(self, state: Any) -> object:
        return self.original.view(state)

    def render(self, state: Any) -> str:
        return self.original.render(state)

    def format_move(self, state: Any, move: Any) -> str:
        return self.original.format_move(state, move)

    def parse_move(self, state: Any, text: str) -> Any:
        return self.original.parse_move(state, text)


class _GuidedWithCosts(Guided):
    """The same, for a puzzle whose moves have costs of their own."""

    def cost(self, state: Any, move: Any) -> float:
        return cost_of(self.original, state, move)
