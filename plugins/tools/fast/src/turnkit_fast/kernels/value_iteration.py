"""Value iteration, which solves a component in which chance moves.

A *sweep* gives each position the best, or at chance the average, of its children's current values.
Sweeps are repeated until the values stop moving. Each new value is used at once (Gauss-Seidel).
"""

from typing import NamedTuple

from turnkit_fast.compiler.library.registry import noinline
from turnkit_fast.kernels.graph_tables import Components, Graph
from turnkit_fast.kernels.lingering import lingers
from turnkit_fast.kernels.packed_component import PackedComponent, packed

RELATIVE_CHANGE = 1e-12
ABSOLUTE_CHANGE = 1e-15
"""A value has stopped moving when a sweep changes it by no more than these two together."""


class Progress(NamedTuple):
    """What a run of sweeps achieved."""

    sweeps: int
    has_converged: bool
    may_be_wrong: bool
    """Whether the values have stopped moving, and may be far from the truth all the same."""


@noinline
def iterate(graph: Graph, parts: Components, places: range, max_sweeps: int) -> Progress:
    """Improve the values of the component at these places, by at most `max_sweeps` sweeps."""
    component = packed(graph, parts, places)
    sweeps = 0
    is_moving = True
    while is_moving and sweeps < max_sweeps:
        is_moving = _sweep(component)
        sweeps += 1
    for offset, value in enumerate(component.values):
        graph.nodes[parts.number_at(places.start + offset)].value = value
    if is_moving:
        return Progress(sweeps, has_converged=False, may_be_wrong=False)
    return Progress(sweeps, has_converged=True, may_be_wrong=lingers(component, sweeps))


def _sweep(component: PackedComponent) -> bool:
    """Update each value once, and return whether any of them moved."""
    values, nodes, edges, _ = component
    is_moving = False
    edge = 0
    for index, node in enumerate(nodes):
        value = node.way_out
        while edge < node.edges_end:
            worth = edges[edge].weight * values[edges[edge].target]
            value = value + worth if node.is_chance else max(value, worth)
            edge += 1
        is_moving |= abs(value - values[index]) > RELATIVE_CHANGE * abs(value) + ABSOLUTE_CHANGE
        values[index] = value
    return is_moving
