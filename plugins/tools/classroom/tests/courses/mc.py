import attrs
from turnkit import Puzzle, option


@attrs.frozen
class MC(Puzzle):
    n: int = option(3)

    def start(self):
        return (self.n, self.n, 1)

    def moves(self, s):
        out = []
        for mv in [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)]:
            m, c, _ = self.apply(s, mv)
            M, C = self.n - m, self.n - c
            if min(m, c, M, C) >= 0 and (m == 0 or m >= c) and (M == 0 or M >= C):
                out.append(mv)
        return out

    def apply(self, s, mv):
        d = -1 if s[2] else 1
        return (s[0] + d * mv[0], s[1] + d * mv[1], 1 - s[2])

    def is_solved(self, s):
        return s == (0, 0, 0)


def bfs(start):
    from collections import deque

    g = MC()
    q = deque([(start, [])])
    seen = {start}
    while q:
        s, p = q.popleft()
        if g.is_solved(s):
            return p
        for m in g.moves(s):
            t = g.apply(s, m)
            if t not in seen:
                seen.add(t)
                q.append((t, p + [m]))


def first(start):
    return bfs(start)[0]
