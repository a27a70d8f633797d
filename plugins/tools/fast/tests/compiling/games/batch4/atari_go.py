"""Atari Go (first capture wins), with passing."""

from dataclasses import dataclass

from turnkit import Game

SIDE = 7
POINTS = [complex(x, y) for y in range(SIDE) for x in range(SIDE)]
ADJACENT = {p: [p + d for d in (1, -1, 1j, -1j) if p + d in POINTS] for p in POINTS}


@dataclass(frozen=True, slots=True)
class Goban:
    stones: tuple[frozenset[complex], frozenset[complex]]
    player: int = 0
    passes: int = 0
    winner: int | None = None


def breathes(point, friends, foes, seen=None):
    if seen is None:
        seen = set()
    seen.add(point)
    for n in ADJACENT[point]:
        if n in foes or n in seen:
            continue
        if n not in friends or breathes(n, friends, foes, seen):
            return True
    return False


def captures(point, friends, foes):
    return any(n in foes and not breathes(n, foes, friends) for n in ADJACENT[point])


class AtariGo(Game):
    def start(self):
        return Goban((frozenset(), frozenset()))

    def turn(self, state):
        return state.player

    def moves(self, state):
        mine, theirs = state.stones[state.player], state.stones[1 - state.player]

        def legal(p):
            if p in mine or p in theirs:
                return False
            return breathes(p, mine | {p}, theirs) or captures(p, mine | {p}, theirs)

        return [*filter(legal, POINTS), "pass"]

    def apply(self, state, move):
        me, you = state.player, 1 - state.player
        if move == "pass":
            return Goban(state.stones, you, state.passes + 1)
        stones = list(state.stones)
        stones[me] |= {move}
        won = captures(move, stones[me], stones[you])
        return Goban(tuple(stones), you, winner=me if won else None)

    def outcome(self, state):
        if state.winner is not None:
            return tuple(1 if seat == state.winner else -1 for seat in range(2))
        if state.passes == 2:
            return (0, 0)

    def format_move(self, state, move):
        return move if move == "pass" else "ABCDEFG"[int(move.real)] + str(int(move.imag) + 1)
