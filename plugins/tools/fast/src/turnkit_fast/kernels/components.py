"""Solves a graph one strongly connected component at a time, as core's plain solver does.

`tarjan` puts the components in an order in which each leads only to solved ones. A position on no
cycle is then solved by backward induction. A component with cycles goes to `retrograde` analysis,
or to `value_iteration` if chance moves in it.
"""

import math
from ctypes import c_int32

from turnkit import Budget, Unsupported
from turnkit_fast.building import kernel
from turnkit_fast.compiler.errors import NO_MEMORY, Deoptimization
from turnkit_fast.compiler.runtime import Context, array
from turnkit_fast.kernels import DONE, PAUSED, UNSUITED, retrograde, tarjan, value_iteration
from turnkit_fast.kernels.graph_tables import Components, Cursor, Graph, Link, Member, is_as_good

MAX_SWEEPS = 20_000
"""A component that needs more is left to plain search, which extrapolates."""
MIN_SWEEPS = 10
"""A component gets this many sweeps between two pauses, however large it is."""
WORK = 2_000_000
"""How many positions are updated between two pauses."""
_FIRST_ARENA_BYTES = 1_000_000
_NO_STEPS_YET = -1


class ComponentSolver:
    """The driver that gives the new positions of a graph their values and steps."""

    def __init__(self, example: Graph, tolerance: float) -> None:
        self.tolerance = tolerance
        parts = self._new_components(base=0, positions=1, edges=1)
        stack = array(c_int32, 1)
        self.find_components = kernel(tarjan.find_components, example, parts, stack, stack)
        self.solve_components = kernel(_solve_components, example, parts)
        self.context = Context(_FIRST_ARENA_BYTES)

    def _new_components(self, base: int, positions: int, edges: int) -> Components:
        return Components(
            members=array(Member, positions),
            order=array(c_int32, positions),
            links=array(Link, edges),
            cursor=Cursor(base=base, tolerance=self.tolerance),
        )

    def solve(self, graph: Graph, new: range, budget: Budget) -> None:
        """Solve the positions with these numbers. All earlier ones must be solved already."""
        edges = graph.nodes[new.stop].first - graph.nodes[new.start].first
        parts = self._new_components(new.start, len(new), edges)
        self.find_components(
            self.context, graph, parts, array(c_int32, len(new)), array(c_int32, len(new))
        )
        status = PAUSED
        while status == PAUSED:
            budget.spend(0)
            try:
                status = self.solve_components(self.context, graph, parts)
            except Deoptimization as failure:
                if failure.cause != NO_MEMORY:
                    raise
                # The lists for a large component need a larger arena.
                budget.hold(4 * self.context.size)
                self.context = Context(4 * self.context.size)
        if status == UNSUITED:
            raise Unsupported("Value iteration settles too slowly in the cycles of this game.")


def _solve_components(graph: Graph, parts: Components) -> int:
    """Solve the components in their order, until all are done or the kernel must return."""
    cursor = parts.cursor
    work = 0
    while cursor.place < len(parts.order):
        first_member = parts.members[parts.order[cursor.place]]
        places = range(cursor.place, first_member.end)
        size = places.stop - places.start
        work += size
        if size == 1 and not first_member.incoming:
            _back_up(graph, parts.number_at(places.start), cursor.tolerance)
        else:
            if _has_chance(graph, parts, places):
                max_sweeps = min(MIN_SWEEPS + WORK // size, MAX_SWEEPS)
                progress = value_iteration.iterate(graph, parts, places, max_sweeps)
                work += progress.sweeps * size
                cursor.sweeps += progress.sweeps
                if progress.may_be_wrong:
                    return UNSUITED
                if not progress.has_converged:
                    return PAUSED if cursor.sweeps < MAX_SWEEPS else UNSUITED
            else:
                retrograde.find_values(graph, parts, places)
            # With a tolerance, more moves count as best, and the steps must allow for them all.
            if cursor.tolerance and not retrograde.count_steps(graph, parts, places):
                return UNSUITED
        cursor.place = places.stop
        cursor.sweeps = 0
        if work > WORK:
            return PAUSED
    return DONE


def _has_chance(graph: Graph, parts: Components, places: range) -> bool:
    return any(graph.nodes[parts.number_at(place)].is_chance for place in places)


def _back_up(graph: Graph, number: int, tolerance: float) -> None:
    """Solve one position whose children are all solved: one step of backward induction."""
    node = graph.nodes[number]
    edges = graph.edges(number)
    if not edges:  # A finished position has its value already.
        return
    value = 0.0 if node.is_chance else -math.inf
    for edge in edges:
        worth = graph.worth(edge)
        value = value + worth if node.is_chance else max(value, worth)

    # Among the best moves, chance and a winner take the shortest way, and a loser the longest.
    hurries = node.is_chance or value > 0
    steps = _NO_STEPS_YET
    for edge in edges:
        if node.is_chance or is_as_good(graph.worth(edge), value, tolerance):
            if hurries and steps != _NO_STEPS_YET:
                steps = min(steps, graph.steps_after(edge))
            else:
                steps = max(steps, graph.steps_after(edge))
    node.value = value
    node.steps = steps + 1 if abs(value) > tolerance else 0
