"""Principal variation search with killer moves and the history heuristic."""

import logging
from collections import defaultdict

log = logging.getLogger(__name__)


class OthelloAgent:
    INFINITY = 10**6
    WIN_SCORE = 10**4
    KILLER_SLOTS = 2

    def __init__(self, max_depth=8):
        self.max_depth = max_depth
        self.history = defaultdict(int)
        self.killers = []
        self.cutoffs = 0
        self._game = None
        self._root_move = None

    def choose_move(self, game, state):
        """Search `state` and return the best move found."""
        self._start_search(game)
        for depth in range(2, self.max_depth + 1, 2):
            score = self._pvs(state, depth, 0, -self.INFINITY, self.INFINITY)
            log.debug("depth=%d move=%d score=%d", depth, self._root_move, score)
        assert self._root_move in game.moves(state)
        return self._root_move

    def _start_search(self, game):
        self._game = game
        self._root_move = None
        self.killers = [[] for _ in range(self.max_depth)]
        for key in self.history:  # old cutoffs count for less
            self.history[key] //= 2

    def _ordered_moves(self, state, ply):
        seat = self._game.turn(state)

        def priority(square):
            return (
                ply == 0 and square == self._root_move,
                square in self.killers[ply],
                self.history[seat, square],
            )

        yield from sorted(self._game.moves(state), key=priority, reverse=True)

    def _record_cutoff(self, seat, square, depth, ply):
        self.cutoffs += 1
        self.history[seat, square] += 1 << depth
        slots = self.killers[ply]
        if square not in slots:
            slots.insert(0, square)
            del slots[self.KILLER_SLOTS :]

    def _pvs(self, state, depth, ply, alpha, beta):
        game = self._game
        seat = game.turn(state)
        outcome = game.outcome(state)
        if outcome is not None:
            return int(outcome[seat]) * (self.WIN_SCORE - ply)
        if depth == 0:
            return round(1000 * game.evaluate(state, seat))

        for index, square in enumerate(self._ordered_moves(state, ply)):
            child = game.apply(state, square)
            if index == 0:
                score = -self._pvs(child, depth - 1, ply + 1, -beta, -alpha)
            else:
                score = -self._pvs(child, depth - 1, ply + 1, -alpha - 1, -alpha)
                if alpha < score < beta:
                    score = -self._pvs(child, depth - 1, ply + 1, -beta, -alpha)

            if score > alpha:
                alpha = score
                if ply == 0:
                    self._root_move = square
            if alpha >= beta:
                self._record_cutoff(seat, square, depth, ply)
                break
        return alpha


_agent = OthelloAgent()


def move(game, state):
    return _agent.choose_move(game, state)
