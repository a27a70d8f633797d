"""The histories that a seat can't tell from the true one.

A seat's *information state* is all that it has seen and done: `seen.memory`. A *determinization*
is a whole history, with the hidden cards and moves filled in, that fits the information state.
They are made from the rules alone, so no secret can leak.

While there are few determinizations, all are kept, each weighted by its probability if the other
seats move at random. Beyond that a sample is kept, as in a particle filter, and new ones are made
by changing one hidden move of an old one.
"""

import contextlib
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, Seen

# The two kinds of entry in an information state.
SAW = "saw"
DID = "did"

# Work is counted in steps. A step is one move that is tried.
LISTING_STEPS = 20_000
"""The most steps that one turn may spend on listing every determinization."""
REPAIR_STEPS = 200_000
"""The most steps that one turn may spend on finding a first one, when none of the sample fits."""
SAMPLE_SIZE = 100

UNSEEN_PLIES = 50
SPARE_ENTRIES = 10
"""A new history is given up after `UNSEEN_PLIES` for each entry, and for this many entries more."""


class Option(NamedTuple):
    """A move that may have been made."""

    place: int
    """Its index among the position's moves, or among its chances."""
    move: Any
    probability: float


@attrs.frozen(eq=False, repr=False)
class History:
    """Moves from the start of the game, which fit the beginning of the information state."""

    state: Any
    """The last position."""
    last: Option | None
    before: "History | None"
    """The last move, and the history before it. The empty history has neither."""
    explained: int
    """How many entries of the information state the history accounts for."""
    view: Any
    """What the seat sees in the last position."""
    weight: float
    """The history's probability, if the other seats move at random."""

    def options(self) -> list[Option]:
        """Return all the history's moves, from the start."""
        options = []
        history = self
        while history.last and history.before:
            options.append(history.last)
            history = history.before
        return options[::-1]

    def moves(self) -> list[Any]:
        return [option.move for option in self.options()]

    def indices(self) -> list[int]:
        return [option.place for option in self.options()]


