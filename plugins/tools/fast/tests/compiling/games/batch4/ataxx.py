"""Ataxx on 7x7 bitboards."""

from turnkit import Game

# 8 bits per rank; the spare file stops shifts from wrapping
FULL = sum(0x7F << (8 * rank) for rank in range(7))
PASS = -1
QUIET_LIMIT = 30


def grow(bb):
    bb = (bb | bb << 1 | bb >> 1) & FULL
    return (bb | bb << 8 | bb >> 8) & FULL


def bits(bb):
    while bb:
        low = bb & -bb
        yield low.bit_length() - 1
        bb ^= low


NEAR = {sq: grow(1 << sq) ^ (1 << sq) for sq in bits(FULL)}
FAR = {sq: grow(grow(1 << sq)) & ~grow(1 << sq) for sq in bits(FULL)}


class Ataxx(Game):
    payoff_range = (-1, 1)

    def start(self):
        return 1 | 1 << 54, 1 << 6 | 1 << 48, 0, 0  # us, them, side, plies without a clone

    def turn(self, state):
        return state[2]

    def moves(self, state):
        us, them, *_ = state
        empty = FULL & ~(us | them)
        out = [to << 6 | to for to in bits(grow(us) & empty)]
        out += [fr << 6 | to for fr in bits(us) for to in bits(FAR[fr] & empty)]
        return out or [PASS]

    def apply(self, state, move):
        us, them, side, quiet = state
        if move == PASS:
            return them, us, side ^ 1, quiet + 1
        fr, to = move >> 6, move & 63
        flips = NEAR[to] & them
        us = us & ~(1 << fr) | 1 << to | flips
        return them ^ flips, us, side ^ 1, 0 if fr == to else quiet + 1

    def outcome(self, state):
        us, them, side, quiet = state
        if us and them and us | them != FULL and quiet < QUIET_LIMIT:
            return None
        diff = us.bit_count() - them.bit_count()
        sign = (diff > 0) - (diff < 0)
        return (-sign, sign) if side else (sign, -sign)
