"""The hooks. A plugin implements any of them, and may leave out arguments that it doesn't need.

An exception in one plugin becomes a warning, and stops no other. pluggy's `tryfirst`, `trylast` and
wrappers work. A wrapper gets the list of results, or the one result of a `firstresult` hook.

Four hooks register names. A bundled name gives way to a third party's. If two third parties
register the same name, neither gets it. `name@distribution` always means that distribution's.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable, Mapping
from typing import Any, Literal

import pluggy

from turnkit._api.compiled_functions import CompiledFunction
from turnkit._api.events import Event
from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame
from turnkit._api.player import Seat
from turnkit._api.search import CompiledSearch, Estimator, Formula
from turnkit._api.solvers import HiddenSolver, PositionSolver

hookspec = pluggy.HookspecMarker("turnkit")
hookimpl = pluggy.HookimplMarker("turnkit")

Kind = Literal["game", "player"]


@hookspec
def turnkit_addhooks() -> object:
    """Declare hooks of your own: return a module or class of functions marked `@hookspec`.

    Call one with `Plugins.call`. Plugins that implement it but also work without yours mark their
    function `@hookimpl(optionalhook=True)`.
    """


@hookspec
def turnkit_games() -> Mapping[str, type]:
    """Offer games: a mapping from name to `Game` or `HiddenGame` class."""


@hookspec
def turnkit_puzzles() -> Mapping[str, type]:
    """Offer puzzles: a mapping from name to `Puzzle` class."""


@hookspec
def turnkit_players() -> Mapping[str, Callable[..., Any]]:
    """Offer players: a mapping from name to `Player` class or function `f(game, state)`."""


@hookspec
def turnkit_commands() -> Mapping[str, Callable[..., int | None]]:
    """Offer `engine` commands: a mapping from name to a function written as for typer.

    Parameters named `game`, `plugins` and `terminal` are filled in by the engine; `game` brings
    the GAME argument and that game's flags. So does `build_game`, which is a function that makes
    the game with further options. A hidden game is refused unless `game` is annotated as `AnyGame`.
    The function returns the exit status, or None for 0. `toolkit.command_for` gives it its place
    in `engine --help`.

    A name of two words adds a variant to any command. `"new quiz"` runs for `engine new quiz ...`.
    `"grade *.toml"` runs if the first argument matches that pattern, and is given that argument.
    """


@hookspec
def turnkit_event(event: Event) -> None:
    """Watch every match: `Started`, then each `Moved` and `Undone`, then `Ended`.

    A hidden game's matches are not announced, since their events hold every secret.
    """


@hookspec
def turnkit_solver(game: AnyGame) -> Formula | PositionSolver | HiddenSolver | None:
    """Offer a way to solve this game, whoever wrote it. Return None for a game that isn't yours.

    - A formula is a plain function from a state to an exact `Answer`, or to None.
    - A search is a `PositionSolver`. It gets a budget too, and has a name of its own.
    - For a `HiddenGame`, return a `HiddenSolver`, or raise `Unsupported` with the reason why not.

    `engine solve`, the player `optimal`, hints and marks then all use it. `PositionSolver.answer`
    says what an answer must hold. Only this hook and `turnkit_drawing` are given hidden games.
    """


@hookspec
def turnkit_formula(game: Game[Any, Any]) -> Formula | None:
    """Offer a formula. This is the short form of `turnkit_solver`, and never sees a hidden game."""


@hookspec(firstresult=True)
def turnkit_estimator(seat: Seat) -> Estimator | None:
    """Offer estimates of the moves of `seat.game`, for `engine review` and the browser's analysis.

    The seat gives what it gives a player, such as compiled search. The estimator serves all seats.
    """


@hookspec(firstresult=True)
def turnkit_compile(game: Game[Any, Any]) -> CompiledSearch | None:
    """Offer compiled search for this game, or raise `Unsupported` with the reason why not.

    It is called only for large jobs, so this is the place for heavy imports. The user is told the
    reason once.
    """


@hookspec(firstresult=True)
def turnkit_compile_function(function: Callable[..., Any]) -> CompiledFunction | None:
    """Offer to run a function under `turnkit.compiled`, or raise `Unsupported` with the reason.

    It is called when the function is first used, so this is the place for heavy imports.
    """


@hookspec(firstresult=True)
def turnkit_drawing(game: AnyGame) -> Callable[..., Any] | None:
    """Offer a drawing of this game, whoever wrote it: a function like `Drawable.drawing`.

    It takes a state, or in a hidden game a view and its seat, and returns a part from
    `turnkit.drawing`. An offer comes before the game's own `drawing`.
    """


@hookspec(firstresult=True)
def turnkit_resolve(kind: Kind, name: str) -> Callable[..., Any] | None:
    """Supply the `"game"` or `"player"` for a name that no plugin registered.

    Raise `Unsupported` if the name is yours but can't be played. Names also come from saved
    records, so never run a file because a name points to it.
    """


@hookspec(firstresult=True)
def turnkit_adapt(kind: Kind, thing: object) -> Callable[..., Any] | None:
    """Turn something from a user's file, or from a library call, into a `"game"` or `"player"`.

    For a game, return a `Game` class, also if `thing` is an instance. A file that is given without
    a name comes as a module. Return None for anything that you don't recognise, and core takes it
    as it is.

    For a player, return a `Player`, its class or a function. If the function has the attribute
    `wants_time_limit`, it gets one more argument: the seconds allowed for the move, or None.
    """


@hookspec(firstresult=True)
def turnkit_trials(adapter: str) -> Callable[..., tuple[str, str]] | None:
    """Offer the trial calls that show how to call a function that your `turnkit_adapt` returned.

    Give that function a *reader*, as its attribute `turnkit_reader`. In the player's process,
    core calls `reader.needs_trials(game, options)`. If that is true, this hook is called in the
    referee's, once for all matches, with the name `reader.adapter`. Return None for another's name.

    Return `f(game, start)`. Each `with start() as process` is a `Process` that is then thrown away,
    and whose `call` is given the adapted function with its options, as a `functools.partial`.
    `f` returns a conclusion, which each match passes to `reader.settle(conclusion)`, and a remark
    for the user, or "". It raises `Unsupported` if more than one conclusion remains.

    The adapted function may also return its `reader` in place of a move. The trials are then made,
    and `reader.kept_move()` gives the move. `reader.warn` is set to the seat's `warn`.
    """
