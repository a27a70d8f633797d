"""The minimax player: decides how far to look, and with which search."""

import contextlib
import functools
import math
from typing import Any

import attrs

from turnkit import (
    Answer,
    Budget,
    Chooser,
    LimitReached,
    Player,
    Seat,
    Unsupported,
    hookimpl,
    option,
)
from turnkit.toolkit import UsesFiles, files_of, legal_play, value_for
from turnkit_minimax.scale import Scale
from turnkit_minimax.search import AlphaBeta

MAX_DEPTH = 100
PLAIN_NODES = 25_000
COMPILED_NODES = 1_000_000
EXPLAINING = 10
"""Valuing every move may take this many times the positions of choosing one."""


@attrs.frozen
class Minimax(Player, UsesFiles):
    """Searches the rules with alpha-beta, deeper and deeper. Exact if the game fits its budget."""

    depth: int | None = option(None, min=1, max=MAX_DEPTH, help="How many plies to look ahead.")
    nodes: int | None = option(None, min=1, help="How many positions to search a move.")
    seconds: float | None = option(None, min=0.001, help="How long to think a move.")
    evaluate: Any = option(
        None, parser=str, has_options=True, help="Your file.py:f, in place of the game's estimate."
    )

    def files(self) -> list[str]:
        return files_of(self.evaluate)

    def start(self, seat: Seat) -> Chooser:
        with legal_play(seat.game, seat.game.start()):
            return Searcher(self, seat).choose


class Searcher:
    """One minimax player's memory during one match."""

    def __init__(self, options: Minimax, seat: Seat) -> None:
        self.given, self.rules = seat, seat.game
        self.unit = 1.0
        if options.evaluate is not None:
            from turnkit_minimax.units import divided, unit_of

            seat = seat.with_evaluation(options.evaluate)
            self.unit = unit_of(seat.game, seat.index)
            if self.unit != 1:
                seat = seat.with_evaluation(divided(seat.game, self.unit))
        self.options, self.seat = options, seat
        self.plain = AlphaBeta(seat.game, seat.index)
        self.compiled = None
        with contextlib.suppress(Unsupported):
            if offer := seat.compiled(self.expected_work()):
                self.compiled = offer.algorithm("minimax", seat=seat.index)
        self.solver = None
        if options.depth is None:
            with contextlib.suppress(Unsupported):
                self.solver = seat.solver(search=True, compiled=self.compiled is not None)

    def expected_work(self) -> int | None:
        game, options = self.seat.game, self.options
        if options.depth is None:
            return options.nodes
        start = game.start()
        width = (
            len(game.moves(start)) if game.outcome(start) is None and game.turn(start) >= 0 else 6
        )
        tree: int = max(width, 2) ** options.depth
        return min(tree, options.nodes or tree)

    def choose(self, state: Any) -> Any:
        options = self.options
        nodes = options.nodes
        if not (nodes or options.depth or options.seconds):
            nodes = self.usual_nodes()
        budget = self.seat.budget(nodes, options.seconds)
        with legal_play(self.rules, state):
            answer, depth = self.solve(state, budget) or self.deepen(state, budget)
        self.seat.note(
            value=self.shown(answer), exact=answer.exact, depth=depth, positions=budget.spent
        )
        if self.seat.verbose:
            with legal_play(self.rules, state):
                self.seat.note(candidates=self.candidates(state, answer.move, depth))
        return answer.move

    def shown(self, answer: Answer) -> float:
        """A result as its payoff, and a bot writer's estimate in that evaluation's own units."""
        if self.options.evaluate is None or answer.exact or answer.estimate_range is None:
            return answer.value
        scale = Scale(*answer.estimate_range)
        if not scale.floor < answer.value < scale.ceiling:
            return answer.value
        return self.unit * scale.unfit(answer.value)

    def estimate(self, state: Any) -> Answer:
        """The value of a position, with no search."""
        scale = self.plain.next_scale
        value = scale.fit(self.seat.game.evaluate(state, self.seat.index)) + 0.0
        return Answer(value, exact=False, estimate_range=(scale.floor, scale.ceiling))

    def candidates(self, state: Any, chosen: Any, depth: int | None) -> list[dict[str, Any]]:
        """Alpha-beta proves only that the other moves are no better, so each is searched again.

        Another searcher does it, so that this one's tables and later moves stay as they would be.
        """
        game, other = self.seat.game, self.explainer
        other.plain.next_scale = self.plain.next_scale
        moves = sorted(game.moves(state), key=lambda move: move != chosen)
        budget, rows = self.seat.budget(EXPLAINING * self.usual_nodes(), self.options.seconds), []
        for move in moves:
            row: dict[str, Any] = {"move": game.format_move(state, move)}
            worth = -math.inf
            with contextlib.suppress(LimitReached):
                answer = other.after(game.apply(state, move), depth, budget)
                row |= {"value": self.shown(answer), "exact": answer.exact}
                worth = answer.value
            rows.append((worth, row))
        return [row for _, row in sorted(rows, key=lambda pair: -pair[0])]

    @functools.cached_property
    def explainer(self) -> "Searcher":
        return Searcher(self.options, self.given)

    def after(self, child: Any, depth: int | None, budget: Budget) -> Answer:
        """This seat's value of the position after a move that was searched to `depth`."""
        game, me = self.seat.game, self.seat.index
        if (payoffs := game.outcome(child)) is not None:
            return Answer(float(payoffs[me]))
        if depth is None and self.solver:
            return Answer(
                value_for(me, self.solver.solve(child, budget, plies=False).value, game, child)
            )
        if depth and depth > 1:
            return self.search(child, depth - 1, budget)
        return self.estimate(child)

    def usual_nodes(self) -> int:
        return self.options.nodes or (COMPILED_NODES if self.compiled else 2 * PLAIN_NODES)

    def solve(self, state: Any, budget: Budget) -> tuple[Answer, None] | None:
        """Deepening would take a pass per ply of a long game, so first try to reach the end."""
        if self.solver is None:
            return None
        nodes = self.options.nodes
        share = budget.part(min(nodes // 2, 10 * PLAIN_NODES) if nodes else PLAIN_NODES)
        share.seconds = budget.seconds and budget.seconds / 3
        try:
            return self.solver.best(state, share), None
        except (LimitReached, Unsupported):
            return None

    def deepen(self, state: Any, budget: Budget) -> tuple[Answer, int]:
        """Look one ply further each time, so that there is a move whenever the budget ends."""
        found = attrs.evolve(self.estimate(state), move=self.seat.game.moves(state)[0]), 0
        with contextlib.suppress(LimitReached):
            for depth in range(1, (self.options.depth or MAX_DEPTH) + 1):
                found = self.search(state, depth, budget), depth
                if found[0].exact:
                    break
        return found

    def search(self, state: Any, depth: int, budget: Budget) -> Answer:
        if self.compiled:
            try:
                answer: Answer = self.compiled(state, depth, budget)
                return answer
            except Unsupported:
                self.compiled = None
        return self.plain.best(state, depth, budget)


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"minimax": Minimax}
