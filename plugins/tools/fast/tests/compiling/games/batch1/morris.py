from typing import NamedTuple

import attrs
from turnkit import Game, option

MILLS = [
    line.split()
    for line in (
        "a1 d1 g1",
        "b2 d2 f2",
        "c3 d3 e3",
        "a4 b4 c4",
        "e4 f4 g4",
        "c5 d5 e5",
        "b6 d6 f6",
        "a7 d7 g7",
        "a1 a4 a7",
        "b2 b4 b6",
        "c3 c4 c5",
        "d1 d2 d3",
        "d5 d6 d7",
        "e3 e4 e5",
        "f2 f4 f6",
        "g1 g4 g7",
    )
]
POINTS = sorted({point for mill in MILLS for point in mill})
NEIGHBOURS = {point: [] for point in POINTS}
for left, centre, right in MILLS:
    NEIGHBOURS[centre] += [left, right]
    NEIGHBOURS[left].append(centre)
    NEIGHBOURS[right].append(centre)


class State(NamedTuple):
    men: tuple  # a frozenset of points for each player
    in_hand: tuple
    player: int = 0
    removing: bool = False  # a mill has just been closed
    quiet: int = 0  # slides since the last capture


def in_mill(point, men):
    return any(point in mill and men.issuperset(mill) for mill in MILLS)


def with_item(pair, index, value):
    return pair[:index] + (value,) + pair[index + 1 :]


@attrs.frozen
class NineMensMorris(Game):
    """Make three in a row to take a man. You lose with two men, or with no move."""

    men: int = option(9, min=3, max=9, help="Men for each player.")
    flying: bool = option(True, help="A player with three men may move anywhere.")
    patience: int = option(30, min=1, help="Slides without a capture before it is a draw.")

    def start(self):
        return State(men=(frozenset(), frozenset()), in_hand=(self.men, self.men))

    def turn(self, state):
        return state.player

    def moves(self, state):
        own, other = state.men[state.player], state.men[1 - state.player]
        if state.removing:
            loose = [p for p in other if not in_mill(p, other)]
            return [("take", p) for p in sorted(loose or other)]
        empty = [p for p in POINTS if p not in own and p not in other]
        if state.in_hand[state.player]:
            return [("put", p) for p in empty]
        flies = self.flying and len(own) == 3
        return [("move", a, b) for a in sorted(own) for b in empty if flies or b in NEIGHBOURS[a]]

    def apply(self, state, move):
        me, you = state.player, 1 - state.player
        match move:
            case ("take", point):
                men = with_item(state.men, you, state.men[you] - {point})
                return State(men, state.in_hand, you)
            case ("put", point):
                own = state.men[me] | {point}
                state = state._replace(in_hand=with_item(state.in_hand, me, state.in_hand[me] - 1))
            case ("move", source, point):
                own = (state.men[me] - {source}) | {point}
                state = state._replace(quiet=state.quiet + 1)
        state = state._replace(men=with_item(state.men, me, own))
        if in_mill(point, own) and state.men[you]:
            return state._replace(removing=True, quiet=0)
        return state._replace(player=you)

    def outcome(self, state):
        me = state.player
        if len(state.men[me]) + state.in_hand[me] < 3 or not self.moves(state):
            return with_item((1, 1), me, -1)
        if state.quiet >= self.patience:
            return (0, 0)
        return None
