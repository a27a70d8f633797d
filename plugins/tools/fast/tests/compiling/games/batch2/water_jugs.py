from itertools import permutations

import attrs
from turnkit import Puzzle, option


@attrs.frozen
class WaterJugs(Puzzle):
    """Fill, empty and pour until some jug holds exactly the target."""

    capacities: tuple[int, ...] = option((3, 5, 8), min=1, help="Litres in each full jug.")
    target: int = option(4, min=1, help="Litres wanted.")
    steps: int = option(30, min=1, help="How many steps you may take.")

    def start(self):
        return tuple(0 for _ in self.capacities), self.steps

    def moves(self, state):
        levels, steps_left = state
        if not steps_left:
            return []
        room = [cap - level for cap, level in zip(self.capacities, levels)]
        jugs = range(len(levels))
        actions = [("fill", j) for j in jugs if room[j]]
        actions += [("empty", j) for j in jugs if levels[j]]
        actions += [("pour", a, b) for a, b in permutations(jugs, 2) if levels[a] and room[b]]
        return actions

    def apply(self, state, move):
        levels = list(state[0])
        match move:
            case ("fill", jug):
                levels[jug] = self.capacities[jug]
            case ("empty", jug):
                levels[jug] = 0
            case ("pour", source, dest):
                amount = min(levels[source], self.capacities[dest] - levels[dest])
                levels[source] -= amount
                levels[dest] += amount
            case _:
                raise ValueError(f"unknown move {move!r}")
        return tuple(levels), state[1] - 1

    def is_solved(self, state):
        return self.target in state[0]

    def render(self, state):
        return "  ".join(f"{level}/{cap}" for level, cap in zip(state[0], self.capacities))
