import heapq
from slide import Slide


def astar(start):
    g = Slide(start)
    q = [(g.heuristic(start), 0, start, ())]
    best = {start: 0}
    n = 0
    while q:
        _, d, s, p = heapq.heappop(q)
        n += 1
        if g.is_solved(s):
            astar.n = n
            return list(p)
        for m in g.moves(s):
            t = g.apply(s, m)
            if best.get(t, 999) > d + 1:
                best[t] = d + 1
                heapq.heappush(q, (d + 1 + g.heuristic(t), d + 1, t, p + (m,)))


def first(s):
    return astar(s)[0]
