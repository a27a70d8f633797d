"""How both seats play: a behaviour for each, looked up by what a seat has seen."""

from collections.abc import Iterator
from typing import Any

from turnkit import (
    Seen,
    TurnkitError,
)
from turnkit_equilibrium import saving
from turnkit_equilibrium.sequence_form import Profile, SequenceForm
from turnkit_equilibrium.walk import Walk


class Strategy:
    """How both seats play. It can be called with a `Seen`, so it is a bot too."""

    def __init__(self, walk: Walk, form: SequenceForm, behaviours: Profile) -> None:
        self._game, self._sides = walk.game, walk.sides
        self._probabilities = [
            behaviour[seat.place] for seat, behaviour in zip(form.seats, behaviours, strict=True)
        ]

    def __call__(self, seen: Seen) -> dict[str, float]:
        """Return each move's probability, by name."""
        at = self._sides[seen.seat].find(seen)
        if at is None:
            raise TurnkitError(
                "The solver never met this position. Run 'engine check' on the game."
            )
        names = dict(zip(seen.moves, seen.names, strict=True))
        shares = self._probabilities[seen.seat][at.first : at.first + len(at.moves)].tolist()
        return {names[move]: share for move, share in zip(at.moves, shares, strict=True)}

    def table(self) -> Iterator[tuple[Seen, dict[str, float]]]:
        """Yield every information set with its probabilities, p1's first."""
        for side in self._sides:
            every = [side.seen(self._game, at) for at in side.sets.values()]
            every.sort(key=lambda seen: (len(seen.memory), saving.key(seen)))
            yield from ((seen, self(seen)) for seen in every)

    def to_json(self) -> dict[str, Any]:
        """Return the strategy as a saved file holds it."""
        return saving.to_json(self._game, self.table())
