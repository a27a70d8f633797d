"""Solves every position below a given one, which is the way to deal with chance and repetition.

A strongly connected component is a largest set of positions that can all lead to each other. A
position that lies on no cycle is a component by itself.

Tarjan's algorithm finds the components in one depth-first search. It completes a component only
after all the components to which that one leads. So each component can be solved as soon as it is
found, and its edges can then be dropped to save memory.
"""

from array import array
from collections.abc import Iterator
from operator import length_hint
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game
from turnkit._api.moves import checked_chances, stuck
from turnkit._api.traits import traits
from turnkit._solve.algorithms.common import MOVES_PER_POSITION, zero_sum_payoffs
from turnkit._solve.algorithms.distances import count_steps
from turnkit._solve.algorithms.iteration import iterate_values
from turnkit._solve.algorithms.memory import MOVE_BYTES, SizeEstimator
from turnkit._solve.algorithms.nodes import Node, back_up
from turnkit._solve.algorithms.retrograde import retrograde_analysis

_POSITION_BYTES = 120
"""The memory that each position takes in the tables, without its key."""
_NODE_BYTES = 400
"""The further memory that a position takes until it is solved, without its moves."""


class _Visit:
    """A position on the path of the depth-first search."""

    __slots__ = ("is_seat_1", "node", "state", "untried")

    def __init__(self, node: Node, state: Any, is_seat_1: bool, untried: Iterator[Any]) -> None:
        self.node = node
        self.state = state
        # Whether the position's value is seat 1's. Otherwise it is seat 0's.
        self.is_seat_1 = is_seat_1
        # The moves that are still to follow. For chance they are (move, probability) pairs.
        self.untried = untried


