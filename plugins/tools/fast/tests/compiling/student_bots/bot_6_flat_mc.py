# no tree, just play lots of random games after each move and see what wins
from collections import Counter
from itertools import cycle, islice
from random import choice, random

N = 360


def playout(g, s):
    while True:
        r = g.outcome(s)
        if r:
            return r
        ms = g.moves(s)
        cs = [m for m in ms if m in {0, 5, 30, 35}]
        # usually grab a corner if there is one
        s = g.apply(s, choice(cs if cs and random() < 0.8 else ms))


def move(game, state):
    ms, me = game.moves(state), game.turn(state)
    if len(ms) == 1:
        return ms[0]
    nxt = {m: game.apply(state, m) for m in ms}
    tot = Counter()
    for m in islice(cycle(ms), N - N % len(ms)):  # same number each
        tot[m] += playout(game, nxt[m])[me]
    top = max(tot.values())
    return choice([m for m, t in tot.items() if t == top])
