"""Tells whether value iteration can be trusted, once its values have stopped moving.

Each chance move hides an error that is too small to see. So the values are right if best play makes
only a moderate number of chance moves before it leaves the component. If it takes fifty heads in a
row to leave, the values stand still far from the truth. Core's plain solver has the same check.
"""

from turnkit_fast.kernels.graph_tables import is_as_good
from turnkit_fast.kernels.packed_component import PackedComponent

NEAR = 1e-6
"""A move that is this close to the best may turn out to be the best."""
FAIR_CHANCE = 1e-3
"""A probability of leaving within a few moves that is high enough to trust the values."""
SETTLED_GROWTH = 0.1
"""Where play lingers, some count of chance moves grows by about 1 in every sweep."""
QUICK_SWEEPS = 8
SPARE_SWEEPS = 200


def lingers(component: PackedComponent, sweeps: int) -> bool:
    """Return whether best play may make very many chance moves before it leaves the component.

    `sweeps` is how many the values took. The counting may take `SPARE_SWEEPS` more.
    """
    # First try a quick proof. A figure is then the probability of still being in the component.
    figures = [1.0] * len(component.values)
    for _ in range(QUICK_SWEEPS):
        _sweep(component, figures, per_chance_move=0.0)
        if max(figures) < 1 - FAIR_CHANCE:
            return False
    # From here on, a figure grows toward the expected number of chance moves.
    _find_endless(component)
    for _ in range(QUICK_SWEEPS, sweeps + SPARE_SWEEPS):
        if _sweep(component, figures, per_chance_move=1.0) < SETTLED_GROWTH:
            return False
    return True


def _sweep(component: PackedComponent, figures: list[float], per_chance_move: float) -> float:
    """Update each position's figure from its children's, and return the largest growth.

    Chance takes the average, and adds `per_chance_move` unless play may stay there for ever. A seat
    takes the highest figure among its best moves.
    """
    values, nodes, edges, may_stay = component
    growth = 0.0
    edge = 0
    for index, node in enumerate(nodes):
        figure = per_chance_move if node.is_chance and not may_stay[index] else 0.0
        while edge < node.edges_end:
            weight, target = edges[edge]
            if node.is_chance:
                figure += abs(weight) * figures[target]
            elif is_as_good(weight * values[target], values[index], NEAR):
                figure = max(figure, figures[target])
            edge += 1
        growth = max(growth, figure - figures[index])
        figures[index] = figure
    return growth


def _find_endless(component: PackedComponent) -> None:
    """Leave `may_stay` true only where best play can stay for ever, whatever chance does."""
    values, nodes, edges, may_stay = component
    has_changed = True
    while has_changed:
        has_changed = False
        edge = 0
        for index, node in enumerate(nodes):
            # At chance all moves must stay, and for a seat one best move is enough.
            can_stay = node.is_chance
            while edge < node.edges_end:
                weight, target = edges[edge]
                if node.is_chance:
                    can_stay = can_stay and may_stay[target]
                elif is_as_good(weight * values[target], values[index], NEAR):
                    can_stay = can_stay or may_stay[target]
                edge += 1
            if may_stay[index] and not can_stay:
                may_stay[index] = False
                has_changed = True
