"""Tells whether values that have stopped moving can be trusted, as core's `lingering` does."""

NEAR = 1e-6
"""A move that is this close to the best may turn out to be the best."""
FAIR_CHANCE, SETTLED_THROWS = 1e-3, 0.1
QUICK_SWEEPS, SPARE_SWEEPS = 8, 200

Rows = list[tuple[float, int, bool]]
"""For each position: the worth of its ways out, where its edges end, and whether chance moves."""
Edges = list[tuple[float, int]]
"""Each edge's weight and target."""


def lingers(values: list[float], rows: Rows, inner: Edges, stays: list[bool], sweeps: int) -> bool:
    """Whether best play may throw the dice very many times before it leaves the component.

    The first sweeps look for a quick proof that it doesn't: a fair chance to leave, from every
    position. The others count the throws. `sweeps` is how many the values took.
    """
    figures = [1.0] * len(values)
    for sweep in range(sweeps + SPARE_SWEEPS):
        if sweep == QUICK_SWEEPS:
            _find_endless(values, rows, inner, stays)
        is_counting = sweep >= QUICK_SWEEPS
        growth, highest, edge = 0.0, 0.0, 0
        for index, (_way_out, end, is_chance) in enumerate(rows):
            figure = 1.0 if is_chance and is_counting and not stays[index] else 0.0
            while edge < end:
                weight, target = inner[edge]
                if is_chance:
                    figure += abs(weight) * figures[target]
                elif _is_near(weight * values[target], values[index]):
                    figure = max(figure, figures[target])
                edge += 1
            growth, highest = max(growth, figure - figures[index]), max(highest, figure)
            figures[index] = figure
        if is_counting and growth < SETTLED_THROWS:
            return False
        if not is_counting and highest < 1 - FAIR_CHANCE:
            return False
    return True


def _find_endless(values: list[float], rows: Rows, inner: Edges, stays: list[bool]) -> None:
    """Leave `stays` true only where best play can stay for ever, however the dice fall."""
    has_changed = True
    while has_changed:
        has_changed, edge = False, 0
        for index, (_way_out, end, is_chance) in enumerate(rows):
            can_stay = is_chance
            while edge < end:
                weight, target = inner[edge]
                if is_chance:
                    can_stay = can_stay and stays[target]
                elif _is_near(weight * values[target], values[index]):
                    can_stay = can_stay or stays[target]
                edge += 1
            if stays[index] and not can_stay:
                stays[index], has_changed = False, True


def _is_near(worth: float, best: float) -> bool:
    return worth >= best - NEAR * max(1.0, abs(best))
