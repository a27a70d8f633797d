"""Makes players of the four searches: it adds their options, their limits and their notes."""

import contextlib
import math
import random
from collections.abc import Iterator
from typing import Any, ClassVar

import attrs

from turnkit import CHANCE, Chooser, LimitReached, Player, Seat, Unsupported, option, traits
from turnkit.toolkit import legal_play, random_play, stuck, win_rate
from turnkit_textbook.alphabeta import alphabeta
from turnkit_textbook.expectimax import expectimax
from turnkit_textbook.minimax import minimax
from turnkit_textbook.uct import Node, simulate

MAX_POSITIONS = 2_000_000
MAX_DEPTH = 200
_NO_CHANCE = "It has no rule for chance. Use textbook.expectimax."


class PositionCounter:
    """Counts the positions of one search, and stops it if there are too many."""

    def __init__(self, seat: Seat, *, allows_chance: bool = True) -> None:
        self.game, self.budget = seat.game, seat.budget(MAX_POSITIONS)
        self.refuses_chance = not allows_chance and traits(seat.game).has_chance

    def __call__(self, state: Any) -> None:
        self.budget.spend(1)
        game = self.game
        if self.refuses_chance and game.outcome(state) is None and game.turn(state) == CHANCE:
            raise Unsupported(_NO_CHANCE)

    @contextlib.contextmanager
    def searching(self, state: Any, advice: str) -> Iterator[None]:
        """Add the advice to the error of a search that is too deep or too large."""
        with legal_play(self.game, state):
            try:
                yield
            except RecursionError:
                cause = "A line of play is too long for a recursive search, or goes round a cycle."
                raise LimitReached(f"{cause} {advice}") from None
            except LimitReached as limit:
                raise LimitReached(f"The game is too large for it. {limit} {advice}") from None


@attrs.frozen
class _Recursive(Player):
    """The base of the three players whose `search` is a recursive function."""

    depth: int | None = option(
        None,
        min=1,
        max=MAX_DEPTH,
        help="How many moves to look ahead. By default, it looks to the end.",
    )

    search: ClassVar[Any]

    def start(self, seat: Seat) -> Chooser:
        game, search = seat.game, type(self).search
        _refuse_impure_rules(seat)
        allows_chance = search is expectimax
        if not allows_chance and traits(game).has_chance:
            for step in random_play(game, random.Random(0), MAX_DEPTH):
                PositionCounter(seat, allows_chance=False)(step.state)
        less = "Lower its depth" if self.depth else "Give it a depth, as in depth=4"
        advice = f"{less}, choose a smaller game, or use the player minimax."

        def choose(state: Any) -> Any:
            counter = PositionCounter(seat, allows_chance=allows_chance)
            with counter.searching(state, advice):
                values = search(game, state, seat.index, self.depth or math.inf, counter)
                if any(map(math.isinf, values.values())) and not self.depth:
                    raise stuck(game, state)
            move = max(values, key=lambda move: values[move])
            seat.note(value=float(values[move]), positions=counter.budget.spent)
            if seat.verbose:
                seat.note(candidates=_values(seat, state, values, is_pruned=search is alphabeta))
            return move

        return choose


def _values(seat: Seat, state: Any, values: dict[Any, float], *, is_pruned: bool) -> list[Any]:
    """Return the table for --verbose. Alpha-beta knows only a bound for a move that it rejects."""
    rows, alpha = [], -math.inf
    for move, value in values.items():
        kind = "at most" if is_pruned and value <= alpha else "value"
        rows.append({"move": seat.game.format_move(state, move), kind: float(value)})
        alpha = max(alpha, value)
    return rows


@attrs.frozen
class Minimax(_Recursive):
    """Minimax as in a textbook: it visits every line of play."""

    search = minimax


@attrs.frozen
class AlphaBeta(_Recursive):
    """Alpha-beta as in a textbook: minimax's choice, from fewer positions."""

    search = alphabeta


@attrs.frozen
class Expectimax(_Recursive):
    """Expectimax as in a textbook: minimax, with averages over chance."""

    search = expectimax


@attrs.frozen
class Uct(Player):
    """Monte Carlo tree search as in a textbook: UCB1 and random games."""

    simulations: int = option(1000, min=1, help="How many random games to play for each move.")

    def start(self, seat: Seat) -> Chooser:
        _refuse_impure_rules(seat)
        advice = "Lower its simulations, choose a shorter game, or use the player mcts."

        def choose(state: Any) -> Any:
            root, counter = Node(), PositionCounter(seat)
            with counter.searching(state, advice):
                counter(state)
                for _ in range(self.simulations):
                    simulate(seat.game, state, root, seat.rng, counter)
            ranked = sorted(root.children.items(), key=lambda pair: -pair[1].visits)
            move, best = ranked[0]
            seat.note(value=best.total / best.visits, positions=counter.budget.spent)
            if seat.verbose:
                seat.note(candidates=[_counts(seat, state, *pair) for pair in ranked])
            return move

        return choose


def _refuse_impure_rules(seat: Seat) -> None:
    """Raise an error if the rules' answers depend on earlier calls, as search would be wrong."""
    from turnkit.toolkit import RulesWatch  # It loads on first use, to keep start-up quick.

    start = seat.game.start()
    with legal_play(seat.game, start):
        RulesWatch(seat.game).before(start)


def _counts(seat: Seat, state: Any, move: Any, node: Node) -> dict[str, Any]:
    """Return one move's row in the table for --verbose."""
    name, value = seat.game.format_move(state, move), node.total / node.visits
    return {
        "move": name,
        "visits": node.visits,
        "value": value,
        "win rate": win_rate(seat.game, value),
    }
