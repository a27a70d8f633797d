import attrs
from turnkit import Puzzle, option


@attrs.frozen
class Slide(Puzzle):
    tiles: tuple[int, ...] = option((7, 2, 4, 5, 0, 6, 8, 3, 1))

    def start(self):
        return self.tiles

    def moves(self, s):
        n = int(len(s) ** 0.5)
        r, c = divmod(s.index(0), n)
        return [
            m
            for m, ok in (("UP", r > 0), ("DOWN", r < n - 1), ("LEFT", c > 0), ("RIGHT", c < n - 1))
            if ok
        ]

    def apply(self, s, m):
        n = int(len(s) ** 0.5)
        i = s.index(0)
        j = i + {"UP": -n, "DOWN": n, "LEFT": -1, "RIGHT": 1}[m]
        t = list(s)
        t[i], t[j] = t[j], t[i]
        return tuple(t)

    def is_solved(self, s):
        return s == tuple(range(len(s)))

    def heuristic(self, s):
        n = int(len(s) ** 0.5)
        return sum(abs(i // n - v // n) + abs(i % n - v % n) for i, v in enumerate(s) if v)

    def evaluate(self, s, seat):
        return -self.heuristic(s)
