"""What all adapted games share: the course's own object inside, and its arguments as options."""

import ast
import contextlib
import functools
import inspect
import io
import math
import random
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from turnkit import CHANCE, Game, IllegalMove, InformedPuzzle, Unsupported, random_move
from turnkit.toolkit import CopiesStates, legal_move, options_class, possible_moves
from turnkit_classroom.forms.boxes import Boxed, UncopiedBox, box, peek, snapshot, unbox

Shape = Sequence[tuple[str, ...]]
"""The methods of a form, each with all of its spellings."""

HUGE = 1e9
"""Stands for an infinite utility in a game whose usual utilities are finite."""
SAMPLE_GAMES, SAMPLE_PLIES = 10, 2000


@attrs.frozen(slots=False)
class Adapted(Game[Any, Any], CopiesStates):
    """The base of every adapted class. A subclass's fields are the constructor's arguments."""

    _source: Any = attrs.field(init=False, default=None, repr=False, eq=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_source", self._build())

    def _build(self) -> Any:
        raise NotImplementedError

    @property
    def original(self) -> Any:
        return self._source

    def view(self, state: Any) -> Any:
        return unbox(state)

    def changes_state(self, state: Any, move: Any) -> bool:
        parts = state if type(state) is tuple else (state,)  # A form may keep more beside the box.
        lent = [UncopiedBox(unbox(p), p.snapshot) if isinstance(p, Boxed) else p for p in parts]
        self.apply(tuple(lent) if type(state) is tuple else lent[0], move)
        return any(isinstance(p, UncopiedBox) and snapshot(p.value) != p.snapshot for p in lent)

    def format_move(self, state: Any, move: Any) -> str:
        return super().format_move(state, move.snapshot if isinstance(move, Boxed) else move)

    def parse_move(self, state: Any, text: str) -> Any:
        """A move may also be typed as the course writes it: `1,2` or `(1, 2)` for `1:2`."""
        try:
            return super().parse_move(state, text)
        except IllegalMove:
            moves = possible_moves(self, state)
            alike = [m for m in moves if _words(self.format_move(state, m)) == _words(text)]
            if len(alike) != 1:
                raise
            return alike[0]

    def _move_for(self, state: Any, answer: Any) -> Any:
        """The move that a player written for the original means, or else its answer as it is."""
        wanted = snapshot(peek(answer))
        found = (move for move in self.moves(state) if snapshot(peek(move)) == wanted)
        return answer if isinstance(answer, bool) else next(found, answer)


@attrs.frozen(slots=False)
class TwoSided(Adapted):
    """A game in which one side wants a high utility and the other a low one.

    Payoffs must be finite. Where wins are infinite they become 1, and all else is rescaled to lie
    between, in the same order. A few random games tell which kind of game this is.
    """

    def _is_over(self, state: Any) -> bool:
        raise NotImplementedError

    def _utility(self, state: Any) -> float:
        """For seat 0."""
        raise NotImplementedError

    def _seat(self, state: Any) -> int:
        raise NotImplementedError

    def turn(self, state: Any) -> int:
        try:
            return self._seat(state)
        except Exception:
            if not self._is_over(state):
                raise
            return 0  # A course need not say who would move after the end.

    def outcome(self, state: Any) -> tuple[float, float] | None:
        if not self._is_over(state):
            return None
        utility = float(self._utility(state))
        if math.isinf(utility):
            utility = math.copysign(1.0 if self._is_rescaled else HUGE, utility)
        elif self._is_rescaled:
            utility /= 1 + abs(utility)
        return (utility, -utility)

    @property
    def payoff_range(self) -> tuple[float, float] | None:
        return (-1.0, 1.0) if self._is_rescaled else None

    @functools.cached_property
    def _is_rescaled(self) -> bool:
        return any(math.isinf(self._utility(state)) for state in self._some_ends)

    @functools.cached_property
    def _some_ends(self) -> list[Any]:
        rng, ends = random.Random(0), []
        with contextlib.suppress(Exception):  # A fault in the rules shows when play gets there.
            for _ in range(SAMPLE_GAMES):
                state = self.start()
                for _ in range(SAMPLE_PLIES):
                    if self._is_over(state):
                        ends.append(state)
                        break
                    state = self.apply(state, random_move(self, state, rng))
        return ends


@attrs.frozen(slots=False)
class SearchProblem(Adapted, InformedPuzzle[Any, Any]):
    """An adapted puzzle."""

    def _starting_at(self, state: Any) -> Any:
        """A copy of the original, for a student's search to solve."""
        raise NotImplementedError


def move_for(game: Game[Any, Any], state: Any, answer: Any) -> Any:
    """The legal move that an answer means. Raises `IllegalMove` if there is none."""
    own = game._move_for(state, answer) if isinstance(game, Adapted) else answer
    return legal_move(game, state, own)


def boxed_moves(actions: Iterable[Any]) -> list[Any]:
    """In an order that is the same in every run."""
    ordered = sorted(actions, key=repr) if isinstance(actions, set | frozenset) else actions
    return [box(action) for action in ordered]


def printed(show: Callable[..., Any], *arguments: Any) -> str:
    """A course draws its boards by printing them."""
    with contextlib.redirect_stdout(io.StringIO()) as text:
        returned = show(*arguments)
    return (text.getvalue() or (returned if isinstance(returned, str) else "")).strip("\n")


def past_chance(game: Game[Any, Any], state: Any) -> Any:
    """Most courses have no word for chance, so making a move also rolls the dice."""
    while game.outcome(state) is None and game.turn(state) == CHANCE:
        state = game.apply(state, random_move(game, state, random.Random(random.random())))
    return state


def member(thing: Any, spellings: tuple[str, ...]) -> Any:
    for name in spellings:
        if hasattr(thing, name):
            return getattr(thing, name)
    raise Unsupported(f"{type(thing).__name__} has no {spellings[0]}. Add it.")


def lacking(thing: Any, shape: Shape) -> list[str]:
    return [ways[0] for ways in shape if not any(hasattr(thing, way) for way in ways)]


def game_class(
    thing: Any,
    base: type[Adapted],
    *,
    supplied: Callable[[], dict[str, Any]] = dict,
    reads_literals: bool = True,
) -> type[Adapted]:
    """A subclass of `base` around a class or an object. `supplied` arguments are not options."""
    cls = thing if isinstance(thing, type) or inspect.ismodule(thing) else type(thing)
    module = cls.__name__ if inspect.ismodule(cls) else cls.__module__
    details: Any = {"doc": cls.__doc__ or "A classroom game.", "module": module}
    if not isinstance(thing, type):
        return options_class(cls.__name__, base, [], _build=lambda self: thing, **details)
    declared = inspect.signature(thing).parameters
    parameters = [
        p.replace(annotation=_kind_of(p.default)) if p.annotation is p.empty else p
        for p in declared.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name not in supplied()
    ]

    def build(self: Any) -> Any:
        given = self.arguments()
        if reads_literals:
            given = {name: _literal(value, declared[name]) for name, value in given.items()}
        return thing(**given, **supplied())

    return options_class(cls.__name__, base, parameters, _build=build, **details)


def _kind_of(default: Any) -> Any:
    if isinstance(default, list | tuple):
        return tuple
    return type(default) if isinstance(default, bool | float | str) else Any


def _literal(value: Any, parameter: inspect.Parameter) -> Any:
    """`--initial 1,2,3` is a tuple, unless the parameter is known to be text or a list."""
    is_text = parameter.annotation in (str, "str") or isinstance(parameter.default, str)
    if isinstance(value, str) and not is_text:
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(value)
    is_list = isinstance(parameter.default, list) and isinstance(value, tuple)
    return list(value) if is_list else value


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s,:_()\[\]']+", name.casefold())
