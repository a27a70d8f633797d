"""The histories that fit a seat's memory. They come from the rules alone, so nothing can leak.

While there are few, all are kept, each weighted by chance and by the others moving at random.
Beyond that, some are kept, and new ones are made by changing one hidden move of an old one.
"""

import contextlib
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, Seen
from turnkit.toolkit import Step

MAX_STEPS = 20_000
"""For listing all the histories, a move."""
KEPT = 100
REPAIR_STEPS = 200_000
"""For finding any history at all, once none of those kept fits."""


class World(NamedTuple):
    step: Step
    explained: int
    """How many of the memory's entries it accounts for."""
    view: Any
    weight: float


class Worlds:
    def __init__(self, game: HiddenGame[Any, Any], seat: int, rng: random.Random) -> None:
        self.game, self.seat, self.rng = game, seat, rng
        self.first = World(Step(start := game.start()), 1, game.observe(start, seat), 1.0)
        self.worlds, self.is_complete = [self.first], True
        self.memory: tuple[Any, ...] = ()
        self.steps, self.nearest = 0, self.first

    def update(self, seen: Seen, effort: int, clock: Budget) -> list[World]:
        """Those in which it is this seat's turn. There may be none, if the search loses track."""
        if seen.memory[: len(self.memory)] != self.memory:  # It is being asked out of order.
            self.worlds, self.is_complete = [self.first], True
        self.memory, self.steps = seen.memory, 0
        if self.is_complete and (every := self._list_all()) is not None:
            self.worlds = every
            return every
        self.is_complete, self.steps = False, 0
        found = self._sample(effort, clock)
        self.worlds = found or [self.nearest]
        return found

    def _list_all(self) -> list[World] | None:
        found, todo = [], list(self.worlds)
        while todo:
            if self._has_arrived(world := todo.pop()):
                found.append(world)
            else:
                todo += self._children(world, self._options(world))
            if self.steps > MAX_STEPS:
                return None
        return found

    def _sample(self, effort: int, clock: Budget) -> list[World]:
        """Until one fits, it climbs: the history that explains most is the one to change next."""
        found: list[World] = []
        untried = self.rng.sample(self.worlds, min(KEPT, len(self.worlds)))
        self.nearest = self.first
        with contextlib.suppress(LimitReached):
            while self.steps < (effort if found else REPAIR_STEPS) and len(found) < KEPT:
                clock.spend(0)
                if untried:
                    world = self._follow(_moves(untried.pop()), None)
                else:
                    line = _moves(self.rng.choice(found or [self.nearest]))
                    world = self._follow(line, self.rng.randrange(len(line) + 1))
                self.steps += 1
                if self._has_arrived(world):
                    found.append(world._replace(weight=1.0))
                elif world.explained >= self.nearest.explained:
                    self.nearest = world
        return found

    def _follow(self, line: Sequence[Any], changed: int | None) -> World:
        """Along `line` where that fits the memory, else by any move that does, while one does."""
        world = self.first
        for ply in range(len(line) + 50 * (len(self.memory) + 10)):
            if self._has_arrived(world):
                break
            options = self._options(world)
            usual = [o for o in options if ply < len(line) and ply != changed and o[0] == line[ply]]
            child = next(self._children(world, usual), None)
            if child is None:  # A weighted shuffle (Efraimidis and Spirakis 2006)
                options.sort(key=lambda option: self.rng.expovariate(option[1]))
                if (child := next(self._children(world, options), None)) is None:
                    break
            world = child
        return world

    def _has_arrived(self, world: World) -> bool:
        state = world.step.state
        if world.explained < len(self.memory) or self.game.outcome(state) is not None:
            return False
        return self.game.turn(state) == self.seat

    def _options(self, world: World) -> list[tuple[Any, float]]:
        game, state = self.game, world.step.state
        if game.outcome(state) is not None:
            return []
        if (turn := game.turn(state)) == CHANCE:
            return [(move, odds) for move, odds in game.chances(state) if odds > 0]
        moves = game.moves(state)
        if turn != self.seat:
            return [(move, 1 / len(moves)) for move in moves]
        kind, move = self.memory[world.explained]
        return [(move, 1.0)] if kind == "did" and move in moves else []

    def _children(self, world: World, options: list[tuple[Any, float]]) -> Iterator[World]:
        """After those of the moves that the seat's memory allows."""
        game, state = self.game, world.step.state
        for move, odds in options:
            self.steps += 1
            after = game.apply(state, move)
            explained, view = world.explained + (game.turn(state) == self.seat), world.view
            if (now := game.observe(after, self.seat)) != view:
                if self.memory[explained : explained + 1] != (("saw", now),):
                    continue
                explained += 1
            yield World(Step(after, move, world.step), explained, now, world.weight * odds)


def _moves(world: World) -> list[Any]:
    return [step.move for step in steps_to(world)[1:]]


def steps_to(world: World) -> list[Step]:
    steps = [world.step]
    while before := steps[-1].before:
        steps.append(before)
    return steps[::-1]
