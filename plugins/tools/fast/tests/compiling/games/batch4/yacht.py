"""Yacht, the dice game, with a short score card."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

from turnkit import CHANCE, Game


def shape(dice):
    return sorted(Counter(dice).values())


def four_of_a_kind(dice):
    face, count = Counter(dice).most_common(1)[0]
    return 4 * face if count >= 4 else 0


CATEGORIES = {
    "fives": lambda dice: 5 * dice.count(5),
    "sixes": lambda dice: 6 * dice.count(6),
    "full_house": lambda dice: sum(dice) if shape(dice) == [2, 3] else 0,
    "four_kind": four_of_a_kind,
    "straight": lambda dice: 30 if dice in [(1, 2, 3, 4, 5), (2, 3, 4, 5, 6)] else 0,
    "choice": sum,
    "yacht": lambda dice: 50 if len(set(dice)) == 1 else 0,
}


@dataclass(frozen=True)
class Table:
    cards: tuple = ((), ())  # (category, points) pairs for each player
    player: int = 0
    dice: tuple = ()
    throws_left: int = 3


class Yacht(Game):
    def start(self):
        return Table()

    def turn(self, state):
        return state.player if len(state.dice) == 5 else CHANCE

    def chances(self, state):
        n = 5 - len(state.dice)
        return [
            (throw, factorial(n) / prod(map(factorial, shape(throw))) / 6**n)
            for throw in combinations_with_replacement(range(1, 7), n)
        ]

    def moves(self, state):
        used = dict(state.cards[state.player])
        moves = [name for name in CATEGORIES if name not in used]
        if state.throws_left:
            moves += sorted({keep for n in range(5) for keep in combinations(state.dice, n)})
        return moves

    def apply(self, state, move):
        if len(state.dice) < 5:
            return replace(
                state, dice=tuple(sorted(state.dice + move)), throws_left=state.throws_left - 1
            )
        if isinstance(move, tuple):
            return replace(state, dice=move)
        cards = list(state.cards)
        cards[state.player] += ((move, CATEGORIES[move](state.dice)),)
        return Table(tuple(cards), 1 - state.player)

    def outcome(self, state):
        if len(state.cards[1]) == len(CATEGORIES):
            first, second = [sum(points for _, points in card) for card in state.cards]
            return first - second, second - first

    def format_move(self, state, move):
        return move if isinstance(move, str) else "dice" + "".join(str(d) for d in move)
