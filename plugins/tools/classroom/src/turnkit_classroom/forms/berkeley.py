"""Berkeley's CS188: a search problem with `getStartState`, `isGoalState` and `getSuccessors`."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import attrs

from turnkit import Puzzle
from turnkit.toolkit import cost_of
from turnkit_classroom.forms import cs221
from turnkit_classroom.forms.adapted import member

START = ("getStartState", "get_start_state")
IS_GOAL = ("isGoalState", "is_goal_state")
SUCCESSORS = ("getSuccessors", "get_successors")

PROBLEM = [START, IS_GOAL, SUCCESSORS]


@attrs.frozen(slots=False)
class Problem(cs221.Problem):
    """A problem of this course as a puzzle.

    It differs from CS221's in its names, and in that an edge is `(state, action, cost)`.
    """

    _start_names: ClassVar[tuple[str, ...]] = START
    _goal_names: ClassVar[tuple[str, ...]] = IS_GOAL

    def _own_edges(self, own_state: Any) -> Iterator[tuple[Any, Any, float]]:
        for after, action, cost in member(self._source, SUCCESSORS)(own_state):
            yield action, after, cost


class ProblemNames:
    """A mixin that gives any puzzle this course's methods, for one of its searches."""

    puzzle: Puzzle[Any, Any]
    initial: Any

    def getStartState(self) -> Any:
        return self.initial

    def getSuccessors(self, state: Any) -> list[tuple[Any, Any, float]]:
        puzzle = self.puzzle
        return [
            (puzzle.apply(state, move), move, cost_of(puzzle, state, move))
            for move in puzzle.moves(state)
        ]

    def isGoalState(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def getCostOfActions(self, actions: Iterable[Any]) -> float:
        state = self.initial
        total = 0.0
        for action in actions:
            total += cost_of(self.puzzle, state, action)
            state = self.puzzle.apply(state, action)
        return total

    get_start_state = getStartState
    is_goal_state = isGoalState
    get_successors = getSuccessors
    get_cost_of_actions = getCostOfActions
