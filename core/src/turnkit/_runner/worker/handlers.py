"""Carries out each kind of request in a worker, and turns every exception into a reply."""

import contextlib
import functools
import os
from collections.abc import Callable
from time import perf_counter
from typing import Any

from turnkit._api.compiled_functions import CallTerms
from turnkit._base.errors import MachineError
from turnkit._base.observing import last_words_listeners
from turnkit._base.text import jsonable
from turnkit._loading import compiling, sending, shared_random
from turnkit._loading.functions import FunctionPlayer
from turnkit._runner import replies, requests
from turnkit._runner.machine import machine_error
from turnkit._runner.memory_limit import MemoryLimit
from turnkit._runner.observing.observer import Observer
from turnkit._runner.protocol import Terms
from turnkit._runner.replies import Reply
from turnkit._runner.systems import system
from turnkit._runner.worker import calling, loading
from turnkit._runner.worker.context import Context, set_up, try_out_rules
from turnkit._runner.worker.failures import Failures
from turnkit._runner.worker.positions import Positions
from turnkit._runner.worker.referee import Referee
from turnkit._runner.worker.seats import Seats
from turnkit._runner.worker.streams import Streams

TOO_QUICK_TO_GROW = 0.002
"""Seconds. A request this quick can touch only a few megabytes, so it skips the check on memory."""
WARM_UP_MOVES = 12
"""Python rewrites a function's bytecode within so many calls."""


