"""Finds the game or the player in a file that is named without `:NAME`."""

import ast
import inspect
from pathlib import Path
from typing import Any

from turnkit._api.game import Rules
from turnkit._api.hookspecs import Kind
from turnkit._api.player import Player, is_player_class
from turnkit._base.errors import TurnkitError, Unsupported
from turnkit._base.text import listing
from turnkit._loading import scripts
from turnkit._loading.adapting import adapt
from turnkit._plugins.hooks import Hooks


def only_candidate(kind: Kind, module: Any, file: str, hooks: Hooks) -> Any:
    """Return the one game or player that the file defines. None or several are an error."""
    if _is_adapted(kind, module, hooks):  # In some courses, the file itself is the game.
        return module
    is_wanted = _is_game if kind == "game" else _is_player
    found = {name: thing for name, thing in _definitions(module).items() if is_wanted(thing, hooks)}
    exported = {name: found[name] for name in getattr(module, "__all__", ()) if name in found}
    if len(exported) == 1:  # With `__all__`, the author has said that the others are helpers.
        return next(iter(exported.values()))
    skipped = [cause for name, cause in module.__skipped__.items() if name]
    lost = _lost_definitions(module)  # One of these may be what is meant.
    if len(found) == 1 and not lost:
        return next(iter(found.values()))
    if found:
        choices = listing(f"{file}:{name}" for name in [*found, *lost])
        raise TurnkitError(f"{file} has more than one {kind}. Say which {kind} to take: {choices}.")
    classes = [each for each in _definitions(module).values() if isinstance(each, type)]
    unfinished = [cls for cls in classes if issubclass(cls, Rules)]
    if kind == "game" and len(unfinished) == 1 and not lost:
        return unfinished[0]  # Building it will name the methods that it lacks.
    adapt(hooks, kind, module)  # A plugin may raise an error that says what the file lacks.
    defined = listing(_definitions(module))
    sentences = [
        f"No {kind} was found in {file}, which defines {defined or 'nothing'}.",
        *skipped[:1],
    ]
    if kind == "game" and any(_is_player(each, hooks) for each in _definitions(module).values()):
        sentences.append(
            f"If it holds a bot, name a game too, as in: engine grade GAME {file}, "
            f"engine check {file} --game GAME, or engine compile GAME --bot {file}:NAME."
        )
    if kind == "game" and classes:
        sentences.append("A game's class must inherit turnkit.Game, as in: class MyGame(Game).")
    if defined:
        sentences.append(f"To see what one of those lacks, run the command with {file}:NAME.")
    raise TurnkitError(" ".join(sentences))


def _definitions(module: Any) -> dict[str, Any]:
    """Return the file's own public classes and functions, and its player objects, each once."""
    found: dict[int, tuple[str, Any]] = {}
    for name, thing in vars(module).items():
        is_own = getattr(thing, "__module__", None) == module.__name__
        is_offered = (is_own and callable(thing)) or isinstance(thing, Player)
        if is_offered and not name.startswith("_"):
            found.setdefault(id(thing), (name, thing))
    return dict(found.values())


def _lost_definitions(module: Any) -> list[str]:
    """Return the classes and functions whose statements were skipped when the file was loaded."""
    path = Path(module.__file__)
    statements = scripts.parse(scripts.read_source(path), path).body
    names = [each.name for each in statements if isinstance(each, ast.FunctionDef | ast.ClassDef)]
    return [name for name in names if name in module.__skipped__ and not hasattr(module, name)]


def _is_game(thing: Any, hooks: Hooks) -> bool:
    if not isinstance(thing, type):
        return False
    if issubclass(thing, Rules):
        return not inspect.isabstract(thing)
    return _is_adapted("game", thing, hooks)


def _is_player(thing: Any, hooks: Hooks) -> bool:
    if isinstance(thing, Player):
        return True
    if is_player_class(thing):
        return not inspect.isabstract(thing)
    if isinstance(thing, type):
        return not _is_game(thing, hooks) and _is_adapted("player", thing, hooks)
    return bool(inspect.signature(thing).parameters)  # `main()` plays nothing.


def _is_adapted(kind: Kind, thing: Any, hooks: Hooks) -> bool:
    try:
        return bool(adapt(hooks, kind, thing))
    except Unsupported:
        return False
