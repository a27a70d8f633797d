"""Reviews a match: values each move, and finds the mistakes."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from turnkit._analysis.analysts import analyst_for
from turnkit._analysis.valuations import Valuation
from turnkit._api.events import Record
from turnkit._api.game import CHANCE, seat_name
from turnkit._api.hidden import AnyGame
from turnkit._api.moves import follow
from turnkit._base.errors import LimitReached, TurnkitError, Unsupported
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._match import records
from turnkit._narration.credits import voice_of
from turnkit._narration.narrator import Narrator
from turnkit._rules.blame import legal_play

MAX_MOVES = 10_000
MAX_EFFORT = 1_000


@attrs.frozen
class ReviewedMove:
    """One move of a seat. Both valuations are from that seat's point of view."""

    ply: int
    """The move's number in the match, from 1. Chance's moves count too."""
    seat: int
    move: str
    best: str | None
    """The name of a best move. It is `move` if none is better, and None if none is known."""
    before: Valuation
    after: Valuation
    mistake: bool
    sentence: str = attrs.field(eq=False)
    """The move in words, such as "p1 (human) takes 2"."""
    advice: str = attrs.field(eq=False)
    """The best move in words, such as "take 1"."""

    @property
    def exact(self) -> bool:
        """Whether both values are proven."""
        return self.before.is_exact and self.after.is_exact

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints for this move."""
        return {
            "ply": self.ply,
            "seat": seat_name(self.seat),
            "move": self.move,
            "best": self.best,
            "before": _number(self.before),
            "after": _number(self.after),
            "exact": self.exact,
            "mistake": self.mistake,
        }


@attrs.frozen
class Review:
    """The moves that the seats made in one match, in order."""

    moves: tuple[ReviewedMove, ...]

    @property
    def mistakes(self) -> tuple[ReviewedMove, ...]:
        """The moves that were clearly worse than another."""
        return tuple(move for move in self.moves if move.mistake)

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {"moves": [move.to_json() for move in self.moves]}


class Reviewer:
    """Reviews one match, a move at a time. Making it raises an error that says why it can't."""

    def __init__(
        self,
        record: Record,
        game: AnyGame,
        plugins: Plugins,
        effort: float = 1.0,
        estimates_from: Any = None,
    ) -> None:
        if not 0 < effort <= MAX_EFFORT:
            raise TurnkitError(f"The effort must be above 0, and at most {MAX_EFFORT:,}.")
        if len(record.moves) > MAX_MOVES:
            raise LimitReached(
                f"A match with more than {MAX_MOVES:,} moves can't be reviewed. Review a shorter "
                "match."
            )
        self.analyst = analyst_for(game, plugins, effort, estimates_from)
        for _ in records.replay(record, game, plugins=plugins):  # This checks the record.
            pass
        self._record = record
        self._narrator = Narrator(game, plugins.warn)
        self._choices = [
            (ply, state, move)
            for ply, (state, move, _) in enumerate(follow(game, record.moves), start=1)
            if game.turn(state) != CHANCE
        ]
        self.total = len(self._choices)
        """How many moves there are to review."""
        if not self._choices:
            raise Unsupported("No player has moved in this match, so there is nothing to review.")

    def backwards(self) -> Iterator[ReviewedMove]:
        """Yield the moves from the last to the first. What is proven late helps with the rest."""
        for ply, state, move in reversed(self._choices):
            with legal_play(self.analyst.game, state):
                reviewed = self._reviewed(ply, state, move)
            yield reviewed

    def run(self, progress: Callable[[int, int], object] | None = None) -> Review:
        """Return the whole review. `progress(1, total)` is called for each move."""
        moves = []
        for move in self.backwards():
            moves.append(move)
            if progress:
                progress(1, self.total)
        if all(move.after.value is None for move in moves):
            raise Unsupported(
                "No move of this match could be valued: the game is too large for the solver, and "
                "there are no estimates. Raise the effort, or for a game install the player mcts."
            )
        return Review(tuple(reversed(moves)))

    def _reviewed(self, ply: int, state: Any, move: Any) -> ReviewedMove:
        game = self.analyst.game
        seat = game.turn(state)
        voice = voice_of(self._record, ply)
        best, before, after = self.analyst.judge(state, move)
        best_name = None
        advice = ""
        if best is not None:
            best_name = str(game.format_move(state, best))
            advice = self._narrator.advice(seat, state, best, best_name)
        return ReviewedMove(
            ply=ply,
            seat=seat,
            move=str(game.format_move(state, move)),
            best=best_name,
            before=before,
            after=after,
            mistake=best is not None and self.analyst.scale.is_mistake(before, after),
            sentence=self._narrator.move(state, move).without_full_stop(voice),
            advice=advice,
        )


def review(
    record: Record,
    game: GameLike = None,
    *,
    plugins: Plugins | None = None,
    effort: float = 1.0,
    estimates_from: Any = None,
) -> Review:
    """Return each move's value, and whether it was a mistake. `game` is as for `replay`.

    A greater `effort` gives more exact values and better estimates, and takes longer.
    `estimates_from` is a player that `GivesEstimates`, or its name.
    """
    plugins = plugins or Plugins()
    rules = records.game_of(record, plugins) if game is None else plugins.game(game)
    return Reviewer(record, rules, plugins, effort, estimates_from).run()


def _number(valuation: Valuation) -> float | None:
    """Return a value for JSON, which has no infinity. A mere bound is no value."""
    if valuation.value is None or valuation.kind == "bound" or math.isinf(valuation.value):
        return None
    return valuation.value
