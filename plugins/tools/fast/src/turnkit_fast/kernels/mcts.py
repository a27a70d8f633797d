"""UCT with proven results, as in the plain mcts player.

Node `n` is `rows[n]`, `links[n]` and `stats[n]`. A node's children are made together and lie side
by side. A proven node keeps its payoffs in its row, as a finished position does.
"""

import contextlib
import math
from typing import Any

import numpy as np

from turnkit import CHANCE, Answer, Budget, LimitReached
from turnkit_fast.cache import Kernel
from turnkit_fast.machine import call, draw, floats, fraction, inlined, word
from turnkit_fast.rows import (
    MAX_MOVES,
    OVER,
    PAYOFFS,
    PROBABILITY,
    TURN,
    Array,
    Layout,
    address,
    copy,
    expand,
    grown,
)
from turnkit_fast.rules import Rules

BATCH = 500
TREE_SHARE = 0.25
"""Of the memory limit. Beyond it the tree stops growing, and the random games go on."""

PARENT, FIRST, COUNT, PROVEN = range(4)
"""PROVEN is 0 for an open node, else one more than the plies to the end."""
VISITS, TOTAL, MEAN, DOUBT = range(4)
"""MEAN and DOUBT are the two terms of the upper bound, kept ready so that choosing is cheap."""
SIZE, GENERATOR = range(2)
LEAST, MOST, SCALE, EXPLORATION = range(4)


