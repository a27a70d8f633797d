"""A best move if the solver can find one in time, and else an estimate that says it is one."""

import contextlib
import functools
from typing import Any

from turnkit import (
    Answer,
    Budget,
    InformedPuzzle,
    LimitReached,
    RuleError,
    Seat,
    Solver,
    Terminal,
    TurnkitError,
    Unsupported,
)
from turnkit.toolkit import cost_of, has_own, legal_play

HINT_SECONDS = 10
_INEXACT = "There is no exact hint here. As an estimate,"


class Adviser:
    def __init__(self, seat: Seat, terminal: Terminal) -> None:
        self.seat, self.game, self.terminal = seat, seat.game, terminal

    @functools.cached_property
    def solver(self) -> Solver:
        return self.seat.solver()

    def hint(self, state: Any) -> str:
        with legal_play(self.game, state), self.terminal.progress("positions searched") as advance:
            with contextlib.suppress(LimitReached, Unsupported):
                answer = self.solver.best(state, Budget(seconds=HINT_SECONDS, progress=advance))
                return (
                    f"Hint: play {self.game.format_move(state, answer.move)}; {_verdict(answer)}."
                )
            return self.estimate(state)

    def estimate(self, state: Any) -> str:
        game = self.game
        if (
            isinstance(game, InformedPuzzle)
            and type(game).heuristic is not InformedPuzzle.heuristic
        ):
            totals = {
                m: cost_of(game, state, m) + game.heuristic(game.apply(state, m))
                for m in game.moves(state)
            }
            move = min(totals, key=totals.__getitem__)
            reason = f"by the heuristic, solving then costs at least {float(totals[move]):g}"
            return f"{_INEXACT} play {game.format_move(state, move)}; {reason}."
        for player in ("minimax", "mcts") if has_own(game, "evaluate") else ("mcts", "minimax"):
            try:
                answer = self.seat.consult(player, state)
            except RuleError:
                raise
            except TurnkitError:
                continue
            name = game.format_move(state, answer.move)
            if answer.exact:
                return f"Hint: play {name}; {_verdict(answer)}."
            reason = f"{player} values it at about {answer.value:.2g}"
            return f"{_INEXACT} play {name}; {reason}."
        return "There is no exact hint here, and an estimate needs the player minimax or mcts."


def _verdict(answer: Answer) -> str:
    verdicts = {1.0: "it wins", 0.0: "it holds a draw", -1.0: "but best play beats you anyway"}
    verdict = verdicts.get(answer.value, f"it is worth {answer.value:.3g}")
    if answer.value > 0 and answer.plies:
        verdict += f", with the end {answer.plies:,} move{'s' * (answer.plies > 1)} away"
    if answer.cost is not None and answer.cost != answer.plies:
        verdict += f", at a cost of {answer.cost:g}"
    return verdict
