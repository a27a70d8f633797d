"""Othello 8x8 with two unsigned 64-bit bitboards, as every engine has it."""

import attrs
from turnkit import Game

FULL = 0xFFFFFFFFFFFFFFFF
NOT_A = 0xFEFEFEFEFEFEFEFE
NOT_H = 0x7F7F7F7F7F7F7F7F
DIRECTIONS = (
    (1, NOT_A),
    (-1, NOT_H),
    (8, FULL),
    (-8, FULL),
    (9, NOT_A),
    (7, NOT_H),
    (-7, NOT_A),
    (-9, NOT_H),
)
PASS = 64


def shift(bits, step, mask):
    return (bits << step if step > 0 else bits >> -step) & mask


def legal(me, you):
    found = 0
    for step, mask in DIRECTIONS:
        run = shift(me, step, mask) & you
        for _ in range(5):
            run |= shift(run, step, mask) & you
        found |= shift(run, step, mask)
    return found & ~(me | you) & FULL


def squares(bits):
    while bits:
        low = bits & -bits
        yield low.bit_length() - 1
        bits ^= low


@attrs.frozen
class OthelloBits(Game):
    """Outflank discs to turn them over. Most discs wins."""

    def start(self):
        return (1 << 28 | 1 << 35, 1 << 27 | 1 << 36, 0)  # mover's discs, the other's, seat

    def turn(self, state):
        return state[2]

    def moves(self, state):
        me, you, _ = state
        return list(squares(legal(me, you))) or [PASS]

    def apply(self, state, move):
        me, you, seat = state
        if move == PASS:
            return (you, me, 1 - seat)
        disc, flipped = 1 << move, 0
        for step, mask in DIRECTIONS:
            line, at = 0, shift(disc, step, mask)
            while at & you:
                line |= at
                at = shift(at, step, mask)
            if at & me:
                flipped |= line
        return (you ^ flipped, me | disc | flipped, 1 - seat)

    def outcome(self, state):
        me, you, seat = state
        if legal(me, you) or legal(you, me):
            return None
        lead = me.bit_count() - you.bit_count()
        sign = (lead > 0) - (lead < 0)
        return (sign, -sign) if seat == 0 else (-sign, sign)

    def format_move(self, state, move):
        return "pass" if move == PASS else "abcdefgh"[move % 8] + str(move // 8 + 1)
