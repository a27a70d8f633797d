"""Lets a function of any course's form play.

In a match, the forms that could fit the game are tried in order on the first position, and the
first in which the function gives a legal move is kept. The option `form=` names one instead.
"""

import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from turnkit import Game, Player, Puzzle
from turnkit_classroom.forms import (
    aima_players,
    connectx,
    cs50,
    cs221,
    nim,
    own_game,
    pairs,
    searches,
)
from turnkit_classroom.forms.adapted import Adapted, lacking, move_for
from turnkit_classroom.forms.aliases import with_names
from turnkit_classroom.forms.calls import Attempt, Form, OutOfReach, attempt, best_attempt, only

__tracebackhide__ = True

FOR_GAMES = ["turnkit", "own", "aima", "cs221", "cs50", "connectx", "limit"]
FOR_PUZZLES = ["turnkit", "problem", "goal", "list", "rows"]


class Policy:
    """A function, with what its signature and its module show."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.module: dict[str, Any] = getattr(inspect.unwrap(function), "__globals__", {})
        self.parameters = list(inspect.signature(function).parameters.values())
        positional = [p for p in self.parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        self.names = [p.name for p in positional]
        self.arity = sum(p.default is p.empty for p in positional) or len(positional[:1])
        self.form_option = "form"
        """The name of the option that states its form."""
        if any(p.name == "form" for p in self.parameters):
            self.form_option = "course_form"
        self.time_limit: float | None = None
        """For the present move."""
        self._plan: dict[Any, Any] = {}
        self._game: Game[Any, Any] | None = None
        self._form: Form | None = None
        self._needs_no_reading = False

    def move(self, game: Game[Any, Any], state: Any, name: str, options: dict[str, Any]) -> Any:
        if self._form and self._game is game:
            if self._plan and state in self._plan:
                return self._plan.pop(state)
            if self._needs_no_reading:  # The referee checks the move.
                return self.function(*self._form.arguments(state), **options)
            try:
                return attempt(self.function, self._form, state, **options).result()
            except OutOfReach:
                pass
        tried = best_attempt(self.function, self.forms(game, name, options), state, **options)
        if tried.error and tried.answers and not isinstance(game, Puzzle):
            tried = self._as_pair(tried, game, state, options)
        self._game, self._form = game, None if tried.error else tried.form
        is_native = tried.form.family == "turnkit" and "+" not in tried.form.name
        self._needs_no_reading = is_native and not isinstance(game, Adapted | Puzzle)
        return tried.result()

    def _as_pair(
        self, tried: Attempt, game: Game[Any, Any], state: Any, options: dict[str, Any]
    ) -> Attempt:
        """The attempt, read again if its answer is a move with its value."""
        ask = functools.partial(attempt, self.function, tried.form, **options)
        order = pairs.order_of(tried, game, state, ask)
        if order is None:
            return tried
        form = pairs.in_order(tried.form, order)
        return Attempt(form, form.read(state, tried.answers[0]), answers=tried.answers)

    def forms(self, game: Game[Any, Any], name: str, options: dict[str, Any]) -> Iterator[Form]:
        """Those that could fit, the likeliest first. Each is made only when it is needed."""
        if isinstance(game, Puzzle):
            read = functools.partial(searches.read_move, game, self._plan)
            goals = functools.cache(lambda: searches.nearest_goal(game))
            found = searches.forms(game, self.arity, read, goals)
        else:
            found = self._for_view(game, options) if self.arity == 1 else self._for_state(game)
        name, order = split_name(name)
        if name:
            found = only(name, found)
        return (pairs.in_order(form, order) for form in found) if order else found

    def _for_view(self, game: Game[Any, Any], options: dict[str, Any]) -> Iterator[Form]:
        """For a function that needs one argument."""
        may_take_limit = len(self.names) > 1 and self.names[1] not in options and nim.is_nim(game)
        takes_limit = may_take_limit and self.names[1] == nim.LIMIT
        is_grid = cs50.is_tictactoe(game)
        is_course_file = is_grid and cs50.is_course_file(self.module)
        is_connectx = connectx.is_connect_four(game)
        is_agent = is_connectx and connectx.has_its_parameters(self.names)
        if takes_limit:
            yield nim.with_limit(game)
        if is_course_file:
            yield cs50.grid(game, self.module)
        if is_agent:
            yield self._agent(game)
        read = functools.partial(move_for, game)
        yield Form("turnkit", "f(view)", lambda state: (game.view(state),), read, is_quiet=True)
        if is_grid and not is_course_file:
            yield cs50.grid(game, self.module)
        if is_connectx and not is_agent:
            yield self._agent(game)
        if not isinstance(game, Adapted) and (own := own_game.find(self.module, game)):
            yield Form("own", "f(state)", lambda state: (own.view(state),), own.our_move)
        if may_take_limit and not takes_limit:
            yield nim.with_limit(game)

    def _for_state(self, game: Game[Any, Any]) -> Iterator[Form]:
        """For a function that needs two arguments."""
        read, is_connectx = functools.partial(move_for, game), connectx.is_connect_four(game)
        is_agent = is_connectx and connectx.has_its_parameters(self.names)
        if is_agent:
            yield self._agent(game)
        if isinstance(game, Adapted):
            yield from _either_way("own", game.original, game.view, read)
        elif own := own_game.find(self.module, game):
            yield from _either_way("own", own.theirs.original, own.view, own.our_move)
        first, swapped = _either_way("turnkit", with_names(game, cs221.SixMethodNames), _same, read)
        yield first
        if is_connectx and not is_agent:
            yield self._agent(game)
        if nim.is_nim(game):
            yield nim.with_limit(game)
        plain = _either_way("aima", with_names(game, aima_players.GameNames), _same, read)
        with_dice = aima_players.StochasticGame(game)
        stochastic = _either_way("aima-stochastic", with_dice, with_dice.state_of, read)
        yield from (plain[0], stochastic[0], plain[1], stochastic[1])
        alias = with_names(game, cs221.SuccessorsNames)
        yield Form(
            "cs221",
            "f(game, state)",
            lambda state: (alias, state),
            lambda state, answer: read(state, cs221.drawn(answer)),
        )
        yield swapped

    def _agent(self, game: Game[Any, Any]) -> Form:
        return connectx.agent(game, len(self.names), lambda: self.time_limit)


def split_name(name: str) -> tuple[str, str]:
    """The form and the order of a pair, as in `aima+value-move`. Either may be empty."""
    if name in pairs.ORDERS:
        return "", name
    form, _, order = name.partition("+")
    return (form, order) if order in pairs.ORDERS else (name, "")


def _same(state: Any) -> Any:
    return state


def _either_way(
    name: str, game: Any, view: Callable[[Any], Any], read: Callable[[Any, Any], Any]
) -> list[Form]:
    """`f(game, state)`, and `f(state, game)` as aima's searches have it."""
    return [
        Form(f"{name}-game-first", "f(game, state)", lambda state: (game, view(state)), read),
        Form(f"{name}-state-first", "f(state, game)", lambda state: (view(state), game), read),
    ]


