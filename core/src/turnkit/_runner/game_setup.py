"""Gives each new interpreter the caller's plugins and the caller's game."""

import contextlib
import os
import sys

from turnkit._api.hidden import AnyGame
from turnkit._api.options import settings
from turnkit._api.player import Fault
from turnkit._loading import sending
from turnkit._loading.plugins import Plugins, session_of
from turnkit._runner import replies, requests
from turnkit._runner.channel import Channel
from turnkit._runner.links import Link
from turnkit._runner.machine import STARTING, machine_error
from turnkit._runner.observing.recording import Recorder
from turnkit._runner.protocol import Terms


def setup_request(
    game: AnyGame, plugins: Plugins, terms: Terms, *, is_observed: bool
) -> requests.SetUp:
    """Return the request that sets up a worker. Raises `Unsendable` if the game can't be sent."""
    extra = {}
    for name, plugin in session_of(plugins).extra.items():
        # A plugin that can't be sent may only be watching matches, in the referee's process.
        with contextlib.suppress(sending.Unsendable):
            extra[name] = sending.dumps(plugin)

    recipe, is_exact = session_of(plugins).loader.recipe(game, settings(game))
    packed_game = None
    if recipe is None:
        packed_game = sending.dumps(game)
    elif not is_exact:  # The object may hold more than its options say.
        with contextlib.suppress(sending.Unsendable):
            packed_game = sending.dumps(game, by_value=bool(extra))

    points = [plugin._point for plugin in plugins.loaded if plugin._point]
    return requests.SetUp(
        terms=terms,
        path=[os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)],
        disabled=[plugin.name for plugin in plugins.loaded if plugin.status == "disabled"],
        points=points if session_of(plugins).has_installed else None,
        extra=extra,
        recipe=recipe,
        game=packed_game,
        is_debugging=session_of(plugins).debug is not None,
        is_observed=is_observed,
    )


class GameSetup:
    """Sends one `SetUp` request to each new interpreter of a pool."""

    def __init__(self, request: requests.SetUp, recorder: Recorder) -> None:
        self._request = request
        self._recorder = recorder
        self._has_worked = False

    def __call__(self, link: Link) -> replies.Ready:
        terms = self._request.terms
        channel = Channel(link, terms)  # It drops warnings: the caller has had the same ones.
        try:
            ready = channel.expect(replies.Ready, channel.ask(self._request, terms.start_seconds))
        except Fault as fault:
            if self._has_worked:  # The request is the same, so the machine must have failed.
                raise machine_error(STARTING, fault) from fault
            raise sending.Unsendable(f"A new process could not set up the game: {fault}") from fault
        self._has_worked = True
        self._recorder.add_game(channel.sightings)
        return ready
