"""Starts a worker's player in a seat, and asks it for moves."""

import contextlib
import random
import reprlib
from typing import Any

import attrs

from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame, HiddenGame, Memory, odds_of
from turnkit._api.moves import legal_move
from turnkit._api.player import Chooser, Player, Seat, seated
from turnkit._base.errors import IllegalMove
from turnkit._base.text import jsonable
from turnkit._loading import compiling, sending, shared_random
from turnkit._loading.functions import FunctionPlayer
from turnkit._runner import replies, requests
from turnkit._runner.worker.context import Context
from turnkit._runner.worker.generators import Generators
from turnkit._runner.worker.positions import Positions
from turnkit._runner.worker.stopping import StopListener
from turnkit._solve.services import GameServices

SHOWN_CHARACTERS = 80
"""So much of an illegal answer is quoted."""


class Seats:
    """A worker's player, and the seats in which it has been started."""

    player: Player

    def __init__(self, context: Context, positions: Positions) -> None:
        self._context = context
        self._positions = positions
        self.generators = Generators()
        """The random generators that the player has made for itself."""
        self.reader: Any = None
        """The `turnkit_reader` of a function that a plugin has adapted."""
        self._seats: dict[int, Seat[AnyGame]] = {}
        self._choosers: dict[int, Chooser] = {}
        self._prepared: tuple[Seat[AnyGame], Chooser] | None = None
        """For a function, a seat that the fork server has started, to save each fork time."""
        self._notes: dict[str, Any] = {}
        self._cleanup = contextlib.ExitStack()
        self._memory: Memory = ()
        self._stop_listener: StopListener | None = None

    def admit(self, player: Player) -> None:
        """Make this the worker's player."""
        self.player = player
        if not isinstance(player, FunctionPlayer):
            return
        # A function can't see its seat, so one seat serves for every match, with a new seed.
        seat = self._new_seat(requests.Start(seat=0, seed=0))
        self._prepared = (seat, seated(player, seat))
        if not isinstance(self._context.game, HiddenGame):
            self.reader = getattr(player.function, "turnkit_reader", None)

    def start(self, request: requests.Start) -> None:
        """Start the player in a seat, with all its random numbers following the seed."""
        if request.can_be_stopped:
            self._stop_listener = StopListener(self._context.referee)
        self._positions.go_to_start()
        self.generators.seed(request.seed, request.seat)
        if self._prepared and not self._choosers:
            seat, chooser = self._prepared
            seat.rng.seed(request.seed)
        else:
            shared_random.seed_shared(request.seed % 2**32)  # numpy takes no larger seed.
            seat = self._new_seat(request)
            self._seats[request.seat] = seat
            with compiling.in_mode(compiling.Mode.COMPILED):  # Starting is never timed.
                chooser = seated(self.player, seat)
        self._choosers[request.seat] = chooser

    def compile_function(self) -> None:
        """Compile the player's function now, for all matches, if it is under `turnkit.compiled`.

        It is called as in a match, through any adapter, but is left before its first line.
        """
        player, game = self.player, self._context.game
        if not (self._prepared and isinstance(player, FunctionPlayer) and isinstance(game, Game)):
            return
        function = getattr(player.original, "__func__", player.original)
        if compiling.plain_function(function) is not function:
            _, chooser = self._prepared
            with compiling.in_mode(compiling.Mode.PREPARING):
                chooser(game.start())

    def try_start(self) -> None:
        """Start the player and close it again. Raises `Unsupported` if it refuses the game."""
        self.start(requests.Start(seat=0, seed=0))
        self._choosers.clear()
        self.finish()

    def finish(self) -> None:
        """Call what the player gave to `seat.on_close`."""
        self._positions.is_up_to_date = False  # This worker hasn't heard of the last moves.
        self._cleanup.close()

    def choose_move(self, request: requests.ChooseMove) -> replies.Reply:
        """Ask for a move in a game of perfect information."""
        self._begin_move(request)
        if not self._positions.go_to(request.position):
            return replies.Lost()
        self._notes.clear()
        answer = self._choosers[request.seat](self._positions.current)
        if self.reader is not None and answer is self.reader:
            return replies.Unsettled()
        return self.checked(answer)

    def checked(self, answer: Any) -> replies.Chosen | replies.Failed:
        """Return the reply for the player's answer in the current position."""
        game, state = self._context.game, self._positions.current
        try:
            name = str(game.format_move(state, legal_move(game, state, answer)))
        except IllegalMove as error:
            return _illegal(answer, error)
        return replies.Chosen(name, jsonable(self._notes) if self._notes else {})

    def decide(self, request: requests.Decide) -> replies.Decided | replies.Failed:
        """Ask for a move in a game with hidden information."""
        self._begin_move(request)
        news = sending.loads(request.seen, self._context.files)
        self._memory = self._memory[: request.kept] + news.memory
        seen = attrs.evolve(news, memory=self._memory)
        self._notes.clear()
        answer = self._choosers[request.seat](seen)
        try:
            return replies.Decided(odds_of(seen, answer), jsonable(self._notes))
        except IllegalMove as error:
            return _illegal(answer, error)

    def has_drawn(self) -> bool:
        """Return whether the player has drawn from any random generator since it was seeded."""
        if shared_random.have_drawn() or self.generators.have_drawn():
            return True
        if self._prepared:  # A function's `seat.rng` is used only to seed the shared generators.
            return False
        return any(
            seat.rng.getstate() != random.Random(seat._seed).getstate()
            for seat in self._seats.values()
        )

    def _begin_move(self, request: requests.ChooseMove | requests.Decide) -> None:
        """Set the clock, and start the seat if the request says so."""
        clock = self._context.terms.clock
        if clock and request.clock:
            clock.increment = request.clock.increment
            for seat, seconds in enumerate(request.clock.seconds_left):
                clock.set(seat, seconds)
        if request.seed is not None:
            self.start(requests.Start(request.seat, request.seed))

    def _new_seat(self, request: requests.Start) -> Seat[AnyGame]:
        context = self._context
        return Seat(
            game=context.game,
            index=request.seat,
            rng=random.Random(request.seed),
            time_limit=context.terms.time_limit,
            services=GameServices(context.game, context.plugins),
            notes=self._notes,
            seed=request.seed,
            megabytes=context.terms.search_megabytes,
            history=self._positions.history,
            cleanup=self._cleanup,
            verbose=request.verbose,
            shares_screen=request.shares_screen,
            clock=context.terms.clock,
            debug=context.debug,
            on_progress=self._stop_listener,
        )


def _illegal(answer: Any, error: IllegalMove) -> replies.Failed:
    shown = answer[:SHOWN_CHARACTERS] if isinstance(answer, str) else reprlib.repr(answer)
    return replies.Failed(f"illegal move: {error}", "illegal-move", answer=shown)