class TreeSearch:
    def __init__(self, rules: Rules, exploration: float) -> None:
        self.rules, self.exploration = rules, exploration
        self.entries = (rules.entry("children"), rules.entry("play_out"))
        self.rows = rules.blank(16 * MAX_MOVES)
        self.links = np.zeros((len(self.rows), 4), np.int32)
        self.stats = np.zeros((len(self.rows), 4))
        self._run(np.zeros(2, np.int64), np.zeros(4), 0, True)

    def best(self, state: Any, seed: int, budget: Budget) -> Answer:
        game = self.rules.game
        least, most = game.payoff_range or (-math.inf, math.inf)
        scale = (most - least) / 2 if game.payoff_range else 0.0
        settings = np.array([least, most, scale, self.exploration], np.float64)
        cursor = np.array([1, seed], np.int64)
        self.rows[0], self.links[0], self.stats[0] = self.rules.row(state), (-1, 0, 0, 0), 0
        with contextlib.suppress(LimitReached):
            while not self.links[0, PROVEN]:
                # Untouched memory costs nothing, so a tree that grows at all grows to its limit.
                each = self.rows.strides[0] + self.links.strides[0] + self.stats.strides[0]
                limit = min(int(TREE_SHARE * budget.megabytes * 1e6) // each, 2**31 - 1)
                may_grow = len(self.rows) < limit
                if may_grow and cursor[SIZE] + MAX_MOVES > len(self.rows):
                    arrays = (self.rows, self.links, self.stats)
                    self.rows, self.links, self.stats = (grown(a, limit) for a in arrays)
                budget.spend(self._run(cursor, settings, budget.batch(BATCH), may_grow))
        return self._choose(state)

    def _run(self, cursor: Array, settings: Array, count: int, may_grow: bool) -> int:
        arrays = (self.rows, self.links, self.stats, cursor, settings)
        done: int = _simulate(*self.entries, self.rules.layout, *arrays, count, may_grow)
        return done

    def _choose(self, state: Any) -> Answer:
        _, first, count, proven = self.links[0].tolist()
        seat, children = self.rows[0, TURN], slice(first, first + count)
        visits, totals = self.stats[children, VISITS], self.stats[children, TOTAL]
        plies = self.links[children, PROVEN]
        payoffs = self.rows.view(np.float64)[children, PAYOFFS + seat]
        values = np.where(plies > 0, payoffs, totals / np.maximum(visits, 1))
        # The best proven move, unless the most tried open one promises more.
        sure = [i for i in range(count) if plies[i]]
        index = max(
            sure, key=lambda i: (values[i], -plies[i] if values[i] > 0 else plies[i]), default=0
        )
        if not proven and len(sure) < count:
            hope = int(np.where(plies > 0, -1, visits).argmax())
            index = index if sure and values[index] >= values[hope] else hope
        return Answer(float(values[index]), None, self.rules.game.moves(state)[index], proven > 0)


@inlined
def _payoff(rows: Array, node: int, seat: int) -> float:
    payoff: float = floats(address(rows, node))[PAYOFFS + seat]
    return payoff


@inlined
def _select(
    rows: Array, links: Array, stats: Array, node: int, generator: int, spread: float
) -> int:
    first: int = links[node, FIRST]
    last: int = first + links[node, COUNT] - 1
    if rows[node, TURN] == CHANCE:
        left = fraction(draw(generator))
        for child in range(first, last):
            left -= floats(address(rows, child))[PROBABILITY]
            if left < 0:
                return child
        return last
    spread *= math.sqrt(math.log(stats[node, VISITS] + 1))
    chosen, highest = first, -np.inf
    for child in range(first, last + 1):
        promise = stats[child, MEAN] + spread * stats[child, DOUBT]
        if promise > highest:
            chosen, highest = child, promise
    return chosen


@inlined
def _prove(layout: Layout, rows: Array, links: Array, node: int, most: float) -> None:
    seat, best, top, complete = rows[node, TURN], -1, (-np.inf, 0), True
    for child in range(links[node, FIRST], links[node, FIRST] + links[node, COUNT]):
        payoff, plies = _payoff(rows, child, seat), word(links[child, PROVEN])
        score = (payoff, -plies if payoff > 0 else plies)
        complete &= plies > 0
        if plies and score > top:
            best, top = child, score
    if best >= 0 and (complete or top[0] >= most):
        copy(rows, best, PAYOFFS, layout.state_at, rows, node, PAYOFFS)
        links[node, PROVEN] = links[best, PROVEN] + 1


@Kernel
def _simulate(
    children: int,
    play_out: int,
    layout: Layout,
    rows: Array,
    links: Array,
    stats: Array,
    cursor: Array,
    settings: Array,
    count: int,
    may_grow: bool,
) -> int:
    generator = address(cursor, GENERATOR)
    least, most = settings[LEAST], settings[MOST]
    for done in range(count):
        has_room = cursor[SIZE] + MAX_MOVES <= len(rows)
        if links[0, PROVEN] or (may_grow and not has_room):
            return done
        node = 0
        spread = settings[EXPLORATION] * (settings[SCALE] or 1.0)
        while not links[node, PROVEN] and (stats[node, VISITS] or node == 0):
            if not links[node, COUNT]:
                first = cursor[SIZE]
                if first + MAX_MOVES > len(rows):
                    break
                cursor[SIZE] += expand(children, layout, rows, node, rows, first)
                links[node, FIRST], links[node, COUNT] = first, cursor[SIZE] - first
                for child in range(first, cursor[SIZE]):
                    links[child, PARENT], links[child, COUNT] = node, 0
                    links[child, PROVEN] = rows[child, TURN] == OVER
                    stats[child, VISITS] = stats[child, TOTAL] = stats[child, DOUBT] = 0
                    stats[child, MEAN] = np.inf  # Every move is tried once.
            node = _select(rows, links, stats, node, generator, spread)

        leaf = node
        if not links[leaf, PROVEN]:
            row = address(rows, leaf)
            call(play_out, layout.options, row, row + 8 * PAYOFFS, generator)
        high, low = -np.inf, 0.0
        for seat in range(layout.seats):
            high, low = max(high, _payoff(rows, leaf, seat)), min(low, _payoff(rows, leaf, seat))
        settings[SCALE] = max(settings[SCALE], (high - low) / 2)

        stats[0, VISITS] += 1
        while node:
            parent = links[node, PARENT]
            seat = rows[parent, TURN]
            stats[node, VISITS] += 1
            if seat != CHANCE:
                stats[node, TOTAL] += _payoff(rows, leaf, seat)
                stats[node, MEAN] = stats[node, TOTAL] / stats[node, VISITS]
                stats[node, DOUBT] = 1 / math.sqrt(stats[node, VISITS])
                if links[node, PROVEN]:
                    payoff = _payoff(rows, node, seat)
                    stats[node, MEAN] = payoff if payoff > least else -np.inf
                    _prove(layout, rows, links, parent, most)
            node = parent
    return count
