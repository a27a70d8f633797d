"""Loads the referee's plugins and game into a worker."""

import contextlib
import os
import random
import sys
from collections.abc import Callable

import attrs

from turnkit._api.hidden import AnyGame
from turnkit._loading import child_imports, sending, shared_random
from turnkit._loading.files import Files
from turnkit._loading.plugins import Plugins, session_of
from turnkit._rules.walks import random_play
from turnkit._runner import replies, requests
from turnkit._runner.observing.observer import Observer
from turnkit._runner.protocol import Terms
from turnkit._runner.systems import system
from turnkit._runner.worker.referee import Referee

FIRST_PLIES = 20
OBSERVED_PLIES = 500
"""An observed game is tried out for longer, so that more of what it reads is seen as its own."""


class Warnings:
    """A function that takes warnings. It holds them back, until `are_sent` is set."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.held: list[str] = []
        self.are_sent = False

    def __call__(self, text: str) -> None:
        if self.are_sent:
            self._referee.send(replies.Warned(str(text)))
        else:
            self.held.append(str(text))


@attrs.frozen(kw_only=True)
class Context:
    """All that a worker has before it gets a player."""

    referee: Referee
    terms: Terms
    plugins: Plugins
    game: AnyGame
    files: Files
    warnings: Warnings
    observer: Observer | None
    debug: Callable[[str], None] | None


def set_up(request: requests.SetUp, referee: Referee, observer: Observer | None) -> Context:
    """Make this process like the referee's, and return what it has loaded."""
    shared_random.own_generators()
    if request.terms.is_background:
        system.lower_priority()
    sys.path += [entry for entry in request.path if entry not in sys.path]
    os.environ["TURNKIT_DISABLE"] = ",".join(request.disabled)

    warnings = Warnings(referee)
    files = Files(warnings)
    files.on_load = child_imports.publish
    plugins = _load_plugins(request, files, warnings, observer)
    game = _load_game(request, plugins, files)

    def debug(text: str) -> None:
        referee.send(replies.Logged(str(text)))

    return Context(
        referee=referee,
        terms=request.terms,
        plugins=plugins,
        game=game,
        files=files,
        warnings=warnings,
        observer=observer,
        debug=debug if request.is_debugging else None,
    )


def try_out_rules(context: Context) -> None:
    """Play some random moves, so that rules that read a file on first use do so now.

    Later, the working directory will be the player's folder.
    """
    plies = OBSERVED_PLIES if context.observer else FIRST_PLIES
    with contextlib.suppress(Exception):  # If the rules fail, a match will report that.
        for _ in random_play(context.game, random.Random(0), plies):
            pass


def _load_plugins(
    request: requests.SetUp, files: Files, warnings: Warnings, observer: Observer | None
) -> Plugins:
    if observer:
        observer.install()
        enabled = [point for point in request.points or () if point.name not in request.disabled]
        observer.plugin_use.import_each(enabled)
    extra = {name: sending.loads(data, files) for name, data in request.extra.items()}
    with observer.plugin_use.registering() if observer else contextlib.nullcontext():
        plugins = Plugins(
            extra, installed=request.points is not None, warn=warnings, _points=request.points
        )
    session_of(plugins).loader.files = files
    if observer:
        observer.plugin_use.watch(plugins)
    plugins.entries("player")  # All forks then share the list.
    return plugins


def _load_game(request: requests.SetUp, plugins: Plugins, files: Files) -> AnyGame:
    recipe = request.recipe
    if recipe:
        with contextlib.chdir(recipe.folder):
            session_of(plugins).loader.game_class(recipe.spec)
    if request.game:
        game: AnyGame = sending.loads(request.game, files)
        return game
    assert recipe, "A request has a game or a recipe."
    shared_random.restore_shared(recipe.generators)  # The game may draw its set-up at random.
    return session_of(plugins).loader.game(recipe.spec, recipe.options, stored=recipe.is_stored)
