"""The forms in which a player's function may be written, on each kind of game."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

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
from turnkit_classroom.forms.adapted import Adapted, missing_methods, move_for
from turnkit_classroom.forms.aliases import with_names
from turnkit_classroom.forms.calls import Form, only

__tracebackhide__ = True

FOR_GAMES = ["turnkit", "own", "aima", "cs221", "cs50", "connectx", "limit"]
"""The families of forms that a game's player may have."""
FOR_PUZZLES = ["turnkit", "problem", "goal", "list", "rows"]
"""The families of forms that a puzzle's function may have."""


class Policy:
    """A student's function, with what its signature and its module show of its form."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.module: dict[str, Any] = getattr(inspect.unwrap(function), "__globals__", {})
        """The global variables of the function's file."""
        self.parameters = list(inspect.signature(function).parameters.values())
        positional = [each for each in self.parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
        self.names = [parameter.name for parameter in positional]
        """The names of the positional parameters."""
        self.arity = len([each for each in positional if each.default is each.empty])
        """How many arguments the function is given."""
        if positional and self.arity == 0:
            self.arity = 1  # Even the position has a default, as in `def best(sticks=21)`.
        self.form_option = "form"
        """The name of the player's option that states its form."""
        if any(parameter.name == "form" for parameter in self.parameters):
            self.form_option = "course_form"
        self.time_limit: float | None = None
        """The seconds that are allowed for the present move."""
        self.plan: dict[Any, Any] = {}
        """The rest of the path that the function gave for a puzzle: the move for each position."""

    def forms(
        self, game: Game[Any, Any], name: str, options: dict[str, Any], *, may_run_file: bool = True
    ) -> Iterator[Form]:
        """Yield the forms that could fit, the likeliest first; with a `name`, only those so named.

        Each form is made only when it is needed. Looking for the file's own copy of the game runs
        the file's code, so that is left out unless `may_run_file`.
        """
        looks_for_own_game = may_run_file and family_of(name) in ("", "own")
        if isinstance(game, Puzzle):
            read = functools.partial(searches.read_move, game, self.plan)
            goals = functools.cache(lambda: searches.nearest_goal(game))
            forms = searches.forms(game, self.arity, read, goals)
        elif self.arity == 1:
            forms = self._with_one_argument(game, options, looks_for_own_game)
        else:
            forms = self._with_two_arguments(game, looks_for_own_game)
        form_name, order = split_name(name)
        if form_name:
            forms = only(form_name, forms)
        if order:
            forms = (pairs.in_order(form, order) for form in forms)
        return forms

    def has_several_forms(self, game: Game[Any, Any], name: str, options: dict[str, Any]) -> bool:
        """Could more than one form fit? This runs none of the file's code."""
        form_name, _ = split_name(name)
        if family_of(name) == "own":
            # With two arguments, the family has the game first or the state first.
            return form_name == "own" and self.arity == 2
        forms = self.forms(game, name, options, may_run_file=False)
        if len(list(itertools.islice(forms, 2))) > 1:
            return True
        if form_name or isinstance(game, Adapted):
            return False
        return own_game.may_be_in(self.module)

    def _with_one_argument(
        self, game: Game[Any, Any], options: dict[str, Any], looks_for_own_game: bool
    ) -> Iterator[Form]:
        """Yield the forms for a function that needs one argument.

        A course's form comes before Turnkit's own if the function's names or its file suggest it.
        """
        has_free_second_parameter = len(self.names) > 1 and self.names[1] not in options
        may_take_limit = has_free_second_parameter and nim.is_nim(game)
        names_the_limit = may_take_limit and self.names[1] == nim.LIMIT
        is_tictactoe = cs50.is_tictactoe(game)
        is_cs50_file = is_tictactoe and cs50.is_course_file(self.module)
        is_connect_four = connectx.is_connect_four(game)
        has_kaggles_names = is_connect_four and connectx.has_its_parameters(self.names)
        if names_the_limit:
            yield nim.with_limit(game)
        if is_cs50_file:
            yield cs50.grid(game, self.module)
        if has_kaggles_names:
            yield self._kaggle_agent(game)

        read = functools.partial(move_for, game)
        yield Form(
            "turnkit", "f(view)", lambda state: (game.view(state),), read, fails_quietly=True
        )

        if is_tictactoe and not is_cs50_file:
            yield cs50.grid(game, self.module)
        if is_connect_four and not has_kaggles_names:
            yield self._kaggle_agent(game)
        if looks_for_own_game and not isinstance(game, Adapted):
            pairing = own_game.find(self.module, game)
            if pairing is not None:
                view = pairing.view
                yield Form("own", "f(state)", lambda state: (view(state),), pairing.our_move)
        if may_take_limit and not names_the_limit:
            yield nim.with_limit(game)

    def _with_two_arguments(self, game: Game[Any, Any], looks_for_own_game: bool) -> Iterator[Form]:
        """Yield the forms for a function that needs two arguments."""
        read = functools.partial(move_for, game)
        is_connect_four = connectx.is_connect_four(game)
        has_kaggles_names = is_connect_four and connectx.has_its_parameters(self.names)
        if has_kaggles_names:
            yield self._kaggle_agent(game)
        if isinstance(game, Adapted):
            yield from _either_way("own", game.original, game.view, read)
        elif looks_for_own_game and (pairing := own_game.find(self.module, game)):
            yield from _either_way("own", pairing.theirs.original, pairing.view, pairing.our_move)

        native = _either_way("turnkit", with_names(game, cs221.SixMethodNames), _unchanged, read)
        yield native.game_first

        if is_connect_four and not has_kaggles_names:
            yield self._kaggle_agent(game)
        if nim.is_nim(game):
            yield nim.with_limit(game)
        aima = _either_way("aima", with_names(game, aima_players.GameNames), _unchanged, read)
        with_dice = aima_players.StochasticGame(game)
        stochastic = _either_way("aima-stochastic", with_dice, with_dice.state_of, read)
        yield aima.game_first
        yield stochastic.game_first
        yield aima.state_first
        yield stochastic.state_first
        with_successors = with_names(game, cs221.SuccessorsNames)
        yield Form(
            "cs221",
            "f(game, state)",
            lambda state: (with_successors, state),
            lambda state, answer: read(state, cs221.drawn(answer)),
        )
        yield native.state_first

    def _kaggle_agent(self, game: Game[Any, Any]) -> Form:
        return connectx.agent(game, len(self.names), lambda: self.time_limit)


def split_name(name: str) -> tuple[str, str]:
    """Return the form and the order of a pair in a name like `aima+value-move`, or "" for each."""
    if name in pairs.ORDERS:
        return "", name
    form, _, order = name.partition("+")
    if order in pairs.ORDERS:
        return form, order
    return name, ""


def family_of(name: str) -> str:
    """Return `aima` for a name like `aima-state-first+value-move`, and "" for an order alone."""
    form, _ = split_name(name)
    return form.partition("-")[0]


def _unchanged(state: Any) -> Any:
    return state


class _BothOrders(NamedTuple):
    """A form as `f(game, state)`, and as `f(state, game)`, which is how aima's searches have it."""

    game_first: Form
    state_first: Form


def _either_way(
    name: str, game: Any, view: Callable[[Any], Any], read: Callable[[Any, Any], Any]
) -> _BothOrders:
    """Return the two forms that give a function this game and the `view` of a state."""
    return _BothOrders(
        Form(f"{name}-game-first", "f(game, state)", lambda state: (game, view(state)), read),
        Form(f"{name}-state-first", "f(state, game)", lambda state: (view(state), game), read),
    )


def function_of(thing: Any) -> Any:
    """Return the function that moves: of a whole file, of an easyAI player, or the thing itself."""
    if isinstance(thing, type):
        return thing
    if not inspect.ismodule(thing):
        return getattr(thing, "ask_move", thing)
    if not missing_methods(thing, cs50.GAME):
        return getattr(thing, cs50.PLAYER, None)
    return _kaggle_agent_in(vars(thing))


def _kaggle_agent_in(module: dict[str, Any]) -> Any:
    """Return a file's last function, which Kaggle takes, if its parameters have Kaggle's names."""
    functions = [
        value
        for value in module.values()
        if inspect.isfunction(value) and value.__globals__ is module
    ]
    if not functions:
        return None
    names = Policy(functions[-1]).names
    return functions[-1] if names and connectx.has_its_parameters(names) else None
