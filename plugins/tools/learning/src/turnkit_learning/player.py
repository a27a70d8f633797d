"""The player `learned`. `engine` imports this whenever it starts, so numpy is imported late."""

from typing import TYPE_CHECKING, Any

import attrs

from turnkit import Chooser, Estimator, Player, Seat, option
from turnkit.toolkit import GivesEstimates, UsesFiles

if TYPE_CHECKING:
    from turnkit_learning.thinker import Thinker


@attrs.frozen
class Learned(Player, UsesFiles, GivesEstimates):
    """Plays by what engine learn has learned."""

    model: str = option(help="The file that engine learn wrote.")
    nodes: int | None = option(None, min=1, help="How many positions to estimate for each move.")
    seconds: float | None = option(
        None, min=0.001, help="How many seconds to think about each move."
    )

    _loaded: dict[int, Any] = attrs.field(init=False, factory=dict, repr=False, eq=False)
    """Each game that was played, with its features and weights, so that the file is read once."""

    def files(self) -> list[str]:
        return [self.model]

    def start(self, seat: Seat) -> Chooser:
        return self._thinker(seat).choose

    def estimator(self, seat: Seat) -> Estimator:
        return self._thinker(seat)

    def _thinker(self, seat: Seat) -> "Thinker":
        from turnkit_learning import model
        from turnkit_learning.thinker import Thinker

        game = seat.game
        if id(game) not in self._loaded:
            found = model.read(self.model, game)
            self._loaded[id(game)] = game, found.encode, found.weights()
        _, encode, weights = self._loaded[id(game)]
        return Thinker(seat, encode, weights, self.nodes, self.seconds)
