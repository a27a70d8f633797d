from enum import Enum

import attrs
from turnkit import Game, option


class Heading(Enum):
    NORTH = (0, -1)
    EAST = (1, 0)
    SOUTH = (0, 1)
    WEST = (-1, 0)


@attrs.frozen
class Tron(Game):
    """Three light cycles take turns, leaving walls behind. The last one riding wins."""

    width: int = option(6, min=3, help="Width of the arena.")
    height: int = option(5, min=3, help="Height of the arena.")

    seats = 3

    def start(self):
        # Each trail lists the cells a rider has visited. The queue holds those still alive.
        homes = [(0, 0), (self.width - 1, 0), (self.width // 2, self.height - 1)]
        return tuple((home,) for home in homes), (0, 1, 2)

    def turn(self, state):
        trails, queue = state
        return queue[0]

    def _ahead(self, trail, heading):
        return tuple(a + b for a, b in zip(trail[-1], heading.value))

    def moves(self, state):
        trails, queue = state
        walls = {cell for trail in trails for cell in trail}
        safe = []
        for heading in Heading:
            x, y = self._ahead(trails[queue[0]], heading)
            if x in range(self.width) and y in range(self.height) and (x, y) not in walls:
                safe.append(heading.name.lower())
        return safe or ["crash"]

    def apply(self, state, move):
        trails, (rider, *others) = state
        if move == "crash":
            return trails, tuple(others)
        trails = list(trails)
        trails[rider] += (self._ahead(trails[rider], Heading[move.upper()]),)
        return tuple(trails), (*others, rider)

    def outcome(self, state):
        trails, queue = state
        if len(queue) > 1:
            return None
        payoffs = [-0.5] * self.seats
        payoffs[queue[0]] = 1.0
        return tuple(payoffs)

    def render(self, state):
        marks = {cell: str(seat + 1) for seat, trail in enumerate(state[0]) for cell in trail}
        return "\n".join(
            "".join(marks.get((x, y), ".") for x in range(self.width)) for y in range(self.height)
        )
