"""Solves every position below a given one: the way to deal with chance and with repetition.

Tarjan's algorithm finds the groups of positions that can lead to each other, each group after all
the groups that it can lead to. So each is solved as soon as it is found, and its edges dropped.
"""

import operator
from array import array
from collections.abc import Iterator
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game
from turnkit._api.moves import checked_chances, stuck
from turnkit._rules.viewpoints import tie
from turnkit._solve.algorithms.common import WIDE, zero_sum_payoffs
from turnkit._solve.algorithms.distances import count_steps
from turnkit._solve.algorithms.iteration import iterate_values
from turnkit._solve.algorithms.memory import MOVE_BYTES, Sizer
from turnkit._solve.algorithms.nodes import Node, back_up
from turnkit._solve.algorithms.retrograde import work_backward

_SOLVED_BYTES = 120
_OPEN_BYTES = 400


class Graph:
    """Positions are numbered as they are met. A value is the mover's, or else seat 0's."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.key = game.key if game.seats == 2 else lambda state: state
        self.numbers: dict[Any, int] = {}  # by key
        self.chance_numbers: dict[Any, int] = {}  # by state
        self.final_numbers: dict[tuple[float, ...], int] = {}
        self.values: list[float] = []
        self.steps = array("i")
        self.is_open = bytearray()
        self.tie = tie(game)
        self.key_sizer, self.state_sizer = Sizer(), Sizer()

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        seat = self.game.turn(state)
        numbers, key = (
            (self.chance_numbers, state) if seat == CHANCE else (self.numbers, self.key(state))
        )
        if key not in numbers:
            try:
                self._explore(state, budget)
            except BaseException:
                self._forget_open()
                raise
        return self.values[numbers[key]], self.steps[numbers[key]], bool(self.chance_numbers)

    def _explore(self, root: Any, budget: Budget) -> None:
        game, is_open = self.game, self.is_open
        path: list[tuple[Node, Any, int, Iterator[Any]]] = []
        waiting: list[Node] = []  # fully explored, in a group that isn't complete yet
        batch = countdown = self.key_sizer.batch(budget)
        widest = 0
        path.append(self._enter(root, game.turn(root)))
        while path:
            node, state, side, todo = path[-1]
            for move in todo:
                move, weight = move if node.is_chance else (move, 1.0)
                child = game.apply(state, move)
                payoffs = game.outcome(child)
                if payoffs is not None:
                    seat, number = 0, self._final(payoffs)
                elif (seat := game.turn(child)) == CHANCE:
                    number = self.chance_numbers.get(child, -1)
                else:
                    number = self.numbers.get(self.key(child), -1)
                node.weights.append(weight if (seat == 1) == side else -weight)
                if number < 0:
                    node.targets.append(len(is_open))
                    path.append(self._enter(child, seat))
                    width = operator.length_hint(path[-1][-1])
                    widest = max(widest, width)
                    countdown -= 1 + width // WIDE
                    if countdown <= 0:
                        budget.spend(batch - countdown)
                        edges = (len(path) + len(waiting)) * (_OPEN_BYTES + widest * MOVE_BYTES)
                        budget.hold(self._size(state, child, len(path)) + edges)
                        batch = countdown = self.key_sizer.batch(budget)
                    break
                node.targets.append(number)
                if is_open[number] and number < node.earliest:
                    node.earliest = number
            else:
                if not node.targets:
                    raise stuck(game, state)
                path.pop()
                if node.earliest < node.number:
                    waiting.append(node)
                    parent = path[-1][0]
                    parent.earliest = min(parent.earliest, node.earliest)
                    continue
                first = len(waiting)
                while first and waiting[first - 1].number > node.number:
                    first -= 1
                group = [*waiting[first:], node]
                del waiting[first:]
                self._solve(group, budget)
        budget.spend(batch - countdown)

    def _size(self, parent: Any, child: Any, depth: int) -> int:
        """The bytes in the tables, and in the states along the path."""
        keys = [s if self.game.turn(s) == CHANCE else self.key(s) for s in (child, parent)]
        states = 0 if keys[0] is child else depth * self.state_sizer.measure(child, parent)
        return len(self.values) * (_SOLVED_BYTES + self.key_sizer.measure(*keys)) + states

    def _solve(self, group: list[Node], budget: Budget) -> None:
        """Everything that the group leads to, outside itself, is solved."""
        if len(group) == 1 and group[0].number not in group[0].targets:
            back_up(group[0], self.values, self.steps, self.tie)
        elif any(node.is_chance for node in group):
            iterate_values(group, self.values, self.steps, budget)
        else:
            work_backward(group, self.values, self.steps)
            if self.tie:  # Chance further on makes near values equal, and then more moves are best.
                count_steps(group, self.values, self.steps)
        for node in group:
            self.is_open[node.number] = False

    def _enter(self, state: Any, seat: int) -> tuple[Node, Any, int, Iterator[Any]]:
        number = self._add(0.0, is_open=True)
        todo: Any
        if seat == CHANCE:
            self.chance_numbers[state] = number
            todo = checked_chances(self.game, state)
        else:
            self.numbers[self.key(state)] = number
            todo = self.game.moves(state)
        return Node(number, number, seat == CHANCE, [], []), state, seat == 1, iter(todo)

    def _final(self, outcome: Any) -> int:
        number = self.final_numbers.get(tuple(outcome))
        if number is None:
            payoffs = zero_sum_payoffs(self.game, outcome)
            number = self.final_numbers[payoffs] = self._add(payoffs[0], is_open=False)
        return number

    def _add(self, value: float, *, is_open: bool) -> int:
        self.values.append(value)
        self.steps.append(0)
        self.is_open.append(is_open)
        return len(self.values) - 1

    def _forget_open(self) -> None:
        for numbers in (self.numbers, self.chance_numbers):
            for key in [key for key, number in numbers.items() if self.is_open[number]]:
                del numbers[key]
