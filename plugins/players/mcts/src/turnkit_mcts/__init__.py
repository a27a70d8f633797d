"""The Monte Carlo tree search player.

Read search.py first: it is UCT. For hidden games, information_sets.py searches the histories that
determinization.py finds. searcher.py has the first of them compiled, and the two choosers give each
move its budget.
"""

from typing import Any

import attrs

from turnkit import (
    Chooser,
    Estimator,
    HiddenPlayer,
    HiddenSeat,
    Seat,
    Unsupported,
    hookimpl,
    option,
)
from turnkit.toolkit import UsesFiles, files_of

MAX_THREADS = 256


@attrs.frozen
class Mcts(HiddenPlayer, UsesFiles):
    """Plays many random games, and more of them where they go well (UCT)."""

    simulations: int | None = option(
        None, min=1, help="How many random games to play for each move."
    )
    seconds: float | None = option(
        None, min=0.001, help="How many seconds to think about each move."
    )
    exploration: float = option(1.0, min=0, max=1000, help="How much to try less promising moves.")
    threads: int = option(
        1, min=1, max=MAX_THREADS, help="How many cores to use, if the game compiles."
    )
    evaluate: Any = option(
        None,
        parser=str,
        has_options=True,
        help="An evaluation function to use in place of random games, as file.py:name.",
    )

    def files(self) -> list[str]:
        return files_of(self.evaluate)

    def start(self, seat: Seat) -> Chooser:
        from turnkit_mcts.chooser import MctsChooser  # Late, to keep start-up quick.

        chooser = MctsChooser(
            seat,
            simulations=self.simulations,
            seconds=self.seconds,
            exploration=self.exploration,
            threads=self.threads,
            evaluate=self.evaluate,
        )
        return chooser.choose

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        from turnkit_mcts.hidden_chooser import HiddenMctsChooser  # Late, to keep start-up quick.

        if self.evaluate is not None:
            raise Unsupported(
                "An evaluation function looks at the state, which is secret in this game. Leave "
                "out the option evaluate."
            )
        chooser = HiddenMctsChooser(
            seat, simulations=self.simulations, seconds=self.seconds, exploration=self.exploration
        )
        return chooser.choose


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"mcts": Mcts}


@hookimpl(trylast=True)  # An estimator that was written for one game goes first.
def turnkit_estimator(seat: Seat) -> Estimator:
    from turnkit_mcts.estimator import MctsEstimator  # Late, to keep start-up quick.

    return MctsEstimator(seat)
