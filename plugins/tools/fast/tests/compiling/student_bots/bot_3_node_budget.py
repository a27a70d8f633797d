"""Iterative deepening on a node budget, so results do not depend on the laptop."""

from __future__ import annotations

from dataclasses import dataclass

NODE_BUDGET: int = 8000
WIN: float = 100.0


class OutOfNodes(Exception):
    """Unwinds the search once the budget has been spent."""


@dataclass
class Budget:
    remaining: int

    def spend(self) -> None:
        self.remaining -= 1
        if self.remaining < 0:
            raise OutOfNodes


def move(game, state, max_nodes: int = NODE_BUDGET) -> int:
    ranking: list[int] = list(game.moves(state))
    if len(ranking) == 1:
        return ranking[0]

    me: int = game.turn(state)
    budget = Budget(max_nodes)

    def search(position, depth: int, low: float, high: float) -> float:
        budget.spend()
        if (payoffs := game.outcome(position)) is not None:
            return payoffs[me] * (WIN + depth)  # prefer quicker wins
        if depth <= 0:
            return game.evaluate(position, me)

        maximising = game.turn(position) == me
        for child in (game.apply(position, m) for m in game.moves(position)):
            value = search(child, depth - 1, low, high)
            if maximising:
                low = max(low, value)
            else:
                high = min(high, value)
            if low >= high:
                break
        return low if maximising else high

    try:
        for depth in range(state.cells.count(2) + 3):
            scores: dict[int, float] = {}
            floor = -2 * WIN
            for candidate in ranking:
                scores[candidate] = search(game.apply(state, candidate), depth, floor, 2 * WIN)
                floor = max(floor, scores[candidate])
            ranking.sort(key=scores.get, reverse=True)
            if abs(floor) >= WIN:
                break
    except OutOfNodes:
        pass  # keep the ranking from the last complete iteration

    return ranking[0]
