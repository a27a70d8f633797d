# Six Men's Morris. Points 0-7 go round the outer square and 8-15 round the inner one,
# both starting from a corner.
from collections import namedtuple

import attrs
from turnkit import Game, option

State = namedtuple("State", "points in_hand player must_remove clock")

MILLS = [[ring + (i + k) % 8 for k in range(3)] for ring in (0, 8) for i in range(0, 8, 2)]
ADJACENT = {}
for point in range(16):
    ring = point // 8 * 8
    ADJACENT[point] = [ring + (point + 1) % 8, ring + (point - 1) % 8]
    if point % 2 == 1:
        ADJACENT[point].append((point + 8) % 16)


@attrs.frozen
class SixMensMorris(Game):
    """Make three in a row to remove an enemy man. You lose with two men or no move."""

    men: int = option(6, min=3, max=7, help="Men for each player.")
    limit: int = option(80, min=1, help="Moves before a draw is called.")

    def start(self):
        return State((None,) * 16, (self.men, self.men), 0, False, 0)

    def turn(self, state):
        return state.player

    @staticmethod
    def in_mill(points, where):
        return any(all(points[p] == points[where] for p in mill) for mill in MILLS if where in mill)

    def moves(self, state):
        def owned_by(who):
            return [i for i in range(16) if state.points[i] == who]

        if state.must_remove:
            enemies = owned_by(1 - state.player)
            loose = [i for i in enemies if not self.in_mill(state.points, i)]
            return [("remove", i) for i in loose or enemies]
        if state.in_hand[state.player] > 0:
            return [("place", i) for i in owned_by(None)]
        return [
            ("slide", a, b)
            for a in owned_by(state.player)
            for b in ADJACENT[a]
            if state.points[b] is None
        ]

    def apply(self, state, move):
        points = list(state.points)
        in_hand = list(state.in_hand)
        me = state.player
        match move:
            case ("remove", where):
                points[where] = None
            case ("place", where):
                points[where] = me
                in_hand[me] -= 1
            case ("slide", origin, where):
                points[origin], points[where] = None, me
        mill = move[0] != "remove" and self.in_mill(points, where)
        return State(tuple(points), tuple(in_hand), me if mill else 1 - me, mill, state.clock + 1)

    def outcome(self, state):
        me = state.player
        if state.points.count(me) + state.in_hand[me] < 3 or len(self.moves(state)) == 0:
            return tuple(-1 if seat == me else 1 for seat in range(2))
        if state.clock >= self.limit:
            return (0, 0)
        return None
