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

Methods = Sequence[tuple[str, ...]]
"""The methods of a form, each with all of its spellings."""

HUGE = 1e9
"""Stands for an infinite utility in a game whose usual utilities are finite."""
SAMPLE_GAMES = 10
"""How many random games are played to see how a course's game ends."""
SAMPLE_PLIES = 2000


@attrs.frozen(slots=False)
class Adapted(Game[Any, Any], CopiesStates):
    """The base of every adapter. A subclass's fields are the course's constructor arguments."""

    _source: Any = attrs.field(init=False, default=None, repr=False, eq=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_source", self._build())

    def _build(self) -> Any:
        """Return the course's own object, made with this game's options."""
        raise NotImplementedError

    @property
    def original(self) -> Any:
        """The course's own object, for a player that was written for it."""
        return self._source

    def view(self, state: Any) -> Any:
        return unbox(state)

    def changes_state(self, state: Any, move: Any) -> bool:
        """Do the course's rules change the state that they are given? `engine check` asks this."""
        is_tuple = type(state) is tuple  # A form may keep more beside the box.
        parts = list(state) if is_tuple else [state]
        watched = []
        for index, part in enumerate(parts):
            if isinstance(part, Boxed):
                parts[index] = UncopiedBox(unbox(part), part.snapshot)
                watched.append(parts[index])
        self.apply(tuple(parts) if is_tuple else parts[0], move)
        return any(snapshot(each.value) != each.snapshot for each in watched)

    def format_move(self, state: Any, move: Any) -> str:
        return super().format_move(state, move.snapshot if isinstance(move, Boxed) else move)

    def parse_move(self, state: Any, text: str) -> Any:
        """Return the move that was typed, also as the course writes it: `(1, 2)` for `1:2`."""
        try:
            return super().parse_move(state, text)
        except IllegalMove:
            alike = [
                move
                for move in possible_moves(self, state)
                if _words(self.format_move(state, move)) == _words(text)
            ]
            if len(alike) != 1:
                raise
            return alike[0]

    def _move_for(self, state: Any, answer: Any) -> Any:
        """Return the move that the course's own player means, or else its answer as it is."""
        if isinstance(answer, bool):
            return answer  # True equals 1, but is no move.
        wanted = snapshot(peek(answer))
        for move in self.moves(state):
            if snapshot(peek(move)) == wanted:
                return move
        return answer


@attrs.frozen(slots=False)
class TwoSided(Adapted):
    """A game in which one side wants a high utility and the other a low one.

    Payoffs must be finite. Where wins are infinite they become 1, and all else is rescaled to lie
    between, in the same order. A few random games tell which kind of game this is.
    """

    def _is_over(self, state: Any) -> bool:
        """Does the course's game say that this state is an end?"""
        raise NotImplementedError

    def _utility(self, state: Any) -> float:
        """Return the course's utility of an end, for seat 0."""
        raise NotImplementedError

    def _seat(self, state: Any) -> int:
        """Return the seat whose turn the course's game says it is."""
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
        """Are the game's usual wins infinite?"""
        return any(math.isinf(self._utility(state)) for state in self._sampled_ends)

    @functools.cached_property
    def _sampled_ends(self) -> list[Any]:
        """The last states of a few random games."""
        rng = random.Random(0)
        ends = []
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
    """The base of the adapters for a course's search problems, which become puzzles."""

    def _starting_at(self, state: Any) -> Any:
        """Return a copy of the course's problem that starts here, for a student's search."""
        raise NotImplementedError


def move_for(game: Game[Any, Any], state: Any, answer: Any) -> Any:
    """Return the legal move that an answer means. Raises `IllegalMove` if there is none."""
    if isinstance(game, Adapted):
        answer = game._move_for(state, answer)
    return legal_move(game, state, answer)


def boxed_moves(actions: Iterable[Any]) -> list[Any]:
    """Return a course's actions as moves, in an order that is the same in every run."""
    ordered = sorted(actions, key=repr) if isinstance(actions, set | frozenset) else actions
    return [box(action) for action in ordered]


def printed(show: Callable[..., Any], *arguments: Any) -> str:
    """Return what a course's function prints, or else the text that it returns."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        returned = show(*arguments)
    text = output.getvalue()
    if not text and isinstance(returned, str):
        text = returned
    return text.strip("\n")


def past_chance(game: Game[Any, Any], state: Any) -> Any:
    """Return the state after chance has moved, if it is chance's turn.

    Most courses have no word for chance, so making a move also rolls the dice.
    """
    while game.outcome(state) is None and game.turn(state) == CHANCE:
        state = game.apply(state, random_move(game, state, random.Random(random.random())))
    return state


def member(thing: Any, spellings: tuple[str, ...]) -> Any:
    """Return the thing's attribute in the first of these spellings that it has."""
    for name in spellings:
        if hasattr(thing, name):
            return getattr(thing, name)
    raise Unsupported(f"{type(thing).__name__} has no {spellings[0]}. Add it.")


def missing_methods(thing: Any, methods: Methods) -> list[str]:
    """Return the usual spelling of each of a form's methods that the thing has in no spelling."""
    return [names[0] for names in methods if not any(hasattr(thing, name) for name in names)]


def game_class(
    thing: Any,
    base: type[Adapted],
    *,
    supplied: Callable[[], dict[str, Any]] = dict,
    reads_literals: bool = True,
) -> type[Adapted]:
    """Return a subclass of `base` around a course's class, object or module.

    A class's constructor arguments become the game's options, except for those that `supplied`
    returns. With `reads_literals`, an option's text may be a Python literal, such as `1,2,3`.
    """
    named = thing if isinstance(thing, type) or inspect.ismodule(thing) else type(thing)
    module = named.__name__ if inspect.ismodule(named) else named.__module__
    details: Any = {"doc": named.__doc__ or "A classroom game.", "module": module}
    if not isinstance(thing, type):
        return options_class(named.__name__, base, [], _build=lambda self: thing, **details)

    declared = inspect.signature(thing).parameters
    options = []
    for parameter in declared.values():
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if is_variadic or parameter.name in supplied():
            continue
        if parameter.annotation is parameter.empty:
            parameter = parameter.replace(annotation=_type_of_option(parameter.default))
        options.append(parameter)

    def build(self: Any) -> Any:
        given = self.arguments()
        if reads_literals:
            given = {name: _as_argument(value, declared[name]) for name, value in given.items()}
        return thing(**given, **supplied())

    return options_class(named.__name__, base, options, _build=build, **details)


def _type_of_option(default: Any) -> Any:
    """Return the type of a parameter that has no annotation, as far as its default shows it."""
    if isinstance(default, list | tuple):
        return tuple
    if isinstance(default, bool | float | str):
        return type(default)
    return Any  # A parameter with an int as its default may take a float too.


def _as_argument(value: Any, parameter: inspect.Parameter) -> Any:
    """Return an option's value as the course's constructor takes it.

    `--initial 1,2,3` is a tuple, unless the parameter is known to be text or a list.
    """
    is_text = parameter.annotation in (str, "str") or isinstance(parameter.default, str)
    if isinstance(value, str) and not is_text:
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(value)
    if isinstance(parameter.default, list) and isinstance(value, tuple):
        return list(value)
    return value


def _words(name: str) -> list[str]:
    """Return the parts of a move's name, without brackets, quotes and separators."""
    return re.findall(r"[^\s,:_()\[\]']+", name.casefold())
