"""Kalah: a frozen dataclass that holds a tuple of pits."""

from dataclasses import dataclass

import attrs
from turnkit import Game, option


@dataclass(frozen=True)
class Position:
    pits: tuple[int, ...]  # seat 0's houses, its store, seat 1's houses, its store
    player: int = 0


@attrs.frozen
class Kalah(Game):
    """Sow seeds counter-clockwise. Most seeds wins."""

    houses: int = option(6, min=1, help="Houses on each side.")
    seeds: int = option(4, min=1, help="Seeds in each house.")

    def side(self, player):
        first = player * (self.houses + 1)
        return range(first, first + self.houses)

    def store(self, player):
        return player * (self.houses + 1) + self.houses

    def start(self):
        return Position(((self.seeds,) * self.houses + (0,)) * 2)

    def turn(self, state):
        return state.player

    def moves(self, state):
        return [i for i in self.side(state.player) if state.pits[i]]

    def apply(self, state, move):
        me, pits = state.player, list(state.pits)
        hand, pits[move] = pits[move], 0
        at = move
        while hand:
            at = (at + 1) % len(pits)
            if at != self.store(1 - me):
                pits[at] += 1
                hand -= 1
        opposite = 2 * self.houses - at
        if at in self.side(me) and pits[at] == 1 and pits[opposite]:
            pits[self.store(me)] += pits[opposite] + 1
            pits[at] = pits[opposite] = 0
        return Position(tuple(pits), me if at == self.store(me) else 1 - me)

    def outcome(self, state):
        if all(any(state.pits[i] for i in self.side(p)) for p in (0, 1)):
            return None
        half = self.houses + 1
        south, north = sum(state.pits[:half]), sum(state.pits[half:])
        if south == north:
            return (0, 0)
        return (1, -1) if south > north else (-1, 1)
