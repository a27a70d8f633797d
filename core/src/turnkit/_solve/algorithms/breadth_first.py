"""A puzzle's shortest solution, by breadth-first search: from both ends, if it is `Reversible`."""

from collections.abc import Callable, Iterable
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import implements
from turnkit._api.puzzle import Puzzle, Reversible
from turnkit._solve.algorithms.memory import Sizer

_ENTRY_BYTES = 110
_END = object()


def shortest(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    def following(state: Any) -> list[Any]:
        return [puzzle.apply(state, move) for move in puzzle.moves(state)]

    # Each side maps a position to its neighbour on the way back to that side's end.
    ahead = {start: _END}
    reversible: Any = puzzle if implements(puzzle, Reversible) else None
    behind = dict.fromkeys(reversible.solved_states(), _END) if reversible else {}
    front, back, sizer = [start], list(behind), Sizer()

    def widen(
        layer: list[Any],
        seen: dict[Any, Any],
        neighbours: Callable[[Any], Iterable[Any]],
        is_goal: Callable[[Any], bool],
    ) -> tuple[list[Any], Any]:
        """The next layer, and the position at which the search ends, if it does."""
        found: list[Any] = []
        done = 0
        while done < len(layer):
            batch = layer[done : done + sizer.batch(budget)]
            done += len(batch)
            before = len(found)
            for state in batch:
                for other in neighbours(state):
                    if other not in seen:
                        seen[other] = state
                        if is_goal(other):
                            return found, other
                        found.append(other)
            budget.spend(len(found) - before)
            size = sizer.measure(found[-1], seen[found[-1]]) if found else sizer.mean
            budget.hold((len(ahead) + len(behind)) * (_ENTRY_BYTES + size))
        return found, _END

    meeting = _END
    while meeting is _END:
        if not front or (behind and not back):
            return None
        if 0 < len(back) < len(front):
            back, meeting = widen(back, behind, reversible.previous_states, ahead.__contains__)
        else:
            is_goal = behind.__contains__ if behind else puzzle.is_solved
            front, meeting = widen(front, ahead, following, is_goal)
    return _trail(ahead, meeting)[::-1] + _trail(behind, meeting)[1:]


def _trail(seen: dict[Any, Any], state: Any) -> list[Any]:
    trail = []
    while state is not _END:
        trail.append(state)
        state = seen.get(state, _END)
    return trail
