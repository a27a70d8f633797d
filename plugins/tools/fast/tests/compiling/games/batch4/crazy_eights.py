"""Crazy Eights."""

import json
from itertools import product

from turnkit import CHANCE, HiddenGame

SUITS = "CDHS"
DECK = [rank + suit for rank, suit in product("A23456789TJQK", SUITS)]


def pack(game):
    # JSON is an easy way to make a dict of lists hashable
    return json.dumps(game, sort_keys=True)


def penalty(hand):
    values = {"8": 50, "A": 1, **dict.fromkeys("TJQK", 10)}
    return sum(values.get(rank) or int(rank) for rank, _ in hand)


class CrazyEights(HiddenGame):
    def start(self):
        return pack(
            {
                "stock": DECK,
                "hands": [[], []],
                "pile": [],
                "suit": None,
                "deal": ["pile"] + [0, 1] * 5,
                "player": 0,
                "passes": 0,
            }
        )

    def turn(self, state):
        g = json.loads(state)
        return CHANCE if g["deal"] else g["player"]

    def chances(self, state):
        stock = json.loads(state)["stock"]
        return [(card, 1 / len(stock)) for card in stock]

    def moves(self, state):
        g = json.loads(state)
        plays = []
        for card in g["hands"][g["player"]]:
            if card.startswith("8"):
                plays.extend(f"{card}>{suit}" for suit in SUITS)
            elif card[0] == g["pile"][-1][0] or card.endswith(g["suit"]):
                plays.append(card)
        return plays or ["draw" if g["stock"] else "pass"]

    def apply(self, state, move):
        g = json.loads(state)
        if g["deal"]:
            where = g["deal"].pop(0)
            g["stock"].remove(move)
            if where == "pile":
                g.update(pile=[move], suit=move[1])
            else:
                g["hands"][where] = sorted(g["hands"][where] + [move])
        elif move == "draw":
            g["deal"].append(g["player"])
        elif move == "pass":
            g["passes"] += 1
            g["player"] ^= 1
        else:
            card, _, called = move.partition(">")
            g["hands"][g["player"]].remove(card)
            g["pile"].append(card)
            g.update(suit=called or card[1], passes=0, player=g["player"] ^ 1)
        return pack(g)

    def outcome(self, state):
        g = json.loads(state)
        if g["deal"] or (all(g["hands"]) and g["passes"] < 2):
            return None
        a, b = map(penalty, g["hands"])
        return (b - a, a - b)

    def observe(self, state, seat):
        g = json.loads(state)
        return (
            tuple(g["hands"][seat]),
            tuple(g["pile"]),
            g["suit"],
            len(g["hands"][1 - seat]),
            g["passes"],
        )
