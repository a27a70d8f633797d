import textwrap

import attrs
from turnkit import Puzzle, option

CARDS = {
    "beginner": "..B.....B..CXXB..C...DDDE.....E.FF..",
    "intermediate": "AA...OP..Q.OPXXQ.OP..Q..B...CCB.RRR.",
}


@attrs.frozen
class RushHour(Puzzle):
    """Slide the cars until X reaches the exit on the right."""

    card: str = option("beginner", choices=tuple(CARDS), help="Which traffic jam.")
    fuel: int = option(60, min=1, help="The most slides allowed.")

    def start(self):
        return CARDS[self.card], self.fuel

    def moves(self, state):
        lot, fuel = state
        if not fuel:
            return []
        found = []
        for car in sorted(set(lot) - {"."}):
            head, tail = lot.index(car), lot.rindex(car)
            if lot[head + 1] == car:
                if head % 6 > 0 and lot[head - 1] == ".":
                    found.append(car + "L")
                if tail % 6 < 5 and lot[tail + 1] == ".":
                    found.append(car + "R")
            else:
                if head >= 6 and lot[head - 6] == ".":
                    found.append(car + "U")
                if tail < 30 and lot[tail + 6] == ".":
                    found.append(car + "D")
        return found

    def apply(self, state, move):
        lot, fuel = state
        car, way = move
        shift = {"L": -1, "R": 1, "U": -6, "D": 6}[way]
        cells = list(lot.replace(car, "."))
        for i, letter in enumerate(lot):
            if letter == car:
                cells[i + shift] = car
        return "".join(cells), fuel - 1

    def is_solved(self, state):
        return state[0][12:18].endswith("XX")

    def render(self, state):
        return textwrap.fill(state[0], 6) + f"\nfuel: {state[1]}"
