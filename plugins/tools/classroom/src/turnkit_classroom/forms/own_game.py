"""Lets a policy play on its own file's copy of the game, since it may look inside the states.

Two games count as the same if they agree on turns, moves and winners near the start and in some
random games. Their moves may have other names. Here, *our* game is the one that is being played,
and *their* game is the one in the policy's file.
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

# The two games are compared at so many first positions, and in so many random games so long.
FIRST_POSITIONS = 200
RANDOM_GAMES = 20
RANDOM_PLIES = 200

MAX_POSITIONS = 50_000
"""How far to search from the start for the moves that lead to a position."""
MAX_POSITIONS_IN_MATCH = 2_000
"""How far to search for them from the position that was asked before."""
MAX_BUILDS = 24
"""How many lists of arguments are tried on a constructor."""
MAX_PERMUTED = 3
"""Up to so many first moves, or so many of a constructor's arguments, are tried in every order."""
_NUMBER_WIDTH = 20


class Different(Exception):
    """The two games are not the same."""


class Pairing:
    """Translates the positions and the moves of our game into those of theirs, and back."""

    def __init__(self, ours: Game[Any, Any], theirs: Adapted, names: dict[str, str]) -> None:
        self.ours = ours
        self.theirs = theirs
        self._their_names = names
        """Their name for each of our moves, by our name for it."""
        self._their_states = {ours.start(): theirs.start()}
        self._latest = ours.start()
        self._is_in_match = True
        """Has each position so far lain just beyond the one before, as in a match?"""
        self._search = itertools.islice(reachable(ours), MAX_POSITIONS)
        self._searched: dict[Any, Step] = {}

    def holds(self) -> bool:
        """Do the two games agree, near the start and in some random games?"""
        rng = random.Random(0)
        first_positions = itertools.islice(reachable(self.ours), FIRST_POSITIONS)
        random_games = [random_play(self.ours, rng, RANDOM_PLIES) for _ in range(RANDOM_GAMES)]
        try:
            for step in itertools.chain(first_positions, *random_games):
                self._compare(step.state, self._follow(step))
        except Exception:  # Their rules may fail in any way.
            return False
        return True

    def view(self, state: Any) -> Any:
        """Return their state for ours, as their policy takes it."""
        if state not in self._their_states:
            try:
                self._follow(self._way_to(state))
            except Different:
                raise CannotExpress from None
        self._latest = state
        return self.theirs.view(self._their_states[state])

    def our_move(self, state: Any, answer: Any) -> Any:
        """Return our move for their policy's answer. Raises `IllegalMove` if there is none."""
        their_state = self._their_states[state]
        answered = move_for(self.theirs, their_state, answer)
        for our_move, their_move in self._paired_moves(state, their_state).items():
            if their_move == answered:
                return our_move
        raise IllegalMove(f"{answer!r} is not a legal move here.")

    def _way_to(self, state: Any) -> Step:
        """Return moves that lead to one of our states, which breadth-first search finds."""
        if state not in self._searched and self._is_in_match:
            nearby = reachable(self.ours, Step(self._latest))
            for step in itertools.islice(nearby, MAX_POSITIONS_IN_MATCH):
                if step.state == state:
                    return step
            self._is_in_match = False
        while state not in self._searched:
            found = next(self._search, None)
            if found is None:
                raise CannotExpress
            self._searched[found.state] = found
        return self._searched[state]

    def _follow(self, last: Step) -> Any:
        """Make the moves that lead to a step in their game too, and return their state there."""
        line = [last]
        while line[-1].state not in self._their_states and line[-1].before:
            line.append(line[-1].before)
        for before, step in itertools.pairwise(reversed(line)):
            their_state = self._their_states[before.state]
            their_move = self._paired_moves(before.state, their_state)[step.move]
            self._their_states[step.state] = self.theirs.apply(their_state, their_move)
        return self._their_states[last.state]

    def _compare(self, state: Any, their_state: Any) -> None:
        """Raise `Different` unless the two states agree on the winner, or on turn and moves."""
        if _turn_or_result(self.ours, state) != _turn_or_result(self.theirs, their_state):
            raise Different
        if self.ours.outcome(state) is None:
            self._paired_moves(state, their_state)

    def _paired_moves(self, state: Any, their_state: Any) -> dict[Any, Any]:
        """Return their move for each of ours. Names that are new are paired in reading order."""
        ours = _moves_by_name(self.ours, state)
        theirs = _moves_by_name(self.theirs, their_state)
        if len(ours) != len(theirs):
            raise Different
        taken = {self._their_names.get(name) for name in ours}
        our_new_names = [name for name in ours if name not in self._their_names]
        their_new_names = [name for name in theirs if name not in taken]
        self._their_names.update(zip(our_new_names, their_new_names, strict=False))
        if {self._their_names.get(name) for name in ours} != set(theirs):
            raise Different
        return {move: theirs[self._their_names[name]] for name, move in ours.items()}


