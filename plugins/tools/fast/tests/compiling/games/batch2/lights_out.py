from functools import reduce
from operator import xor

import attrs
from turnkit import Puzzle, option


@attrs.frozen
class LightsOut(Puzzle):
    """Turn every light off. A press flips a light and its neighbours."""

    n: int = option(3, min=2, max=5, help="Side of the grid.")

    def cross(self, i):
        y, x = divmod(i, self.n)
        near = [(y, x), (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
        bits = (1 << a * self.n + b for a, b in near if 0 <= a < self.n and 0 <= b < self.n)
        return reduce(xor, bits)

    def start(self):
        return 2 ** (self.n * self.n) - 1, 0  # bit masks: lit, already pressed

    def moves(self, state):
        # pressing twice cancels out, so each button works once
        return [i for i in range(self.n * self.n) if not state[1] >> i & 1]

    def apply(self, state, i):
        lit, pressed = state
        return lit ^ self.cross(i), pressed | 1 << i

    def is_solved(self, state):
        return not state[0]

    def render(self, state):
        text = f"{state[0]:0{self.n * self.n}b}"[::-1].replace("1", "#").replace("0", ".")
        return "\n".join(text[i : i + self.n] for i in range(0, len(text), self.n))
