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
    """It differs from CS221's in its names, and in that an edge is `(state, action, cost)`."""

    _start_names: ClassVar[tuple[str, ...]] = START
    _goal_names: ClassVar[tuple[str, ...]] = IS_GOAL

    def _own_edges(self, own_state: Any) -> Iterator[tuple[Any, Any, float]]:
        for after, action, cost in member(self._source, SUCCESSORS)(own_state):
            yield action, after, cost


class ProblemNames:
    """For a search of this course on any puzzle."""

    puzzle: Puzzle[Any, Any]
    initial: Any

    def getStartState(self) -> Any:
        return self.initial

    def getSuccessors(self, state: Any) -> list[tuple[Any, Any, float]]:
        puzzle = self.puzzle
        return [(puzzle.apply(state, m), m, cost_of(puzzle, state, m)) for m in puzzle.moves(state)]

    def isGoalState(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def getCostOfActions(self, actions: Iterable[Any]) -> float:
        state, total = self.initial, 0.0
        for action in actions:
            total += cost_of(self.puzzle, state, action)
            state = self.puzzle.apply(state, action)
        return total

    get_start_state, is_goal_state = getStartState, isGoalState
    get_successors, get_cost_of_actions = getSuccessors, getCostOfActions