class Handler:
    """Answers the requests that concern the game and the player."""

    # `SetUp` gives these their values:
    _context: Context
    _positions: Positions
    _seats: Seats
    # `Load` gives this its value, unless the player is no function:
    _function: Callable[..., Any]

    def __init__(self, referee: Referee, streams: Streams) -> None:
        self._referee = referee
        self._streams = streams
        self._terms = Terms()
        self._is_set_up = False
        self._observer: Observer | None = None
        self._memory_limit = MemoryLimit()
        self._failures = Failures()
        last_words_listeners.append(self._send_last_words)

    def answer(self, request: requests.Request) -> Reply:
        """Return the reply to a request. This raises nothing, whatever the player does."""
        try:
            began = perf_counter()
            reply = self._carry_out(request)
            # A move that ends between two looks of the memory watch is judged like any other.
            if perf_counter() - began > TOO_QUICK_TO_GROW and self._memory_limit.is_exceeded:
                raise MemoryError
            return reply
        except MachineError as error:
            return replies.MachineFailed(str(error))
        except MemoryError:
            return self._out_of_memory()
        except BaseException as error:
            state = self._positions.current if self._is_set_up else None
            return self._failures.report(error, state)
        finally:
            if self._observer:
                self._observer.programs.catch_up()

    def _carry_out(self, request: requests.Request) -> Reply:
        """Do what the request asks. The commonest requests are tested for first."""
        match request:
            case requests.ChooseMove():
                return self._seats.choose_move(request)
            case requests.Decide():
                return self._seats.decide(request)
            case requests.Start():
                self._seats.start(request)
            case requests.Finish():
                self._seats.finish()
            case requests.Call():
                return self._call(request)
            case requests.Follow():
                if not self._positions.follow(request.start, request.kept, request.names):
                    return replies.Lost()
            case requests.FollowSeeds():
                self._seats.generators.follow_seeds(request.fixed)
            case requests.Settle():
                self._seats.reader.settle(request.conclusion)
            case requests.KeptMove():
                return self._seats.checked(self._seats.reader.kept_move())
            case requests.HasDrawn():
                return replies.Result(self._seats.has_drawn())
            case requests.Diagnose():
                return self._failures.diagnose(self._context.game)
            case requests.TryStart():
                self._seats.try_start()
            case requests.Load():
                return self._load(request)
            case requests.SetUp():
                return self._set_up(request)
            case requests.Run():
                return self._run(request)
            case _:
                raise TypeError(f"No handler takes {type(request).__name__}.")
        return replies.Done()

    def _set_up(self, request: requests.SetUp) -> replies.Ready:
        shared_before = system.shared_things()
        self._terms = request.terms
        if request.is_observed:
            self._observer = Observer(self._referee.send)
        self._context = set_up(request, self._referee, self._observer)
        positions = Positions(self._context)
        try_out_rules(self._context)
        if system.can_fork():
            self._warm_up(positions.own_start)
        self._positions = positions
        self._seats = Seats(self._context, positions)
        self._failures = Failures()  # Whatever failed while warming up is forgotten.
        self._is_set_up = True
        return replies.Ready(
            can_fork=system.shared_things() == shared_before, peak_bytes=system.peak_bytes()
        )

    def _warm_up(self, start: Any) -> None:
        """Answer some made-up requests for a trivial function, so that each fork has less to do.

        Adapters import and cache things at their first use. Python, too, rewrites a function's
        bytecode during its first calls. A fork that did so would have to copy those pages.
        """
        context = self._context
        with contextlib.suppress(Exception):
            move = context.game.moves(start)[0]
            player = context.plugins.player(lambda view: move)
            first_move = str(context.game.format_move(start, move))
            self._positions = Positions(context)
            for _ in range(WARM_UP_MOVES):
                self._seats = Seats(context, self._positions)
                self._seats.admit(player)
                if self._seats.reader is not None:
                    self._seats.reader.needs_trials(context.game, {})
                self._positions.follow(None, 0, [first_move])
                request = requests.ChooseMove((None, 0, []), seat=0, seed=0, clock=None)
                replies.encode(self.answer(requests.decode(requests.encode(request))))

    def _load(self, request: requests.Load) -> replies.Loaded | replies.NeedsPerson:
        context = self._context
        if self._terms.is_attended:
            self._streams.pass_on_to_referee(self._terms.terminals)
        shared_before = system.shared_things()
        bytes_before = system.resident_bytes()
        if self._terms.megabytes:
            abort = functools.partial(self._referee.abort, "memory", self._lack_of_memory())
            self._memory_limit.impose(self._terms.megabytes, abort)
        # What the game's files did while they loaded is not the player's doing.
        context.warnings.held.clear()
        context.files.shared_draws.clear()
        context.files.seed = request.seed
        os.chdir(request.folder)

        self._host_compiled_functions(context.warnings, is_timed=False)
        loaded = self._load_source(request)
        if loaded is None:
            return replies.NeedsPerson()
        is_timed = self._terms.patience is not None or self._terms.clock is not None
        self._host_compiled_functions(self._send_warning, is_timed=is_timed)
        context.warnings.are_sent = self._terms.is_attended
        return loaded._replace(
            warnings=context.warnings.held,
            can_fork=system.shared_things() == shared_before,
            added_bytes=system.resident_bytes() - bytes_before,
        )

    def _host_compiled_functions(self, warn: Callable[[str], None], *, is_timed: bool) -> None:
        """Say how the functions under `turnkit.compiled` are to run from now on."""
        terms = CallTerms(warn, megabytes=self._terms.search_megabytes)
        mode = compiling.Mode.TIMED if is_timed else compiling.Mode.COMPILED
        compiling.host_in(self._context.plugins, terms, mode)

    def _send_warning(self, text: str) -> None:
        self._referee.send(replies.Warned(str(text)))

    def _load_source(self, request: requests.Load) -> replies.Loaded | None:
        """Load the player or the bare function. Return None if it needs a person."""
        files = self._context.files
        given = request.source
        if isinstance(given, bytes):
            given = sending.loads(given, files)
        with loading.moving_in(given, files):
            if not request.as_player:
                self._function = loading.load_function(given, files)
                return replies.Loaded()
            loaded = loading.load_player(given, self._context, self._seats)
        if loaded is not None and isinstance(self._seats.player, FunctionPlayer):
            player = self._seats.player
            self._function = functools.partial(player.function, **player.keywords)
        return loaded

    def _call(self, request: requests.Call) -> replies.Result:
        shared_random.seed_shared(0)
        through, arguments = sending.loads(request.job, self._context.files)
        if through:
            job = functools.partial(through, self._function, self._context.game, *arguments)
        else:
            job = functools.partial(self._function, *arguments)
        with compiling.in_mode(compiling.Mode.PLAIN):  # Whoever asks so may record the calls.
            return calling.call(self._function, job, request.forbidden)

    def _run(self, request: requests.Run) -> replies.Result:
        context = self._context
        function, arguments = sending.loads(request.job, context.files)
        context.warnings.are_sent = True
        return replies.Result(jsonable(function(context.game, context.plugins, *arguments)))

    def _send_last_words(self, text: str) -> None:
        if self._observer:  # This process may be ended before it replies.
            self._observer.programs.catch_up()
        self._referee.send(replies.LastWords(str(text)))

    def _out_of_memory(self) -> replies.Failed | replies.MachineFailed:
        if self._memory_limit.is_machine_stricter:
            error = machine_error("give a player its memory", "a lower limit is set, as by ulimit")
            return replies.MachineFailed(str(error))
        return replies.Failed(f"it {self._lack_of_memory()}", "memory", is_fatal=True)

    def _lack_of_memory(self) -> str:
        if self._terms.megabytes:
            return f"needed more than {self._terms.megabytes:,} MB of memory"
        return "needed more memory"
