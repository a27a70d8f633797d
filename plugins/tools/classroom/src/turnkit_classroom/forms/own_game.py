"""A policy may look inside its states. If its file has the same game, it plays on that one.

Two games count as the same if they agree on turns, moves and winners near the start and in some
random games. Their moves may have other names.
"""

import contextlib
import inspect
import io
import itertools
import random
import re
import sys
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit import Game, IllegalMove, Puzzle
from turnkit.toolkit import Step, possible_moves, random_play, reachable
from turnkit_classroom.forms import games
from turnkit_classroom.forms.adapted import Adapted, move_for
from turnkit_classroom.forms.calls import CannotExpress

NEAR, GAMES, PLIES = 200, 20, 200
MAX_POSITIONS = 50_000
"""How far to look for the moves that lead to a position."""
MAX_BUILDS = 24


class Different(Exception):
    """The two games are not the same."""


class Pairing:
    """The positions and moves of our game, each with that of theirs."""

    def __init__(self, ours: Game[Any, Any], theirs: Adapted, names: dict[str, str]) -> None:
        self.ours, self.theirs, self.names = ours, theirs, names
        self.states = {ours.start(): theirs.start()}
        self.latest, self.is_in_match = ours.start(), True
        self.walk = itertools.islice(reachable(ours), MAX_POSITIONS)
        self.steps: dict[Any, Step] = {}

    def holds(self) -> bool:
        rng = random.Random(0)
        plays = [random_play(self.ours, rng, PLIES) for _ in range(GAMES)]
        try:
            for step in itertools.chain(itertools.islice(reachable(self.ours), NEAR), *plays):
                self._compare(step.state, self._follow(step))
        except Exception:  # Their rules may fail in any way.
            return False
        return True

    def view(self, state: Any) -> Any:
        """Their state for ours."""
        if state not in self.states:
            try:
                self._follow(self._way_to(state))
            except Different:
                raise CannotExpress from None
        self.latest = state
        return self.theirs.view(self.states[state])

    def our_move(self, state: Any, answer: Any) -> Any:
        own = self.states[state]
        move = move_for(self.theirs, own, answer)
        for ours, theirs in self._moves(state, own).items():
            if theirs == move:
                return ours
        raise IllegalMove(f"{answer!r} is not a legal move here.")

    def _way_to(self, state: Any) -> Step:
        if state not in self.steps and self.is_in_match:  # It lies just beyond the one before.
            nearby = itertools.islice(reachable(self.ours, Step(self.latest)), 10 * NEAR)
            if near := next((step for step in nearby if step.state == state), None):
                return near
            self.is_in_match = False
        while state not in self.steps:
            if (step := next(self.walk, None)) is None:
                raise CannotExpress
            self.steps[step.state] = step
        return self.steps[state]

    def _follow(self, last: Step) -> Any:
        line = [last]
        while line[-1].state not in self.states and line[-1].before:
            line.append(line[-1].before)
        for before, step in itertools.pairwise(reversed(line)):
            own = self.states[before.state]
            move = self._moves(before.state, own)[step.move]
            self.states[step.state] = self.theirs.apply(own, move)
        return self.states[last.state]

    def _compare(self, state: Any, own: Any) -> None:
        if _result(self.ours, state) != _result(self.theirs, own):
            raise Different
        if self.ours.outcome(state) is None:
            self._moves(state, own)

    def _moves(self, state: Any, own: Any) -> dict[Any, Any]:
        """Names that are new on both sides are paired in reading order."""
        ours, theirs = _named(self.ours, state), _named(self.theirs, own)
        if len(ours) != len(theirs):
            raise Different
        taken = {self.names.get(name) for name in ours}
        new = [name for name in ours if name not in self.names]
        self.names.update(zip(new, (name for name in theirs if name not in taken), strict=False))
        if {self.names.get(name) for name in ours} != set(theirs):
            raise Different
        return {move: theirs[self.names[name]] for name, move in ours.items()}


def _result(game: Game[Any, Any], state: Any) -> object:
    payoffs = game.outcome(state)
    return game.turn(state) if payoffs is None else (payoffs[0] > 0, payoffs[0] < 0)


def _named(game: Game[Any, Any], state: Any) -> dict[str, Any]:
    moves = {game.format_move(state, move): move for move in possible_moves(game, state)}
    order = sorted(moves, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name))
    return {name: moves[name] for name in order}


def may_be_in(module: dict[str, Any]) -> bool:
    """Has the module any class or object in the form of a course's game?"""
    for thing in list(module.values()):
        if not (inspect.isroutine(thing) or inspect.ismodule(thing)):
            with contextlib.suppress(Exception):
                if games.adapt(thing):
                    return True
    return False


def find(module: dict[str, Any], ours: Game[Any, Any]) -> Pairing | None:
    """A game among the module's classes and objects that is the same as ours."""
    for thing in list(module.values()):
        if inspect.isroutine(thing) or inspect.ismodule(thing):
            continue
        for theirs in _built(thing, ours):
            with contextlib.suppress(Exception):
                first, other = _named(ours, ours.start()), _named(theirs, theirs.start())
                orders = itertools.permutations(other) if len(other) <= 3 else [tuple(other)]
                for order in orders if len(first) == len(other) else ():
                    pairing = Pairing(ours, theirs, dict(zip(first, order, strict=True)))
                    if pairing.holds():
                        return pairing
    return None


def _built(thing: Any, ours: Game[Any, Any]) -> Iterator[Adapted]:
    """Its constructor is tried with our game's options, in any order, and with its own defaults."""
    try:
        cls = games.adapt(thing)
    except Exception:
        return
    if cls is None or issubclass(cls, Puzzle) or ours.seats != 2:
        return
    mine: Any = type(ours)
    values = (
        [getattr(ours, f.name) for f in attrs.fields(mine) if f.init] if attrs.has(mine) else []
    )
    counts = range(min(len(values), 3), -1, -1)
    choices = (given for count in counts for given in itertools.permutations(values, count))
    for given in itertools.islice(choices, MAX_BUILDS):
        stdin, sys.stdin = sys.stdin, io.StringIO()  # It may ask a person for its size.
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                theirs = cls(*given)
        except (Exception, SystemExit):
            continue
        finally:
            sys.stdin = stdin
        yield theirs
