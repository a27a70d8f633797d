"""Oware, by the abapa rules.

South (seat 0) owns houses 0 to 5 and North (seat 1) owns houses 6 to 11.
"""

from collections import namedtuple

import attrs
from turnkit import Game, option

Board = namedtuple("Board", "houses stores ply")
SIDES = (slice(0, 6), slice(6, 12))


def sow(houses, origin):
    """Sow from one house, in place, and return the house that got the last seed."""
    seeds, houses[origin] = houses[origin], 0
    position = origin
    while seeds > 0:
        position = (position + 1) % 12
        if position != origin:  # a full lap skips the house it came from
            houses[position] += 1
            seeds -= 1
    return position


@attrs.frozen
class Oware(Game):
    """Sow seeds, and capture twos and threes on the other side. Most seeds wins."""

    seeds: int = option(3, min=1, max=6, help="Seeds in each house at the start.")
    max_plies: int = option(120, min=1, help="Moves before each side keeps what it holds.")

    payoff_range = (-1, 1)

    def start(self):
        return Board(houses=(self.seeds,) * 12, stores=(0, 0), ply=0)

    def turn(self, board):
        return board.ply % 2

    def moves(self, board):
        seat = self.turn(board)
        playable = [h for h in range(6 * seat, 6 * seat + 6) if board.houses[h] > 0]
        # An opponent without seeds has to be fed.
        if not any(board.houses[SIDES[1 - seat]]):
            playable = list(filter(lambda h: h % 6 + board.houses[h] >= 6, playable))
        return playable

    def apply(self, board, house):
        seat = self.turn(board)
        houses, stores = list(board.houses), list(board.stores)
        last = sow(houses, house)

        # Capture backwards from the last seed.
        after = houses.copy()
        while last // 6 == 1 - seat and after[last] in (2, 3):
            after[last] = 0
            last -= 1

        # A grand slam, which would take every seed the opponent has, takes none.
        if any(after[SIDES[1 - seat]]):
            stores[seat] += sum(houses) - sum(after)
            houses = after
        return Board(tuple(houses), tuple(stores), board.ply + 1)

    def outcome(self, board):
        decided = max(board.stores) > 6 * self.seeds
        if not decided and board.ply < self.max_plies and self.moves(board):
            return None
        south, north = (store + sum(board.houses[side]) for store, side in zip(board.stores, SIDES))
        sign = (south > north) - (south < north)
        return sign, -sign

    def evaluate(self, board, seat):
        return (board.stores[seat] - board.stores[1 - seat]) / (12 * self.seeds)
