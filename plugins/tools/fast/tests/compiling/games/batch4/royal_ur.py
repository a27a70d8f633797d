"""The Royal Game of Ur."""

from bisect import insort
from math import comb
from typing import NamedTuple

from turnkit import CHANCE, Game

PIECES = 4
HOME = 15
ROSETTES = {4, 8, 14}
SHARED = range(5, 13)
MAX_ROLLS = 400  # captures could go on for ever; then whoever is ahead wins


class Ur(NamedTuple):
    pieces: tuple
    player: int
    roll: int | None
    rolls: int


class RoyalUr(Game):
    def start(self):
        return Ur(((0,) * PIECES,) * 2, 0, None, 0)

    def turn(self, s):
        return CHANCE if s.roll is None else s.player

    def chances(self, s):
        return [(k, comb(4, k) / 16) for k in range(5)]

    def moves(self, s):
        mine, theirs = s.pieces[s.player], s.pieces[1 - s.player]
        options = []
        for spot in sorted(set(mine)):
            to = spot + s.roll
            if s.roll == 0 or to > HOME:
                continue
            if (to in mine and to != HOME) or (to == 8 and to in theirs):
                continue
            options.append(spot)
        return options or ["pass"]

    def apply(self, s, move):
        if s.roll is None:
            return s._replace(roll=move, rolls=s.rolls + 1)
        if move == "pass":
            return s._replace(player=1 - s.player, roll=None)
        sides = [list(side) for side in s.pieces]
        mine, theirs = sides[s.player], sides[1 - s.player]
        to = move + s.roll
        mine.remove(move)
        insort(mine, to)
        if to in SHARED and to in theirs:
            theirs.remove(to)
            theirs.insert(0, 0)
        player = s.player if to in ROSETTES else 1 - s.player
        return Ur(tuple(map(tuple, sides)), player, None, s.rolls)

    def outcome(self, s):
        a, b = map(sum, s.pieces)
        if max(a, b) < HOME * PIECES and s.rolls < MAX_ROLLS:
            return None
        return (0, 0) if a == b else (1, -1) if a > b else (-1, 1)