class Determinizer:
    """The keeper of one seat's determinizations, which it extends from turn to turn."""

    def __init__(self, game: HiddenGame[Any, Any], seat: int, rng: random.Random) -> None:
        self.game = game
        self.seat = seat
        self.rng = rng
        start = game.start()
        # The first entry of an information state is always the view at the start.
        self.empty = History(
            start, None, None, explained=1, view=game.observe(start, seat), weight=1.0
        )
        self.kept = [self.empty]
        self.has_all = True
        """Whether `kept` holds every determinization, and not just a sample."""
        self.information_state: tuple[tuple[str, Any], ...] = ()
        self.steps_spent = 0
        self.nearest_miss = self.empty
        """Of the histories that didn't fit, the one that explained most."""

    def update(self, seen: Seen, max_steps: int, clock: Budget) -> list[History]:
        """Return determinizations of the seat's present turn. If it has lost track, there are none.

        `max_steps` and `clock` limit the sampling.
        """
        known = self.information_state
        if seen.memory[: len(known)] != known:  # This turn doesn't follow the last one.
            self.kept = [self.empty]
            self.has_all = True
        self.information_state = seen.memory

        if self.has_all:
            every = self._list_all()
            if every is not None:
                self.kept = every
                return every
            self.has_all = False
        sample = self._sample(max_steps, clock)
        self.kept = sample or [self.nearest_miss]
        return sample

    def _list_all(self) -> list[History] | None:
        """Return every determinization, by depth-first search, or None if there are too many."""
        self.steps_spent = 0
        found = []
        stack = list(self.kept)
        while stack:
            history = stack.pop()
            if self._is_determinization(history):
                found.append(history)
            else:
                stack.extend(self._extensions(history, self._possible_moves(history)))
            if self.steps_spent > LISTING_STEPS:
                return None
        return found

    def _sample(self, max_steps: int, clock: Budget) -> list[History]:
        """Return some determinizations: the kept ones that still fit, and variations of them.

        Until one fits, this is hill climbing: the history that explains most is varied next.
        """
        self.steps_spent = 0
        self.nearest_miss = self.empty
        found: list[History] = []
        untried = self.rng.sample(self.kept, min(SAMPLE_SIZE, len(self.kept)))
        with contextlib.suppress(LimitReached):
            while len(found) < SAMPLE_SIZE:
                if self.steps_spent >= (max_steps if found else REPAIR_STEPS):
                    break
                clock.spend(0)  # This raises `LimitReached` once the time is up.
                if untried:
                    history = self._replay(untried.pop().moves(), changed_ply=None)
                else:
                    moves = self.rng.choice(found or [self.nearest_miss]).moves()
                    history = self._replay(moves, changed_ply=self.rng.randrange(len(moves) + 1))
                self.steps_spent += 1
                if self._is_determinization(history):
                    found.append(attrs.evolve(history, weight=1.0))  # They all count the same.
                elif history.explained >= self.nearest_miss.explained:
                    self.nearest_miss = history
        return found

    def _replay(self, moves: Sequence[Any], changed_ply: int | None) -> History:
        """Return a history that follows `moves` wherever they fit the information state.

        Elsewhere, and at `changed_ply`, it takes a random move that fits. It ends when it reaches
        the present turn, or when no move fits.
        """
        history = self.empty
        max_plies = len(moves) + UNSEEN_PLIES * (len(self.information_state) + SPARE_ENTRIES)
        for ply in range(max_plies):
            if self._is_determinization(history):
                break
            options = self._possible_moves(history)
            longer = None
            if ply < len(moves) and ply != changed_ply:
                as_before = [option for option in options if option.move == moves[ply]]
                longer = next(self._extensions(history, as_before), None)
            if longer is None:
                longer = next(self._extensions(history, self._shuffled(options)), None)
            if longer is None:
                break
            history = longer
        return history

    def _shuffled(self, options: list[Option]) -> list[Option]:
        """Return the moves in a random order, in which a likely move tends to come early.

        This is the weighted sampling of Efraimidis and Spirakis (2006).
        """

        return sorted(options, key=lambda option: self.rng.expovariate(option.probability))

    def _is_determinization(self, history: History) -> bool:
        """Return whether a history explains the information state, with the seat to move."""
        if history.explained < len(self.information_state):
            return False
        state = history.state
        return self.game.outcome(state) is None and self.game.turn(state) == self.seat

    def _possible_moves(self, history: History) -> list[Option]:
        """Return the moves that may have followed a history. The seat remembers its own."""
        game = self.game
        state = history.state
        if game.outcome(state) is not None:
            return []
        mover = game.turn(state)
        if mover == CHANCE:
            options = [Option(place, *pair) for place, pair in enumerate(game.chances(state))]
            return [option for option in options if option.probability > 0]
        moves = game.moves(state)
        if mover != self.seat:
            return [Option(place, move, 1 / len(moves)) for place, move in enumerate(moves)]
        kind, own_move = self.information_state[history.explained]
        if kind == DID and own_move in moves:
            return [Option(list(moves).index(own_move), own_move, 1.0)]
        return []

    def _extensions(self, history: History, options: list[Option]) -> Iterator[History]:
        """Yield the history after each of these moves, if it shows the seat what it really saw."""
        if not options:
            return
        game = self.game
        state = history.state
        entries = self.information_state
        next_entry = history.explained
        if game.turn(state) == self.seat:
            next_entry += 1  # The seat's own move is an entry too.

        for option in options:
            self.steps_spent += 1
            after = game.apply(state, option.move)
            view = game.observe(after, self.seat)
            if view == history.view:  # The seat noticed nothing, so it remembers nothing.
                explained = next_entry
            elif next_entry < len(entries) and entries[next_entry] == (SAW, view):
                explained = next_entry + 1
            else:
                continue
            weight = history.weight * option.probability
            yield History(after, option, history, explained, view, weight)
