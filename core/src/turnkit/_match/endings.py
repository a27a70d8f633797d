"""The ways in which a match can end, and what each writes in the record."""

import contextlib
import random

import attrs

from turnkit._api.events import Cause, Ending, Record
from turnkit._api.game import seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.player import Quit
from turnkit._base.errors import LimitReached, Unsupported
from turnkit._rules.walks import random_play

SAMPLE_GAMES = 200
SAMPLE_PLIES = 300


class MatchOver(Exception):
    """Raised inside the controller to end the match. It holds the last fields of the record."""

    def __init__(
        self,
        ending: Ending,
        reason: str,
        *,
        payoffs: tuple[float, ...] | None = None,
        forfeit: int | None = None,
        cause: Cause | None = None,
    ) -> None:
        self.ending = ending
        self.reason = reason
        self.payoffs = payoffs
        self.forfeit = forfeit
        self.cause = cause

    def completed(self, record: Record) -> Record:
        """Return the record with this ending."""
        return attrs.evolve(
            record,
            ending=self.ending,
            reason=self.reason,
            payoffs=self.payoffs,
            forfeit=self.forfeit,
            cause=self.cause,
        )


def who(record: Record, seat: int) -> str:
    """Return what messages call the player in a seat, such as `p1 (minimax)`."""
    return f"{seat_name(seat)} ({record.players[seat]})"


def finished(record: Record, payoffs: tuple[float, ...]) -> MatchOver:
    """Return the ending of a match that the rules have ended with these payoffs."""
    winner = attrs.evolve(record, payoffs=payoffs).winner
    if winner is not None:
        verdict = f"{who(record, winner)} wins."
    elif len(payoffs) > 1:
        verdict = "It is a draw."
    else:
        verdict = f"{who(record, 0)} ends with the payoff {payoffs[0]:g}."
    return MatchOver("finished", verdict, payoffs=payoffs)


def given_up(record: Record, seat: int, error: BaseException) -> MatchOver | None:
    """Return the ending if this exception leaves the match without a result, and else None."""
    player = who(record, seat)
    match error:
        case Quit():
            return MatchOver("unfinished", f"{player} left the match.")
        case EOFError():
            return MatchOver("unfinished", f"The input ended, so {player} left the match.")
        case LimitReached():
            return MatchOver("limit", f"{player} can't go on. {error}")
        case Unsupported():
            return MatchOver("unfinished", f"{player} can't go on. {error}")
    return None


def forfeited(game: AnyGame, record: Record, loser: int, cause: Cause) -> MatchOver:
    """Return the ending in which one seat gets the worst payoff, and all others the best."""
    cause = attrs.evolve(cause, message=cause.message.removesuffix(".") + ".")
    worst, best = _stakes(game)
    return MatchOver(
        "forfeit",
        f"{who(record, loser)} forfeits: {cause.message}",
        payoffs=tuple(worst if seat == loser else best for seat in range(game.seats)),
        forfeit=loser,
        cause=cause,
    )


def _stakes(game: AnyGame) -> tuple[float, float]:
    """Return the worst payoff and the best.

    A hidden game that states none is sampled by random play. It is rated by its payoffs, so a
    forfeit must never be cheaper than playing on.
    """
    if game.payoff_range:
        worst, best = game.payoff_range
        return float(worst), float(best)
    payoffs: set[float] = set()
    if isinstance(game, HiddenGame):
        rng = random.Random(0)
        with contextlib.suppress(Exception):
            for _ in range(SAMPLE_GAMES):
                *_, last = random_play(game, rng, SAMPLE_PLIES)
                payoffs.update(game.outcome(last.state) or ())
    if len(payoffs) < 2:
        return -1.0, 1.0
    return float(min(payoffs)), float(max(payoffs))
