"""`Process`: a player in a worker, as the referee sees it."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit._api.events import Moved
from turnkit._api.hidden import AnyGame, Memory, Seen
from turnkit._api.history import History
from turnkit._api.moves import move_named
from turnkit._api.player import Chooser, Fault, HiddenPlayer, HiddenSeat, Seat
from turnkit._base.errors import Unsupported
from turnkit._runner import replies, requests
from turnkit._runner.channel import OUT_OF_TIME, Channel
from turnkit._runner.protocol import START_SECONDS
from turnkit._runner.replies import Reply
from turnkit._runner.requests import ChooseMove, Decide, Follow, Request

FEW_MOVES = 20
"""A worker that has more than so many moves to catch up on is not charged for that."""


class Process(HiddenPlayer):
    """One player in a fresh process. Seat it in a match, or ask it directly."""

    def __init__(
        self,
        _channel: Channel,
        _game: AnyGame,
        _name: str,
        _loaded: replies.Loaded,
        _pack: Callable[..., bytes],
    ) -> None:
        self.__name__ = _name
        self.warnings = [str(warning) for warning in _loaded.warnings]
        """The statements that were skipped while its file was loaded."""
        self.notes: dict[str, Any] = {}
        """What the player noted in the latest call of `move`."""
        self.grace = 0.0
        """Set this to wait so many seconds beyond the time limit, and then see `was_late`."""
        self.clock = attrs.evolve(_channel.terms.clock) if _channel.terms.clock else None
        """A copy of the runner's clock. To let players see each other's time, give them one."""
        vars(self)["interactive"] = _loaded.is_interactive  # For other players it is a ClassVar.
        self._channel = _channel
        self._game = _game
        self._loaded = _loaded
        self._pack = _pack
        self._terms = _channel.terms
        self._started_seats: set[int] = set()
        # What the worker knows of the match:
        self._history: History | None = None
        self._sent_moves: list[Moved] = []
        self._sent_memory: Memory = ()
        self._can_follow = True
        # The launcher sets these two:
        self._find_conclusion: Callable[[], str] = str
        """A function that finds out by trial calls how the player's function is to be called."""
        self._load_with_seed: Callable[[int], Process] | None = None
        """A function that loads the player again, if its top level depends on the seat's seed."""

    @property
    def alive(self) -> bool:
        """Whether the player can still be asked."""
        return self._channel.is_alive

    @property
    def was_late(self) -> bool:
        """Whether its latest answer came after the time limit."""
        stopwatch = self._channel.link.stopwatch
        if stopwatch is None or self._terms.patience is None:
            return False
        return stopwatch.seconds > self._terms.patience

    def stop(self) -> None:
        """End the process at once. Another thread that waits for it gets a `Fault`."""
        self._channel.stop()

    def has_drawn(self) -> bool:
        """Return whether it has used `random`, `numpy.random`, `seat.rng` or its own generator."""
        reply = self._channel.ask(requests.HasDrawn(), START_SECONDS)
        return bool(self._channel.expect(replies.Result, reply).value)

    def restart(self) -> None:
        """Make its next move the first of a new match, with a new seed. Its globals last."""
        if not self._loaded.is_function:
            self._finish()
        self._started_seats.clear()

    # Seating it in a match

    def start(self, seat: Seat) -> Chooser:
        history = seat._history if isinstance(seat._history, History) else None
        self._take_seat(seat)

        def choose(state: Any) -> Any:
            chosen = self._choose(state, seat.index, seat._seed, history)
            seat.note(**chosen.notes)
            return move_named(seat.game, state, chosen.name)

        return choose

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        self._take_seat(seat)

        def choose(seen: Seen) -> Any:
            decided = self._decide(seen, seat._seed)
            seat.note(**decided.notes)
            moves = dict(zip(seen.names, seen.moves, strict=True))
            return {
                moves.get(name, name): probability
                for name, probability in decided.probabilities.items()
            }

        return choose

    # Asking it directly

    def prepare(
        self,
        seat: int,
        seed: int = 0,
        *,
        verbose: bool = False,
        is_stopped: Callable[[], bool] = bool,
    ) -> None:
        """Start the player for `seat` now, so that its first `move` doesn't have to.

        While `is_stopped()` is true, a search that keeps to `seat.budget` ends with its best move.
        """
        self._seed_top_level(seed)
        self._channel.is_stopped = is_stopped
        if not self._loaded.is_function:
            self._start(requests.Start(seat, seed, verbose=verbose, can_be_stopped=True))

    def move(
        self, state: Any, seat: int, seed: int = 0, history: Callable[[], Sequence[str]] = tuple
    ) -> str:
        """Return the name of its legal move for `seat`. `seed` is used if that seat is new.

        `history` gives the names of the moves so far, and is called only if the player asks.
        """
        self._seed_top_level(seed)
        self._channel.history = history
        chosen = self._choose(state, seat, seed, history=None)
        self.notes = chosen.notes
        return chosen.name

    def odds(self, seen: Seen, seed: int = 0) -> dict[str, float]:
        """Return each move's probability by name, in a hidden game. `seed` is as for `move`."""
        self._seed_top_level(seed)
        return self._decide(seen, seed).probabilities

    def call(
        self,
        arguments: tuple[Any, ...],
        forbidden: tuple[str, ...] = (),
        *,
        through: Callable[..., Any] | None = None,
    ) -> Any:
        """Return its function's result, as JSON data. Calling a `forbidden` built-in is a fault.

        If `through` is given, `through(function, game, *arguments)` is called there instead.
        """
        request = requests.Call(self._pack((through, arguments)), forbidden)
        result = self._channel.expect(replies.Result, self._channel.ask(request, self._patience()))
        if result.forbidden_calls:
            names = " and ".join(result.forbidden_calls)
            raise Fault(f"it calls {names}(), which is not allowed here")
        return result.value

    # Starting and finishing

    def _seed_top_level(self, seed: int) -> None:
        """Change to a worker that has loaded the player with this seed, if that matters.

        Only the first seed counts, since the player's globals last as long as this object does.
        """
        load_with_seed = self._load_with_seed
        if load_with_seed and self.alive:
            self._load_with_seed = None
            self._channel.stop()
            self._channel = load_with_seed(seed)._channel

    def _take_seat(self, seat: Seat | HiddenSeat) -> None:
        self._seed_top_level(seat._seed)
        self._channel.history = seat._history
        self._started_seats.discard(seat.index)
        if not self._loaded.is_function:
            self._start(requests.Start(seat.index, seat._seed, seat.verbose, seat.shares_screen))
            seat.on_close(self._finish)

    def _start(self, request: requests.Start) -> None:
        self._ask(request, self._terms.start_seconds, self._game.start())
        self._started_seats.add(request.seat)

    def _seed_for_request(self, seat: int, seed: int) -> int | None:
        """See to it that the seat is started. Return the seed if the next request is to do that.

        A function starts at once, so it needs no request of its own.
        """
        if seat in self._started_seats:
            return None
        if self._loaded.is_function:
            self._started_seats.add(seat)
            return seed
        self._start(requests.Start(seat, seed))
        return None

    def _try_start(self) -> None:
        self._ask(requests.TryStart(), self._terms.start_seconds, self._game.start())

    def _settle(self) -> None:
        self._channel.ask(requests.Settle(self._find_conclusion()), self._terms.start_seconds)

    def _finish(self) -> None:
        if not self.alive:
            return
        try:
            self._channel.ask(requests.Finish(), self._terms.start_seconds)
        except Fault as fault:
            if fault.kind != "crash":  # The whole run may be stopping.
                raise

    # Moving

    def _choose(self, state: Any, seat: int, seed: int, history: History | None) -> replies.Chosen:
        """Ask for a move. Not every state survives pickling, so moves are sent where possible."""
        first_seed = self._seed_for_request(seat, seed)
        reply: Reply = replies.Lost()
        if history and state is history.state and self._can_follow:
            start, kept, names = self._new_moves(history)
            request = ChooseMove((start, kept, names), seat, first_seed, self._read_clock())
            reply = self._ask_for_move(request, state)
            self._can_follow = not isinstance(reply, replies.Lost)
            first_seed = None
        if isinstance(reply, replies.Lost):
            request = ChooseMove(self._pack(state), seat, first_seed, self._read_clock())
            reply = self._ask_for_move(request, state)
        if isinstance(reply, replies.Unsettled):
            try:
                self._settle()
            except Unsupported as refusal:
                raise Fault(str(refusal), kind="illegal-move") from None
            reply = self._ask(requests.KeptMove(), self._terms.start_seconds, state)
        return self._channel.expect(replies.Chosen, reply)

    def _decide(self, seen: Seen, seed: int) -> replies.Decided:
        """Ask for a move in a hidden game. Nothing here has the state, so it can't leak."""
        kept = len(self._sent_memory)
        if seen.memory[:kept] != self._sent_memory:
            kept = 0
        self._sent_memory = seen.memory
        news = self._pack(attrs.evolve(seen, memory=seen.memory[kept:]), is_value=True)
        first_seed = self._seed_for_request(seen.seat, seed)
        request = Decide(kept, news, seen.seat, first_seed, self._read_clock())
        reply = self._ask_for_move(request, self._game.start())
        return self._channel.expect(replies.Decided, reply)

    def _new_moves(self, history: History) -> Follow:
        """Return what the worker needs to bring its copy of the match up to date."""
        start = None
        if history is not self._history:
            self._history = history
            with contextlib.suppress(Unsupported):  # The worker then uses its own start.
                start = self._pack(history.start)
        moves = history.moves
        kept = min(len(self._sent_moves), len(moves))
        while kept and self._sent_moves[kept - 1] is not moves[kept - 1]:  # It was taken back.
            kept -= 1
        self._sent_moves[kept:] = moves[kept:]
        follow = Follow(start, kept, [moved.name for moved in moves[kept:]])
        if len(follow.names) <= FEW_MOVES:
            return follow
        self._ask(follow, None, history.state)
        return Follow(None, len(moves), [])

    def _read_clock(self) -> requests.ClockReading | None:
        if self.clock is None:
            return None
        seconds_left = [self.clock.left(seat) for seat in range(self._game.seats)]
        return requests.ClockReading(self.clock.increment, seconds_left)

    def _ask_for_move(self, request: ChooseMove | Decide, state: Any) -> Reply:
        """Ask within the time limit. If there is a clock, charge the time to that instead."""
        clock, seat = self.clock, request.seat
        if clock is None:
            return self._ask(request, self._patience(), state)
        reply = self._ask(request, clock.left(seat) + self.grace, state)
        stopwatch = self._channel.link.stopwatch
        if stopwatch and not isinstance(reply, replies.Lost):
            seconds_left = clock.left(seat) - stopwatch.stop()
            if seconds_left + self.grace < 0:
                raise Fault(OUT_OF_TIME, kind="time")
            clock.set(seat, seconds_left + clock.increment)
        return reply

    def _patience(self) -> float | None:
        """Return how long to wait for a move, if there is a limit."""
        if self._terms.patience is None:
            return None
        return self._terms.patience + self.grace

    def _ask(self, request: Request, seconds: float | None, state: Any) -> Reply:
        """Ask the worker. If the player raises, find out first whether the rules are to blame."""
        try:
            return self._channel.ask(request, seconds)
        except Fault as fault:
            if fault.kind == "exception" and self.alive:
                self._channel.check_rules(self._game, state)
            raise
