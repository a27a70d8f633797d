"""The forms in which a player's function may be written, on each kind of game."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from turnkit import Game, Puzzle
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
from turnkit_classroom.forms.calls import Form, only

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
        self.plan: dict[Any, Any] = {}
        """The rest of the path that it gave for a puzzle: the move for each position."""

    def forms(
        self, game: Game[Any, Any], name: str, options: dict[str, Any], *, with_own: bool = True
    ) -> Iterator[Form]:
        """Those that could fit, the likeliest first. Each is made only when it is needed.

        Looking for the file's own copy of the game runs the file's code. `with_own` allows that.
        """
        name, order = split_name(name)
        with_own = with_own and name.partition("-")[0] in ("", "own")
        if isinstance(game, Puzzle):
            read = functools.partial(searches.read_move, game, self.plan)
            goals = functools.cache(lambda: searches.nearest_goal(game))
            found = searches.forms(game, self.arity, read, goals)
        elif self.arity == 1:
            found = self._for_view(game, options, with_own)
        else:
            found = self._for_state(game, with_own)
        if name:
            found = only(name, found)
        return (pairs.in_order(form, order) for form in found) if order else found

    def has_several_forms(self, game: Game[Any, Any], name: str, options: dict[str, Any]) -> bool:
        """Could more than one form fit? This runs none of the file's code."""
        form = split_name(name)[0]
        if form.partition("-")[0] == "own":
            return form == "own" and self.arity == 2
        if len(list(itertools.islice(self.forms(game, name, options, with_own=False), 2))) > 1:
            return True
        return not (form or isinstance(game, Adapted)) and own_game.may_be_in(self.module)

    def _for_view(
        self, game: Game[Any, Any], options: dict[str, Any], with_own: bool
    ) -> Iterator[Form]:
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
        if with_own and not isinstance(game, Adapted) and (own := own_game.find(self.module, game)):
            yield Form("own", "f(state)", lambda state: (own.view(state),), own.our_move)
        if may_take_limit and not takes_limit:
            yield nim.with_limit(game)

    def _for_state(self, game: Game[Any, Any], with_own: bool) -> Iterator[Form]:
        """For a function that needs two arguments."""
        read, is_connectx = functools.partial(move_for, game), connectx.is_connect_four(game)
        is_agent = is_connectx and connectx.has_its_parameters(self.names)
        if is_agent:
            yield self._agent(game)
        if isinstance(game, Adapted):
            yield from _either_way("own", game.original, game.view, read)
        elif with_own and (own := own_game.find(self.module, game)):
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