def _turn_or_result(game: Game[Any, Any], state: Any) -> object:
    """Return the seat to move; or, at an end, whether seat 0 has won and whether it has lost."""
    payoffs = game.outcome(state)
    if payoffs is None:
        return game.turn(state)
    return payoffs[0] > 0, payoffs[0] < 0


def _moves_by_name(game: Game[Any, Any], state: Any) -> dict[str, Any]:
    """Return the legal moves by their names, in natural order: `a2` comes before `a10`."""

    def with_padded_numbers(name: str) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(_NUMBER_WIDTH), name)

    moves = {game.format_move(state, move): move for move in possible_moves(game, state)}
    return {name: moves[name] for name in sorted(moves, key=with_padded_numbers)}


def _game_classes_in(module: dict[str, Any]) -> Iterator[type[Adapted]]:
    """Yield an adapter for each of a module's classes and objects that is in a course's form."""
    for thing in list(module.values()):
        if inspect.isroutine(thing) or inspect.ismodule(thing):
            continue
        try:
            game_class = games.adapt(thing)
        except Exception:  # Looking at a student's object may run any code.
            continue
        if game_class is not None:
            yield game_class


def may_be_in(module: dict[str, Any]) -> bool:
    """Has the module any class or object in the form of a course's game?"""
    return any(_game_classes_in(module))


def find(module: dict[str, Any], ours: Game[Any, Any]) -> Pairing | None:
    """Return a pairing with a game of the module that is the same as ours, if it has one."""
    if ours.seats != 2:
        return None
    for game_class in _game_classes_in(module):
        if issubclass(game_class, Puzzle):
            continue
        for theirs in _instances(game_class, ours):
            with contextlib.suppress(Exception):  # Their rules may fail in any way.
                if pairing := _pair(ours, theirs):
                    return pairing
    return None


def _pair(ours: Game[Any, Any], theirs: Adapted) -> Pairing | None:
    """Return a pairing that holds, if some way of pairing the first moves gives one."""
    our_names = list(_moves_by_name(ours, ours.start()))
    their_names = tuple(_moves_by_name(theirs, theirs.start()))
    if len(our_names) != len(their_names):
        return None
    orders = [their_names]
    if len(their_names) <= MAX_PERMUTED:
        orders = list(itertools.permutations(their_names))
    for order in orders:
        pairing = Pairing(ours, theirs, dict(zip(our_names, order, strict=True)))
        if pairing.holds():
            return pairing
    return None


def _instances(game_class: type[Adapted], ours: Game[Any, Any]) -> Iterator[Adapted]:
    """Yield their game as it is built with our game's options, in any order, or with fewer."""
    for arguments in itertools.islice(_argument_lists(ours), MAX_BUILDS):
        real_stdin = sys.stdin
        sys.stdin = io.StringIO()  # The constructor may ask a person for the game's size.
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                theirs = game_class(*arguments)
        except (Exception, SystemExit):
            continue
        finally:
            sys.stdin = real_stdin
        yield theirs


def _argument_lists(ours: Game[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """Yield each ordered choice of our game's option values, from the longest to the empty one."""
    our_class: Any = type(ours)
    values = []
    if attrs.has(our_class):
        values = [getattr(ours, field.name) for field in attrs.fields(our_class) if field.init]
    for count in reversed(range(min(len(values), MAX_PERMUTED) + 1)):
        yield from itertools.permutations(values, count)
