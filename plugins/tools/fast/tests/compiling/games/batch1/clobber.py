from functools import cache

import attrs
from turnkit import Game, option


@cache
def edges(w, h):
    pairs = [(i, i + 1) for i in range(w * h) if (i + 1) % w]
    pairs += [(i, i + w) for i in range(w * h - w)]
    return pairs + [p[::-1] for p in pairs]


@attrs.frozen
class Clobber(Game):
    """Move onto an adjacent enemy stone and remove it. The last to move wins."""

    shape: tuple[int, int] = option((4, 4), min=2, help="Width and height.")

    def start(self):  # +1 is the first player's stone, -1 the second's; then who moves
        w, h = self.shape
        return tuple((-1) ** sum(divmod(i, w)) for i in range(w * h)), 1

    def turn(self, s):
        return int(s[1] < 0)

    def moves(self, s):
        b, me = s
        return [(i, j) for i, j in edges(*self.shape) if b[i] == me == -b[j]]

    def apply(self, s, m):
        b, me = s
        changed = {m[0]: 0, m[1]: me}
        return tuple(changed.get(i, v) for i, v in enumerate(b)), -me

    def outcome(self, s):
        return None if self.moves(s) else (-s[1], s[1])
