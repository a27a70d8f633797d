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

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, Seen
from turnkit.toolkit import Step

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

WeightedMove = tuple[Any, float]
"""A move, and its probability."""


class History(NamedTuple):
    """Moves from the start of the game, which fit the beginning of the information state."""

    step: Step
    """The last position, which links back to the earlier ones."""
    explained: int
    """How many entries of the information state the history accounts for."""
    view: Any
    """What the seat sees in the last position."""
    weight: float
    """The history's probability, if the other seats move at random."""

    def steps(self) -> list[Step]:
        """Return all the history's positions, from the start."""
        steps = [self.step]
        while steps[-1].before is not None:
            steps.append(steps[-1].before)
        steps.reverse()
        return steps

    def moves(self) -> list[Any]:
        """Return all the history's moves, from the start."""
        return [step.move for step in self.steps()[1:]]


class Determinizer:
    """The keeper of one seat's determinizations, which it extends from turn to turn."""

    def __init__(self, game: HiddenGame[Any, Any], seat: int, rng: random.Random) -> None:
        self.game = game
        self.seat = seat
        self.rng = rng
        start = game.start()
        # The first entry of an information state is always the view at the start.
        self.empty = History(Step(start), explained=1, view=game.observe(start, seat), weight=1.0)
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
                    found.append(history._replace(weight=1.0))  # All of a sample count the same.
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
                as_before = [(move, weight) for move, weight in options if move == moves[ply]]
                longer = next(self._extensions(history, as_before), None)
            if longer is None:
                longer = next(self._extensions(history, self._shuffled(options)), None)
            if longer is None:
                break
            history = longer
        return history

    def _shuffled(self, options: list[WeightedMove]) -> list[WeightedMove]:
        """Return the moves in a random order, in which a likely move tends to come early.

        This is the weighted sampling of Efraimidis and Spirakis (2006).
        """

        def waiting_time(option: WeightedMove) -> float:
            _, probability = option
            return self.rng.expovariate(probability)

        return sorted(options, key=waiting_time)

    def _is_determinization(self, history: History) -> bool:
        """Return whether a history explains the information state, with the seat to move."""
        if history.explained < len(self.information_state):
            return False
        state = history.step.state
        return self.game.outcome(state) is None and self.game.turn(state) == self.seat

    def _possible_moves(self, history: History) -> list[WeightedMove]:
        """Return the moves that may have followed a history. The seat remembers its own."""
        game = self.game
        state = history.step.state
        if game.outcome(state) is not None:
            return []
        mover = game.turn(state)
        if mover == CHANCE:
            return [(move, weight) for move, weight in game.chances(state) if weight > 0]
        moves = game.moves(state)
        if mover != self.seat:
            return [(move, 1 / len(moves)) for move in moves]
        kind, own_move = self.information_state[history.explained]
        if kind == DID and own_move in moves:
            return [(own_move, 1.0)]
        return []

    def _extensions(self, history: History, options: list[WeightedMove]) -> Iterator[History]:
        """Yield the history after each of these moves, if it shows the seat what it really saw."""
        if not options:
            return
        game = self.game
        state = history.step.state
        entries = self.information_state
        next_entry = history.explained
        if game.turn(state) == self.seat:
            next_entry += 1  # The seat's own move is an entry too.

        for move, probability in options:
            self.steps_spent += 1
            after = game.apply(state, move)
            view = game.observe(after, self.seat)
            if view == history.view:  # The seat noticed nothing, so it remembers nothing.
                explained = next_entry
            elif next_entry < len(entries) and entries[next_entry] == (SAW, view):
                explained = next_entry + 1
            else:
                continue
            step = Step(after, move, history.step)
            yield History(step, explained, view, history.weight * probability)
