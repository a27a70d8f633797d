"""Small random graphs, as puzzles with costs and a consistent heuristic."""

import copy
import random
import string

import attrs

from turnkit import InformedPuzzle, toolkit

MOST_COST = 9
EXTRA_EDGES = 0.6
"""Beside the edges that join all its places, a graph has this many for each place."""
NEARBY = 4
"""An edge joins places that are at most so far apart in the alphabet. That makes paths long."""
SHORTCUT_ONE_IN = 8

Edges = dict[str, dict[str, int]]
"""For each place's name, its neighbours with the cost of going there."""


@attrs.frozen(order=True, repr=False)
class Place:
    """A position. It is no tuple or text, so code for one particular puzzle fails on it at once."""

    name: str

    def __repr__(self) -> str:
        return self.name


@attrs.frozen(eq=False)
class RandomGraph(InformedPuzzle[Place, str]):
    """A graph whose edges go both ways. The move `to_b` leads to the place B."""

    edges: Edges
    first: str
    last: str
    estimates: dict[str, int]

    def start(self) -> Place:
        return Place(self.first)

    def moves(self, state: Place) -> list[str]:
        return [f"to_{name.lower()}" for name in self.edges[state.name]]

    def apply(self, state: Place, move: str) -> Place:
        if move not in self.moves(state):
            raise ValueError(f"{move!r} is no move at {state}")
        return Place(move[-1].upper())

    def is_solved(self, state: Place) -> bool:
        return state.name == self.last

    def cost(self, state: Place, move: str) -> float:
        return self.edges[state.name][move[-1].upper()]

    def heuristic(self, state: Place) -> float:
        return self.estimates.get(state.name, 0)

    def as_text(self, *, with_estimates: bool) -> str:
        """Return the graph in one line, with each edge and its cost."""
        edges = [
            f"{name}-{other} {cost}"
            for name, neighbours in self.edges.items()
            for other, cost in neighbours.items()
            if name < other
        ]
        text = f"the graph from {self.first} to {self.last} with the edges {', '.join(edges)}"
        if with_estimates:
            estimates = [f"{name} {estimate:g}" for name, estimate in self.estimates.items()]
            text += f", and the estimates {', '.join(estimates)}"
        return text


def random_graph(size: int, rng: random.Random, *, has_costs: bool) -> RandomGraph:
    """Return a graph of so many places, at most 26. The last is the goal."""
    names = string.ascii_uppercase[:size]
    first, last = names[(size - 1) // 3], names[-1]
    edges: Edges = {name: {} for name in names}
    extra = [rng.randrange(1, size) for _ in range(round(EXTRA_EDGES * size))]
    for index in [*range(1, size), *extra]:
        one, other = names[index], names[rng.randrange(max(0, index - NEARBY), index)]
        edges[one][other] = edges[other][one] = rng.randint(1, MOST_COST) if has_costs else 1
    if has_costs and last not in edges[first] and rng.random() < 1 / 2:
        # A direct way that is a little too dear tempts a search that tests for the goal too early.
        edges[first][last] = edges[last][first] = _costs_to(last, edges)[first] + 1

    # The true costs of an easier problem are a consistent heuristic. This one has shortcuts that
    # don't exist, so it misleads a search that trusts it alone.
    easier = copy.deepcopy(edges)
    for name in rng.sample(names[:-1], 1 + size // SHORTCUT_ONE_IN):
        easier[name][last] = 1
    return RandomGraph(edges, first, last, estimates=_costs_to(last, easier))


def _costs_to(goal: str, edges: Edges) -> dict[str, int]:
    """Return the least cost from each place to the goal."""
    graph = RandomGraph(edges, goal, goal, estimates={})
    costs = toolkit.costs_to_goal(graph, [Place(name) for name in edges])
    return {name: int(costs[Place(name)]) for name in edges}
