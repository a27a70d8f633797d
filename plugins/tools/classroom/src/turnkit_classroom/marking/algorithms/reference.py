"""One plain search with a few switches. They give its correct variants, and its usual bugs.

A student's answers are compared with every correct variant. If none fits, the bug whose answers
are the student's is named.
"""

import functools
import itertools
import statistics
from collections.abc import Iterator
from typing import Any, Literal

import attrs

from turnkit import CHANCE, Game

WIN_SCALE = 1_000_000
_EXTRA_TURNS = (
    "It assumes that the seats alternate, but in this game a seat may have an extra turn. "
    "After each move, ask game.turn(state) who moves next."
)


@attrs.frozen
class Search:
    """A way to search. The defaults are minimax."""

    opponent: Literal["minimises", "is random", "helps"] = "minimises"
    chance: Literal["is a ply", "is free", "is free, and rolls at the limit"] = "is a ply"
    estimate_for: Literal["the searcher", "the mover", "p1"] = "the searcher"
    """Whose estimate is asked for at the depth limit. Another seat's is negated."""
    payoff_scale: float = 1
    """A large scale makes any win outweigh any estimate."""
    # Each of the others is a bug.
    extra_plies: int = 0
    ignores_depth: bool = False
    ignores_odds: bool = False
    assumes_alternation: bool = False
    negates_every_ply: bool = False
    """Is a leaf valued for its mover, and negated once for each ply above it, as in negamax?"""
    forgets_to_negate: bool = False
    takes_signs: bool = False
    estimates_ends: Literal["never", "at the limit", "always"] = "never"

    def move_values(self, game: Game[Any, Any], root: Any, depth: int | None) -> dict[str, float]:
        """Return each move's value for the seat that is to move, by the move's name."""
        searcher = game.turn(root)

        @functools.cache
        def value(state: Any, plies_left: int | None, is_even_ply: bool) -> float:
            payoffs = game.outcome(state)
            sign = 1
            if self.negates_every_ply and (game.turn(state) == searcher) != is_even_ply:
                sign = -1
            is_estimated = {"never": False, "at the limit": plies_left == 0, "always": True}
            if payoffs is not None and is_estimated[self.estimates_ends]:
                return self._estimate(game, state, searcher)
            if payoffs is not None and self.takes_signs:
                return float((payoffs[searcher] > 0) - (payoffs[searcher] < 0))
            if payoffs is not None:
                return sign * self.payoff_scale * payoffs[searcher]
            turn = game.turn(state)
            rolls_anyway = turn == CHANCE and self.chance == "is free, and rolls at the limit"
            if plies_left is not None and plies_left <= 0 and not rolls_anyway:
                return sign * self._estimate(game, state, searcher)
            if plies_left is not None and (turn != CHANCE or self.chance == "is a ply"):
                plies_left -= 1

            def after(move: Any) -> float:
                return value(game.apply(state, move), plies_left, not is_even_ply)

            if turn == CHANCE:
                chances = [(move, odds) for move, odds in game.chances(state) if odds > 0]
                weights = [1 if self.ignores_odds else odds for _, odds in chances]
                return statistics.fmean([after(move) for move, _ in chances], weights)
            values = [after(move) for move in game.moves(state)]
            is_searchers = is_even_ply if self.assumes_alternation else turn == searcher
            if is_searchers or self.opponent == "helps":
                return max(values)
            return min(values) if self.opponent == "minimises" else statistics.fmean(values)

        plies = None if depth is None or self.ignores_depth else depth - 1 + self.extra_plies
        return {
            game.format_move(root, move): value(game.apply(root, move), plies, False)
            for move in game.moves(root)
        }

    def _estimate(self, game: Game[Any, Any], state: Any, searcher: int) -> float:
        seats = {"the searcher": searcher, "the mover": game.turn(state), "p1": 0}
        seat = searcher if seats[self.estimate_for] == CHANCE else seats[self.estimate_for]
        estimate = game.evaluate(state, seat)
        return estimate if seat == searcher or self.forgets_to_negate else -estimate


def correct_searches(algorithm: str, *, has_chance: bool, has_depth: bool) -> Iterator[Search]:
    """Yield each variant that earns full marks. They differ only at a depth limit."""
    has_random_opponent = algorithm == "expectimax" and not has_chance
    plain = Search(opponent="is random" if has_random_opponent else "minimises")
    if not has_depth:
        yield plain
        return
    chances: Any = ["is a ply"]
    if has_chance:
        chances += ["is free", "is free, and rolls at the limit"]
    viewpoints: Any = ["the searcher", "the mover", "p1"]
    for chance, viewpoint, scale in itertools.product(chances, viewpoints, (1, WIN_SCALE)):
        yield attrs.evolve(plain, chance=chance, estimate_for=viewpoint, payoff_scale=scale)


def buggy_searches(correct: Search) -> Iterator[tuple[Search, str]]:
    """Yield a correct search with each of the usual bugs, and the words that name the bug."""
    bugs: list[tuple[dict[str, Any], str]] = [
        ({"extra_plies": 1}, "It searches one ply too deep. Its own move is the first ply."),
        ({"extra_plies": -1}, "It searches one ply too shallow."),
        ({"ignores_depth": True}, "It ignores the depth, and searches to the end."),
        ({"estimates_ends": "always"}, "It takes a finished game's estimate, and not its payoff."),
        ({"estimates_ends": "at the limit"}, "It tests the depth before it tests for the end."),
        ({"opponent": "helps"}, "It maximises at the opponent's moves too."),
        ({"opponent": "minimises"}, "It takes the opponent's best reply, and not the mean of all."),
        ({"opponent": "is random"}, "It takes the mean of the opponent's moves, and not the best."),
        ({"ignores_odds": True}, "It ignores the probabilities of chance's moves."),
        ({"takes_signs": True}, "It takes all wins for equal, but a payoff may be any number."),
        ({"assumes_alternation": True}, _EXTRA_TURNS),
        ({"assumes_alternation": True, "negates_every_ply": True}, _EXTRA_TURNS),
        (
            {"estimate_for": "the mover", "forgets_to_negate": True},
            "At the depth limit, it takes the estimate of whoever is to move there for its own.",
        ),
    ]
    for changes, words in bugs:
        yield attrs.evolve(correct, **changes), words
