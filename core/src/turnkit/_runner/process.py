"""`Process`: a player in another process, as the referee sees it."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit._api.events import Moved
from turnkit._api.game import Game
from turnkit._api.hidden import Memory, Seen
from turnkit._api.history import History
from turnkit._api.moves import move_named
from turnkit._api.player import Chooser, Fault, HiddenPlayer, Seat
from turnkit._base.errors import Unsupported
from turnkit._runner.channel import OUT_OF_TIME, Channel, check_rules
from turnkit._runner.protocol import START_SECONDS, Progress, Reply

EXIT_SECONDS = 5.0
FEW_MOVES = 20
"""Following more than these is not charged to a move."""


class Process(HiddenPlayer):
    """One player in a fresh process. Seat it in a match, or ask it directly."""

    def __init__(
        self,
        _channel: Channel,
        _game: Game[Any, Any],
        _name: str,
        _loaded: Reply,
        _pack: Callable[..., bytes],
    ) -> None:
        self.__name__ = _name
        self.warnings = [str(warning) for warning in _loaded.get("warnings", ())]
        """What was skipped while its file was loaded."""
        self.notes: dict[str, Any] = {}
        """What the player noted in the latest call of `move`."""
        self.grace = 0.0
        """Set this to wait so many seconds beyond the time limit, and then see `was_late`."""
        self.clock = _channel.terms.clock and attrs.evolve(_channel.terms.clock)
        """If the runner has a clock. Give the processes of one match the same, to show each all."""
        vars(self)["interactive"] = bool(_loaded.get("interactive"))
        self._channel, self._game, self._pack = _channel, _game, _pack
        self._terms = _channel.terms
        self._is_function = bool(_loaded.get("is_function"))
        self._started: set[int] = set()
        self._history: History | None = None
        self._followed: list[Moved] = []
        self._can_follow = True
        self._memory: Memory = ()
        self._find_conclusion: Callable[[], str] = str

    @property
    def alive(self) -> bool:
        return self._channel.is_alive

    @property
    def was_late(self) -> bool:
        """Did its latest answer come after the time limit?"""
        stopwatch, limit = self._channel.link.stopwatch, self._terms.patience
        return bool(stopwatch and limit and stopwatch.seconds > limit)

    def stop(self) -> None:
        """End it at once. Another thread that waits for it gets a `Fault`."""
        self._channel.is_alive = False
        self._channel.link.close()

    def has_drawn(self) -> bool:
        """Has it used `random`, `numpy.random`, `seat.rng` or an unseeded generator of its own?"""
        return bool(self._channel.ask(("has_drawn",), START_SECONDS).get("result"))

    def restart(self) -> None:
        """Make its next move the first of a new match, with a new seed. Its globals last."""
        if not self._is_function:
            self._finish()
        self._started.clear()

    def start(self, seat: Seat) -> Chooser:
        history = seat._history if isinstance(seat._history, History) else None
        self._sit(seat)

        def choose(state: Any) -> Any:
            # Moves are sent by name where they can be, since not every state survives pickling.
            reply: Reply = {"is_lost": True}
            if history and state is history.state and self._can_follow:
                reply = self._move(self._new_moves(history), state, seat.index, seat._seed)
                self._can_follow = "is_lost" not in reply
            if "is_lost" in reply:
                reply = self._move(self._pack(state), state, seat.index, seat._seed)
            seat.note(**reply.get("notes", {}))
            return move_named(seat.game, state, str(reply.get("move")))

        return choose

    def start_hidden(self, seat: Seat) -> Chooser:
        self._sit(seat)

        def choose(seen: Seen) -> Any:
            reply = self._decide(seen, seat._seed)
            seat.note(**reply.get("notes", {}))
            moves = dict(zip(seen.names, seen.moves, strict=True))
            return {moves.get(name, name): odds for name, odds in dict(reply["odds"]).items()}

        return choose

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
        self._channel.is_stopped = is_stopped
        if not self._is_function:
            request = ("prepare", seat, seed, verbose)
            self._ask(request, self._terms.start_seconds, self._game.start())
            self._started.add(seat)

    def odds(self, seen: Seen, seed: int = 0) -> dict[str, float]:
        """In a hidden game, each move's probability by name. `seed` is as for `move`."""
        return dict(self._decide(seen, seed)["odds"])

    def move(
        self, state: Any, seat: int, seed: int = 0, history: Callable[[], Sequence[str]] = tuple
    ) -> str:
        """The name of its legal move for `seat`. `seed` is used if that seat has not started.

        `history` gives the names of the moves so far, and is called only if the player asks.
        """
        self._channel.history = history
        reply = self._move(self._pack(state), state, seat, seed)
        self.notes = dict(reply.get("notes", {}))
        return str(reply.get("move"))

    def call(
        self,
        arguments: tuple[Any, ...],
        forbidden: tuple[str, ...] = (),
        *,
        through: Callable[..., Any] | None = None,
    ) -> Any:
        """What its function returns, as JSON data. Calling a `forbidden` built-in is a fault.

        If it is given, `through(function, game, *arguments)` is called there instead.
        """
        request = ("call", self._pack((through, arguments)), forbidden)
        reply = self._channel.ask(request, self._patience())
        if reply.get("called"):
            raise Fault(f"it calls {' and '.join(reply['called'])}(), which is not allowed here")
        return reply.get("result")

    def _sit(self, seat: Seat) -> None:
        self._channel.history = seat._history
        self._started.discard(seat.index)
        if not self._is_function:
            self._start(seat.index, seat._seed, seat.verbose, seat.shares_screen)
            seat.on_close(self._finish)

    def _decide(self, seen: Seen, seed: int) -> Reply:
        """Only the new part of the memory is sent. Nothing here has the state, so it can't leak."""
        sent, self._memory = self._memory, seen.memory
        kept = len(sent) if seen.memory[: len(sent)] == sent else 0
        update = self._pack(attrs.evolve(seen, memory=seen.memory[kept:]), is_value=True)
        return self._move((kept, update), self._game.start(), seen.seat, seed, "decide")

    def _new_moves(self, history: History) -> Progress:
        followed, moves, start = self._followed, history.moves, None
        if history is not self._history:
            self._history = history
            with contextlib.suppress(Unsupported):
                start = self._pack(history.start)
        kept = min(len(followed), len(moves))
        while kept and followed[kept - 1] is not moves[kept - 1]:
            kept -= 1
        followed[kept:] = moves[kept:]
        progress = (start, kept, [moved.name for moved in moves[kept:]])
        if len(moves) - kept <= FEW_MOVES:
            return progress
        self._ask(("follow", *progress), None, history.state)
        return None, len(moves), []

    def _move(self, place: object, state: Any, seat: int, seed: int, kind: str = "move") -> Reply:
        if seat not in self._started and not self._is_function:
            self._start(seat, seed)
        request = (kind, place, seat, None if seat in self._started else seed)
        self._started.add(seat)  # A function starts at once, so it needs no request of its own.
        reply = self._timed(request, state, seat)
        if "is_unsettled" in reply:  # It has answered, but only trials can show what that means.
            try:
                self._settle()
            except Unsupported as refusal:
                raise Fault(str(refusal), kind="illegal-move") from None
            return self._ask(("kept_move",), self._terms.start_seconds, state)
        return reply

    def _timed(self, request: tuple[Any, ...], state: Any, seat: int) -> Reply:
        if not (clock := self.clock):
            return self._ask(request, self._patience(), state)
        times = [clock.increment, *map(clock.left, range(self._game.seats))]
        reply = self._ask((*request, times), clock.left(seat) + self.grace, state)
        if (stopwatch := self._channel.link.stopwatch) and "is_lost" not in reply:
            left = clock.left(seat) - stopwatch.stop()
            if left + self.grace < 0:
                raise Fault(OUT_OF_TIME, timed_out=True)
            clock.set(seat, left + clock.increment)
        return reply

    def _patience(self) -> float | None:
        return self._terms.patience and self._terms.patience + self.grace

    def _start(self, seat: int, seed: int, *flags: bool) -> None:
        self._ask(("start", seat, seed, *flags), self._terms.start_seconds, self._game.start())
        self._started.add(seat)

    def _settle(self) -> None:
        self._channel.ask(("settle", self._find_conclusion()), self._terms.start_seconds)

    def _follow_seeds(self, fixed_generators: list[int]) -> None:
        self._channel.ask(("follow_seeds", fixed_generators), self._terms.start_seconds)

    def _try_start(self) -> None:
        self._ask(("try_start",), self._terms.start_seconds, self._game.start())

    def _finish(self) -> None:
        try:
            if self.alive:
                self._channel.ask(("finish",), self._terms.start_seconds)
        except Fault as fault:
            if fault.kind != "crash":  # The whole run may be stopping.
                raise

    def _leave(self) -> None:
        """Let it exit as a program does, so that its files are flushed."""
        with contextlib.suppress(Fault, OSError):
            if self.alive:
                self._channel.ask(("exit",), EXIT_SECONDS)

    def _ask(self, request: tuple[Any, ...], seconds: float | None, state: Any) -> Reply:
        try:
            return self._channel.ask(request, seconds)
        except Fault as fault:
            if fault.kind == "exception" and self.alive:
                check_rules(self._channel, self._game, state)
            raise