def function_of(thing: Any) -> Any:
    """The function that moves: of a whole file, of one of easyAI's players, or the thing itself."""
    if not inspect.ismodule(thing):
        return thing if isinstance(thing, type) else getattr(thing, "ask_move", thing)
    if not lacking(thing, cs50.GAME):
        return getattr(thing, cs50.PLAYER, None)
    # Kaggle takes a file's last function.
    own = [
        f for f in vars(thing).values() if inspect.isfunction(f) and f.__globals__ is vars(thing)
    ]
    names = Policy(own[-1]).names if own else []
    return own[-1] if names and connectx.has_its_parameters(names) else None


def adapt(thing: Any, form: str = "") -> Callable[..., Any] | None:
    function = function_of(thing)
    if isinstance(function, type | Player) or not callable(function):
        return None
    try:
        policy = Policy(function)
    except ValueError:  # a built-in
        return None
    if policy.arity not in (1, 2):
        return None
    kind = inspect.Parameter
    settings = {p.name: p.default for p in policy.parameters[1:] if p.default is not p.empty}

    def player(game: Game[Any, Any], state: Any, time_limit: Any = None, /, **options: Any) -> Any:
        policy.time_limit = time_limit
        return policy.move(game, state, options.pop(policy.form_option, form), options)

    settings = {policy.form_option: ""} | settings
    vars(player)["wants_time_limit"] = True
    vars(player)["__signature__"] = inspect.Signature(
        [kind(name, kind.POSITIONAL_ONLY) for name in ("game_", "state_")]
        + [kind(name, kind.KEYWORD_ONLY, default=value) for name, value in settings.items()]
    )
    player.__name__ = getattr(function, "__name__", type(function).__name__)
    return player