class Graph:
    """The positions of one game that have been met, with their values.

    Positions are numbered in the order in which they are met. A position's value is its mover's,
    or seat 0's if chance moves or the game is over.
    """

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.key_of = game.key if game.seats == 2 else lambda state: state
        self.tolerance = traits(game).tolerance

        self.numbers: dict[Any, int] = {}
        """The number of each position in which a seat moves, by its key."""
        self.chance_numbers: dict[Any, int] = {}
        """The number of each position in which chance moves, by its state."""
        self.final_numbers: dict[tuple[float, ...], int] = {}
        """One number for all the finished positions that have the same payoffs."""

        # These three are indexed by a position's number.
        self.values: list[float] = []
        self.distances = array("i")
        self.is_unsolved = bytearray()

        self.key_size = SizeEstimator()
        self.state_size = SizeEstimator()

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        """Return the value of `state`, its distance to mate, and whether chance has been met."""
        if self.game.turn(state) == CHANCE:
            numbers, key = self.chance_numbers, state
        else:
            numbers, key = self.numbers, self.key_of(state)
        if key not in numbers:
            try:
                self._explore(state, budget)
            except BaseException:
                self._forget_unsolved()
                raise
        number = numbers[key]
        return self.values[number], self.distances[number], bool(self.chance_numbers)

    def _explore(self, root: Any, budget: Budget) -> None:
        """Run Tarjan's algorithm from `root`, and solve each component that it completes."""
        game = self.game
        is_unsolved = self.is_unsolved
        batch_size = until_report = self.key_size.batch(budget)
        most_moves = 0
        path = [self._enter(root, game.turn(root))]
        waiting: list[Node] = []  # Fully explored, but in a component that isn't complete yet.

        while path:
            visit = path[-1]
            node = visit.node
            for move in visit.untried:
                if node.is_chance:
                    move, weight = move
                else:
                    weight = 1.0

                # Find the child's number, if it has one.
                child = game.apply(visit.state, move)
                payoffs = game.outcome(child)
                number: int | None
                if payoffs is not None:
                    seat = 0
                    number = self._final_number(payoffs)
                else:
                    seat = game.turn(child)
                    if seat == CHANCE:
                        number = self.chance_numbers.get(child)
                    else:
                        number = self.numbers.get(self.key_of(child))
                if (seat == 1) != visit.is_seat_1:  # The child's value is the other seat's.
                    weight = -weight
                node.weights.append(weight)

                if number is not None:
                    node.targets.append(number)
                    if is_unsolved[number] and number < node.lowlink:
                        node.lowlink = number
                    continue

                # The child is new, so go down into it.
                child_visit = self._enter(child, seat)
                node.targets.append(child_visit.node.number)
                path.append(child_visit)
                move_count = length_hint(child_visit.untried)
                if move_count > most_moves:
                    most_moves = move_count
                until_report -= 1 + move_count // MOVES_PER_POSITION
                if until_report <= 0:
                    budget.spend(batch_size - until_report)
                    budget.hold(self._bytes_held(path, waiting, most_moves))
                    batch_size = until_report = self.key_size.batch(budget)
                break
            else:
                # Every move has been followed, so go back up.
                if not node.targets:
                    raise stuck(game, visit.state)
                path.pop()
                if node.lowlink < node.number:
                    # This position leads back to an earlier one, and shares that one's component.
                    waiting.append(node)
                    parent = path[-1].node
                    parent.lowlink = min(parent.lowlink, node.lowlink)
                else:
                    self._solve(_pop_component(node, waiting), budget)
        budget.spend(batch_size - until_report)

    def _solve(self, component: list[Node], budget: Budget) -> None:
        """Solve a component, given that everything to which it leads is solved."""
        first = component[0]
        if len(component) == 1 and first.number not in first.targets:
            back_up(first, self.values, self.distances, self.tolerance)
        elif any(node.is_chance for node in component):
            iterate_values(component, self.values, self.distances, budget)
        else:
            retrograde_analysis(component, self.values, self.distances)
            if self.tolerance:
                # With chance further on, near values count as equal, and so more moves are best.
                count_steps(component, self.values, self.distances)
        for node in component:
            self.is_unsolved[node.number] = False

    def _enter(self, state: Any, seat: int) -> _Visit:
        """Give a new, unfinished position its number, and begin the visit to it."""
        number = self._add_position(0.0, is_unsolved=True)
        untried: Any
        if seat == CHANCE:
            self.chance_numbers[state] = number
            untried = checked_chances(self.game, state)
        else:
            self.numbers[self.key_of(state)] = number
            untried = self.game.moves(state)
        node = Node(number, number, seat == CHANCE, [], [])  # Its lowlink is its own number.
        return _Visit(node, state, seat == 1, iter(untried))

    def _final_number(self, outcome: Any) -> int:
        """Return the number of the finished positions that have this outcome."""
        number = self.final_numbers.get(tuple(outcome))
        if number is None:
            payoffs = zero_sum_payoffs(self.game, outcome)
            number = self._add_position(payoffs[0], is_unsolved=False)
            self.final_numbers[payoffs] = number
        return number

    def _add_position(self, value: float, *, is_unsolved: bool) -> int:
        """Make room in the tables for one more position, and return its number."""
        self.values.append(value)
        self.distances.append(0)
        self.is_unsolved.append(is_unsolved)
        return len(self.values) - 1

    def _bytes_held(self, path: list[_Visit], waiting: list[Node], most_moves: int) -> int:
        """Estimate the search's memory, taking the last position on the path as a sample."""
        parent = path[-2].state
        child = path[-1].state
        child_key = self._table_key(child)
        key_bytes = self.key_size.measure(child_key, self._table_key(parent))
        total = len(self.values) * (_POSITION_BYTES + key_bytes)
        total += (len(path) + len(waiting)) * (_NODE_BYTES + most_moves * MOVE_BYTES)
        if child_key is not child:  # The path then holds states as well as their keys.
            total += len(path) * self.state_size.measure(child, parent)
        return total

    def _table_key(self, state: Any) -> Any:
        """Return the key under which the number of an unfinished position is stored."""
        return state if self.game.turn(state) == CHANCE else self.key_of(state)

    def _forget_unsolved(self) -> None:
        """Drop the positions that an interrupted search left unsolved. Solved ones stay true."""
        for numbers in (self.numbers, self.chance_numbers):
            unsolved_keys = [key for key, number in numbers.items() if self.is_unsolved[number]]
            for key in unsolved_keys:
                del numbers[key]


def _pop_component(root: Node, waiting: list[Node]) -> list[Node]:
    """Return `root` with the nodes that were met after it, which are removed from `waiting`."""
    first = len(waiting)
    while first > 0 and waiting[first - 1].number > root.number:
        first -= 1
    component = waiting[first:]
    del waiting[first:]
    component.append(root)
    return component
