"""Kalah, the game that is often sold as Mancala."""

from typing import NamedTuple

import attrs

from turnkit import Game, option
from turnkit_boards import scoring


class State(NamedTuple):
    pits: tuple[int, ...]
    """The seeds in each, in the order of sowing: p1's houses and store, then p2's."""
    seat: int


class View(NamedTuple):
    """What a bot of one argument is given. Each seat's houses are listed from its house 1."""

    houses: tuple[int, ...]
    store: int
    their_houses: tuple[int, ...]
    their_store: int


@attrs.frozen
class Kalah(Game[State, int]):
    """Sow the seeds of one of your houses round the board. Most seeds wins.

    Your houses are numbered from 1 towards your store. Sowing drops a seed in each following pit
    but the other seat's store. If the last lands in your store, you move again. If it lands in an
    empty house of yours that faces seeds, it and they go to your store. Once either seat's houses
    are empty, the other stores the seeds on its own side, and the game is over.
    """

    houses: int = option(6, min=1, max=20, help="How many houses each seat has.")
    seeds: int = option(4, min=1, max=100, help="How many seeds each house starts with.")

    payoff_range = (-1.0, 1.0)

    def start(self) -> State:
        side = (self.seeds,) * self.houses + (0,)
        return State(side + side, 0)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[int]:
        houses = self._houses(state.pits, state.seat)
        return [house for house in range(self.houses, 0, -1) if houses[house - 1] > 0]

    def apply(self, state: State, move: int) -> State:
        pits, seat = list(state.pits), state.seat
        first, store, their_store = self._first(seat), self._store(seat), self._store(1 - seat)

        pit = first + move - 1
        in_hand, pits[pit] = pits[pit], 0
        while in_hand > 0:
            pit = (pit + 1) % len(pits)
            if pit != their_store:
                pits[pit] += 1
                in_hand -= 1

        facing = 2 * self.houses - pit
        if first <= pit < store and pits[pit] == 1 and pits[facing] > 0:
            pits[store] += pits[pit] + pits[facing]
            pits[pit] = pits[facing] = 0
        return State(tuple(pits), seat if pit == store else 1 - seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        if any(self._houses(state.pits, 0)) and any(self._houses(state.pits, 1)):
            return None
        return scoring.by_lead(self._total(state.pits, 0) - self._total(state.pits, 1))

    def evaluate(self, state: State, seat: int) -> float:
        """Seeds in a store are safe, so only they count."""
        lead = state.pits[self._store(seat)] - state.pits[self._store(1 - seat)]
        return scoring.estimate(lead, scale=2 * self.seeds)

    def view(self, state: State) -> View:
        pits, seat = state
        return View(
            self._houses(pits, seat),
            pits[self._store(seat)],
            self._houses(pits, 1 - seat),
            pits[self._store(1 - seat)],
        )

    def render(self, state: State) -> str:
        """p1's side is at the bottom, in round brackets. Sowing goes anticlockwise."""
        pits = state.pits
        width = max(2, len(str(max(pits))))
        margin = " " * (width + 6)
        numbers = [f" {house:{width}} " for house in range(1, self.houses + 1)]
        near = " ".join(f"({seeds:{width}})" for seeds in self._houses(pits, 0))
        far = " ".join(f"[{seeds:{width}}]" for seeds in reversed(self._houses(pits, 1)))
        gap = " " * len(near)
        lines = [
            margin + " ".join(reversed(numbers)),
            margin + far,
            f"p2 [{pits[self._store(1)]:{width}}] {gap} ({pits[self._store(0)]:{width}}) p1",
            margin + near,
            margin + " ".join(numbers),
        ]
        if self.outcome(state) is not None:
            lines.append(f"p1 ends with {self._total(pits, 0)}, p2 with {self._total(pits, 1)}")
        return "\n".join(line.rstrip() for line in lines)

    def colors(self) -> dict[str, str]:
        return {"(": "cyan", ")": "cyan", "[": "magenta", "]": "magenta"}

    def _first(self, seat: int) -> int:
        """Which pit is the seat's house 1."""
        return seat * (self.houses + 1)

    def _store(self, seat: int) -> int:
        """Which pit is the seat's store."""
        return self._first(seat) + self.houses

    def _houses(self, pits: tuple[int, ...], seat: int) -> tuple[int, ...]:
        first = self._first(seat)
        return pits[first : first + self.houses]

    def _total(self, pits: tuple[int, ...], seat: int) -> int:
        return sum(self._houses(pits, seat)) + pits[self._store(seat)]
