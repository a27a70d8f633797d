import random
import statistics
from collections import defaultdict


def playout(game, state):
    while game.outcome(state) is None:
        state = game.apply(state, random.choice(list(game.moves(state))))
    return game.outcome(state)


def move(game, state):
    me = game.turn(state)
    results = defaultdict(list)
    options = game.moves(state)
    for m in list(options) * (140 // len(options)):
        results[m].append(playout(game, game.apply(state, m))[me])
    means = {m: statistics.mean(r) for m, r in results.items()}
    top = max(means.values())
    return random.choice([m for m, v in means.items() if v == top])
