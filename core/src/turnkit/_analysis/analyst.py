"""What the analysts of games and of puzzles share."""

import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from turnkit._analysis.valuations import Scale, Valuation
from turnkit._api.budget import Budget
from turnkit._api.game import Game
from turnkit._base.errors import LimitReached
from turnkit._loading.plugins import Plugins
from turnkit._solve.services import GameServices

MAX_MOVES = 5_000
"""The most moves in a position that is analysed."""
MEGABYTES = 500
FIRST_TRY_POSITIONS = 2_000
"""So many positions are searched in plain Python, before it is worth compiling the rules."""
PLAIN_SLOWNESS = 30
"""Rules that don't compile get a budget that is this many times smaller."""


class ValuedMove(NamedTuple):
    """A move with its valuation."""

    move: Any
    valuation: Valuation
    is_best: bool = False


@attrs.frozen
class Analysis:
    """What the moves of one position are worth, as far as the work has come."""

    moves: tuple[ValuedMove, ...]
    """Every legal move, the best first."""
    progress: float = 1.0
    """The share of the work that is done, from 0 to 1."""


class Judgement(NamedTuple):
    """A move that was played, beside the best one."""

    best: Any
    """A best move, or None if none is known. It is the played move if none is better."""
    before: Valuation
    """What the best move is worth, and so what the position was worth."""
    after: Valuation
    """What the played move is worth."""


class Analyst(ABC):
    """Values the moves of one game. `effort` multiplies all its budgets."""

    scale: Scale

    def __init__(self, game: Game[Any, Any], plugins: Plugins, effort: float) -> None:
        self.game = game
        self.effort = effort
        self._plugins = plugins
        self._services = GameServices(game, plugins)

    @abstractmethod
    def analyse(self, state: Any) -> Iterator[Analysis]:
        """Yield ever better analyses of a position where a seat is to move. The last is final."""

    @abstractmethod
    def judge(self, state: Any, move: Any) -> Judgement:
        """Compare a move with the best. Judge a match from its end, where the work is least."""

    @property
    def estimated_from(self) -> str:
        """Where the estimates so far have come from, such as "random games"."""
        return ""

    @functools.cached_property
    def _is_compiled(self) -> bool:
        """Whether the rules compile. Finding that out compiles them."""
        offer = self._services.offer()
        return offer is not None and offer.get_ready(Budget())

    def _budget(self, compiled_positions: int) -> Budget:
        """Return a budget that takes about as long whether or not the rules compile."""
        slowness = 1 if self._is_compiled else PLAIN_SLOWNESS
        positions = max(1, int(self.effort * compiled_positions / slowness))
        return Budget(positions, megabytes=MEGABYTES)

    def _moves_of(self, state: Any) -> list[Any]:
        moves = list(itertools.islice(self.game.moves(state), MAX_MOVES + 1))
        if len(moves) > MAX_MOVES:
            raise LimitReached(
                f"A position with more than {MAX_MOVES:,} moves can't be analysed. Choose a "
                "smaller game."
            )
        return moves

    def _best_first(self, valuations: dict[Any, Valuation]) -> list[ValuedMove]:
        valued = [ValuedMove(move, valuation) for move, valuation in valuations.items()]
        return sorted(valued, key=lambda each: self.scale.rank(each.valuation), reverse=True)

    def _with_best_marked(self, valued: list[ValuedMove]) -> Analysis:
        """Return the final analysis, in which the first move and its equals are the best."""
        top_rank = self.scale.rank(valued[0].valuation)
        return Analysis(
            tuple(
                each._replace(is_best=self.scale.rank(each.valuation) == top_rank)
                for each in valued
            )
        )
