"""Kalah, the game that is often sold as Mancala.

A *pit* is a house or a store. Pits are numbered in the order of sowing. With three houses each:

                     6   5   4                     <- p2's houses 3, 2 and 1
    p2's store ->  7           3  <- p1's store
                     0   1   2                     <- p1's houses 1, 2 and 3

So the numbers of two houses that face each other add up to `2 * houses`.
"""

from typing import NamedTuple

import attrs

from turnkit import Enumerable, Game, Narrated, option
from turnkit.drawing import Drawable, Part
from turnkit_boards import scoring


class State(NamedTuple):
    pits: tuple[int, ...]
    """The seeds in each pit, in the order of sowing: p1's houses and store, then p2's."""
    seat: int


class View(NamedTuple):
    """What a bot of one argument is given. Each seat's houses are listed from its house 1."""

    houses: tuple[int, ...]
    store: int
    their_houses: tuple[int, ...]
    their_store: int


@attrs.frozen
class Kalah(Game[State, int], Drawable, Narrated, Enumerable):
    """Sow the seeds of one of your houses round the board. Most seeds wins.

    Your houses are numbered from 1 towards your store. Sowing drops a seed in each following pit
    but the other seat's store. If the last lands in your store, you move again. If it lands in an
    empty house of yours that faces seeds, it and they go to your store. Once either seat's houses
    are empty, the other stores the seeds on its own side, and the game is over.
    """

    houses: int = option(6, min=1, max=20, help="How many houses each seat has.")
    seeds: int = option(4, min=1, max=100, help="How many seeds each house starts with.")

    payoff_range = (-1.0, 1.0)

    # The rules. A move is the number of one of the mover's houses.

    def start(self) -> State:
        side = (self.seeds,) * self.houses + (0,)
        return State(side + side, 0)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[int]:
        houses = self._houses(state.pits, state.seat)
        return [house for house in range(self.houses, 0, -1) if houses[house - 1] > 0]

    def all_moves(self) -> range:
        return range(1, self.houses + 1)

    def apply(self, state: State, move: int) -> State:
        pits = list(state.pits)
        seat = state.seat
        first_house = self._first_house(seat)
        store = self._store(seat)
        their_store = self._store(1 - seat)

        # Pick up the house's seeds, and sow them.
        pit = first_house + move - 1
        in_hand = pits[pit]
        pits[pit] = 0
        while in_hand > 0:
            pit = (pit + 1) % len(pits)
            if pit != their_store:
                pits[pit] += 1
                in_hand -= 1

        # Capture, if the last seed lies alone in one of the mover's houses, and faces seeds.
        facing = 2 * self.houses - pit
        if first_house <= pit < store and pits[pit] == 1 and pits[facing] > 0:
            pits[store] += pits[pit] + pits[facing]
            pits[pit] = 0
            pits[facing] = 0

        next_seat = seat if pit == store else 1 - seat
        return State(tuple(pits), next_seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        if any(self._houses(state.pits, 0)) and any(self._houses(state.pits, 1)):
            return None
        return scoring.by_lead(self._total(state.pits, 0) - self._total(state.pits, 1))

    def _first_house(self, seat: int) -> int:
        """Return the pit that is the seat's house 1."""
        return seat * (self.houses + 1)

    def _store(self, seat: int) -> int:
        """Return the pit that is the seat's store."""
        return self._first_house(seat) + self.houses

    def _houses(self, pits: tuple[int, ...], seat: int) -> tuple[int, ...]:
        """Return the seeds in each of the seat's houses."""
        first = self._first_house(seat)
        return pits[first : first + self.houses]

    def _total(self, pits: tuple[int, ...], seat: int) -> int:
        """Return all the seeds on the seat's side, with those in its store."""
        return sum(self._houses(pits, seat)) + pits[self._store(seat)]

    # Help for search.

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate from the stores. Only there are seeds safe, so only those count."""
        lead = state.pits[self._store(seat)] - state.pits[self._store(1 - seat)]
        return scoring.estimate(lead, scale=2 * self.seeds)

    # What people and bots see.

    def view(self, state: State) -> View:
        pits, seat = state
        return View(
            houses=self._houses(pits, seat),
            store=pits[self._store(seat)],
            their_houses=self._houses(pits, 1 - seat),
            their_store=pits[self._store(1 - seat)],
        )

    def render(self, state: State) -> str:
        """Return the board with p1's side at the bottom, in round brackets.

        Sowing goes anticlockwise.
        """
        pits = self._as_shown(state)
        width = max(2, len(str(max(pits))))
        numbers = [f" {house:{width}} " for house in range(1, self.houses + 1)]
        near_houses = " ".join(f"({seeds:{width}})" for seeds in self._houses(pits, 0))
        far_houses = " ".join(f"[{seeds:{width}}]" for seeds in reversed(self._houses(pits, 1)))
        left_store = f"p2 [{pits[self._store(1)]:{width}}] "
        right_store = f" ({pits[self._store(0)]:{width}}) p1"
        margin = " " * len(left_store)
        lines = [
            margin + " ".join(reversed(numbers)),
            margin + far_houses,
            left_store + " " * len(near_houses) + right_store,
            margin + near_houses,
            margin + " ".join(numbers),
        ]
        return "\n".join(line.rstrip() for line in lines)

    def colors(self) -> dict[str, str]:
        return {"(": "cyan", ")": "cyan", "[": "magenta", "]": "magenta"}

    def side_name(self, seat: int) -> str:
        return ("south", "north")[seat]

    def describe_move(self, state: State, move: int) -> str:
        seat = state.seat
        after = self.apply(state, move)
        seeds = self._houses(state.pits, seat)[move - 1]
        sowing = f"sow[s] {seeds} from house {move}"
        # Sowing alone drops one seed in the store each time that it gets that far.
        to_store = self.houses + 1 - move
        sown_into_store = len(range(to_store, seeds + 1, len(state.pits) - 1))
        captured = after.pits[self._store(seat)] - state.pits[self._store(seat)] - sown_into_store
        if captured > 0:
            return f"{sowing} and capture[s] {captured}"
        if after.seat == seat and self.outcome(after) is None:
            return f"{sowing} and move[s] again"
        return sowing

    def describe_outcome(self, state: State) -> str:
        score = scoring.final_score(self._total(state.pits, 0), self._total(state.pits, 1), "seeds")
        empty_side = 1 if any(self._houses(state.pits, 0)) else 0
        emptied = f"[p{empty_side + 1}'s] houses are empty"
        return f"{emptied}, so [p{2 - empty_side}] store[s] any seeds that are left. {score}"

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Column, Pits  # Imported late, to keep start-up quick.

        def click(house: int) -> tuple[int, int]:
            if state.seat == 0:
                return (1, house - 1)  # the bottom row, from the left
            return (0, self.houses - house)  # the top row, from the right

        pits = self._as_shown(state)
        top_row = list(reversed(self._houses(pits, 1)))
        bottom_row = self._houses(pits, 0)
        stores = (pits[self._store(1)], pits[self._store(0)])
        numbers = range(1, self.houses + 1)
        board = Pits([top_row, bottom_row], stores, click, names=[numbers[::-1], numbers])
        return Column("North, with the left store", board, "South, with the right store")

    def _as_shown(self, state: State) -> tuple[int, ...]:
        """Return the pits for a picture. Once the game is over, all seeds lie in the stores."""
        if self.outcome(state) is None:
            return state.pits
        houses = (0,) * self.houses
        return (*houses, self._total(state.pits, 0), *houses, self._total(state.pits, 1))
