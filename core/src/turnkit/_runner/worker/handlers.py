"""What happens inside a host process: loading a player, and asking it. Each request is a method."""

import collections
import contextlib
import functools
import json
import os
import random
import reprlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import attrs

from turnkit._api.budget import DEFAULT_MEGABYTES
from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame, Memory, odds_of
from turnkit._api.moves import legal_move, move_named
from turnkit._api.player import Chooser, Fault, Player, Seat, UsesFiles, seated
from turnkit._base.errors import (
    IllegalMove,
    MachineError,
    TurnkitError,
    Unsupported,
    their_traceback,
)
from turnkit._base.text import jsonable
from turnkit._loading import sending
from turnkit._loading.entrants import Entrant
from turnkit._loading.files import Files, absolute, missing
from turnkit._loading.functions import FunctionPlayer
from turnkit._loading.plugins import Plugins
from turnkit._loading.quarantine import Stop
from turnkit._loading.shared_random import have_drawn, keep_shared, restore_shared, seed_shared
from turnkit._loading.specs import parse_spec
from turnkit._rules.blame import cause_of, fault_of_game
from turnkit._rules.walks import random_play
from turnkit._runner.channel import PASSED_ON
from turnkit._runner.machine import machine_error
from turnkit._runner.memory_limit import MemoryLimit
from turnkit._runner.observing.observer import Observer
from turnkit._runner.observing.plugin_use import import_plugins, watch_plugins
from turnkit._runner.protocol import Progress, Reply, Setup, Terms
from turnkit._runner.systems import system
from turnkit._runner.worker import calling
from turnkit._runner.worker.generators import Generators
from turnkit._runner.worker.stopping import StopListener
from turnkit._solve.services import GameServices

LOADED_FILES = "TURNKIT_LOADED_FILES"
"""The environment variable from which a bot's own child processes learn its modules."""
THOROUGH_DIAGNOSES = 3
TOO_QUICK_TO_GROW = 0.002
"""Seconds. A request this quick can touch only a few megabytes, so it skips the check on memory."""
FIRST_PLIES, OBSERVED_PLIES = 20, 500


class Guest:
    plugins: Plugins
    game: Game[Any, Any]
    player: Player
    function: Any
    own_start: Any
    ready_chooser: Chooser

    def __init__(self, tell: Callable[[Reply], Any], abort: Stop) -> None:
        """`tell` sends an interim message, and returns the answer to an `ask`."""
        self.tell, self.abort, self.terms = tell, abort, Terms()
        self.memory_limit = MemoryLimit()
        self.warnings: list[str] = []
        self.is_heard = False
        self.files = Files(self.warn)
        self.files.on_load = self.publish
        self.choosers: dict[int, Chooser] = {}
        self.seats: dict[int, Seat] = {}
        self.ready: Seat | None = None
        self.notes: dict[str, Any] = {}
        self.cleanup = contextlib.ExitStack()
        self.line: list[Any] = []  # the match's positions so far
        self.packed_start = b""
        self.names: list[str] = []
        self.memory: Memory = ()
        self.is_following = False
        self.state: Any = None  # where the player is being asked
        self.failure: tuple[Any, BaseException] | None = None
        self.diagnoses = 0
        self.on_progress: Callable[[int], None] | None = None
        self.observer: Observer | None = None
        self.generators = Generators()
        self.reader: Any = None  # of a function that a plugin has adapted

    def answer(self, request: str, arguments: list[Any]) -> Reply:
        try:
            began = perf_counter()
            reply: Reply = getattr(self, request)(*arguments)
            if perf_counter() - began > TOO_QUICK_TO_GROW and self.memory_limit.is_exceeded:
                raise MemoryError
            return reply
        except MachineError as error:
            return {"machine": str(error)}
        except MemoryError:
            if self.memory_limit.is_short:
                reason = "a lower limit is set, as by ulimit"
                return {"machine": str(machine_error("give a player its memory", reason))}
            return {"fault": f"it {self.lack_of_memory()}", "kind": "memory", "is_fatal": True}
        except BaseException as error:
            self.failure = None if self.state is None else (self.state, error)
            cause = cause_of(error)
            raised = next(
                (passed.__name__ for passed in PASSED_ON if isinstance(error, passed)), None
            )
            details = {"kind": cause.kind, "traceback": cause.traceback, "raised": raised}
            if isinstance(error, Fault) and error.answer is not None:
                details["answer"] = error.answer
            return {"fault": cause.message} | details
        finally:
            if self.observer:
                self.observer.catch_up()

    def lack_of_memory(self) -> str:
        most = self.terms.megabytes
        return f"needed more than {most:,} MB of memory" if most else "needed more memory"

    def warn(self, text: str) -> None:
        if self.is_heard:
            self.tell({"warn": text})
        else:
            self.warnings.append(text)

    def publish(self, module: Any) -> None:
        known = json.loads(os.environ.get(LOADED_FILES, "{}"))
        known[module.__name__] = module.__file__, module.__home__
        os.environ[LOADED_FILES] = json.dumps(known)

    def set_up(self, setup: Setup) -> Reply:
        before, self.terms = system.shared_things(), setup.terms
        self.clock = setup.terms.clock
        self.debug = (lambda text: self.tell({"debug": text})) if setup.is_debugging else None
        keep_shared()
        if setup.terms.is_background:
            system.lower_priority()
        sys.path += [entry for entry in setup.path if entry not in sys.path]
        os.environ["TURNKIT_DISABLE"] = ",".join(setup.disabled)
        if setup.is_observed:
            self.observer = Observer(lambda sighting: self.tell({"saw": sighting}))
            self.observer.install()
            import_plugins(self.observer, setup)
        extra = {name: sending.loads(data, self.files) for name, data in setup.extra.items()}
        has_installed = setup.points is not None
        with self.observer.registering() if self.observer else contextlib.nullcontext():
            self.plugins = Plugins(
                extra, installed=has_installed, warn=self.warn, _points=setup.points
            )
        self.plugins._loader.files = self.files
        if self.observer:
            watch_plugins(self.observer, self.plugins)
        self.plugins.entries("player")
        if recipe := setup.recipe:
            with contextlib.chdir(recipe.folder):
                self.plugins._loader.game_class(recipe.spec)
        if setup.game:
            self.game = sending.loads(setup.game, self.files)
        elif recipe:
            restore_shared(recipe.generators)  # The game may draw its set-up at random.
            self.game = self.plugins._loader.game(
                recipe.spec, recipe.options, stored=recipe.is_stored
            )
        self.own_start = self.game.start()
        self.line = [self.own_start]
        with contextlib.suppress(Unsupported):
            self.packed_start = sending.dumps(self.own_start)
        with contextlib.suppress(Exception):  # Rules that read a file on first use do so from here.
            plies = OBSERVED_PLIES if setup.is_observed else FIRST_PLIES
            collections.deque(random_play(self.game, random.Random(0), plies), 0)
        if system.can_fork():
            self.warm_up()
        return {"can_copy": system.shared_things() == before, "bytes": system.peak_bytes()}

    def warm_up(self) -> None:
        """What adapters import and cache, all copies then share."""
        with contextlib.suppress(Exception):
            move = self.game.moves(self.own_start)[0]
            player = self.plugins.player(lambda view: move)
            self.prepare_reader(player)
            seated(player, self.seat(0, 0, False))(self.own_start)

    def load(self, source: str | bytes, as_player: bool, folder: str, seed: int) -> Reply:
        self.files.seed = seed
        before, size = system.shared_things(), system.resident_bytes()
        if self.terms.megabytes:
            abort = functools.partial(self.abort, "memory", self.lack_of_memory())
            self.memory_limit.impose(self.terms.megabytes, abort)
        self.warnings.clear()
        os.chdir(folder)
        given = source if isinstance(source, str) else sending.loads(source, self.files)
        file = Entrant("", given).file if isinstance(given, str) else None
        home = self.files.home_of(file) if file else None
        if file and home:
            home.is_for_good = True
            vars(sys.modules["__main__"])["__getattr__"] = functools.partial(
                self.as_main, absolute(file)
            )
        is_installed = isinstance(given, str) and not file
        reply = self.load_player(given, is_installed) if as_player else self.load_function(given)
        with home.visited() if home else contextlib.nullcontext():
            pass  # The file may have been loaded already, for the game.
        self.is_heard = self.terms.is_attended
        return reply | {
            "warnings": self.warnings,
            "can_copy": system.shared_things() == before,
            "bytes": system.resident_bytes() - size,
        }

    def as_main(self, file: Path, name: str) -> Any:
        """A pickle that the script made when it was run has its classes in `__main__`."""
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.files.modules.get(file), name)

    def load_player(self, given: Any, is_installed: bool) -> Reply:
        self.player = self.plugins.player(given)
        if self.observer and isinstance(self.player, UsesFiles):
            for file in self.player.files():
                self.observer.note_path("content", os.path.expanduser(file))
        is_function = isinstance(self.player, FunctionPlayer)
        if self.player.interactive and not self.terms.is_attended:
            refusal = {"fault": "It asks a person for its moves.", "raised": "Unsupported"}
            return refusal | {"interactive": True}
        if is_function:  # It can't see its seat, so one serves for every match, with a new seed.
            self.ready = self.seat(0, 0, False)
            self.ready_chooser = seated(self.player, self.ready)
        elif is_installed:  # Slow imports are then done once for all matches.
            self.try_start()
        if not self.terms.is_attended:  # Then it is loaded for one match only.
            written = self.player.original if isinstance(self.player, FunctionPlayer) else None
            self.generators = Generators(written or self.player)
        return self.prepare_reader(self.player) | {
            "generators": self.generators.describe(),
            "is_function": is_function,
            "interactive": self.player.interactive,
            "needs_trial": not (is_installed or is_function or self.terms.is_attended),
        }

    def prepare_reader(self, player: Player) -> Reply:
        """Say whether trial calls must show how the player's function is to be called."""
        self.reader = None
        if not isinstance(player, FunctionPlayer) or isinstance(self.game, HiddenGame):
            return {}
        self.function = functools.partial(player.function, **player.keywords)
        self.reader = getattr(player.function, "turnkit_reader", None)
        if self.reader is None:
            return {}
        is_unsettled = self.reader.needs_trials(self.game, player.keywords)
        return {"adapter": self.reader.adapter, "is_unsettled": is_unsettled}

    def settle(self, conclusion: str) -> Reply:
        self.reader.settle(conclusion)
        return {}

    def follow_seeds(self, fixed_generators: list[int]) -> Reply:
        self.generators.follow_seeds(fixed_generators)
        return {}

    def load_function(self, given: Any) -> Reply:
        spec = parse_spec(given) if isinstance(given, str) else None
        self.function = self.files.take(spec.file or "", spec.name) if spec else given
        if spec and not spec.name:
            raise missing(self.function, spec.file or "", "")
        if not callable(self.function):
            raise TurnkitError(f"{spec.name if spec else given} is not a function.")
        return {}

    def try_start(self) -> Reply:
        self.start(0, 0)
        self.choosers.clear()
        return self.finish()

    def start(self, index: int, seed: int, verbose: bool = False, shared: bool = False) -> Reply:
        self.state = self.line[0]
        self.generators.seed(seed, index)
        if self.ready and not self.choosers:
            self.ready.rng.seed(seed)
            self.choosers[index] = self.ready_chooser
        else:
            seed_shared(seed % 2**32)
            self.seats[index] = attrs.evolve(self.seat(index, seed, verbose), shares_screen=shared)
            self.choosers[index] = seated(self.player, self.seats[index])
        return {}

    def seat(self, index: int, seed: int, verbose: bool) -> Seat:
        # Half of the memory is for Python, the plugins and compiled code.
        spare = self.terms.megabytes // 2 if self.terms.megabytes else DEFAULT_MEGABYTES
        services, rng = GameServices(self.game, self.plugins), random.Random(seed)
        public = (self.game, index, rng, self.terms.time_limit)
        seat = Seat(*public, services, self.notes, seed, spare, self.history, self.cleanup, verbose)
        return attrs.evolve(
            seat,
            clock=self.clock,
            debug=self.debug,
            last_words=self.last_words,
            on_progress=self.on_progress,
        )

    def last_words(self, text: str) -> None:
        if self.observer:  # This process may be ended before it replies.
            self.observer.catch_up()
        self.tell({"last_words": text})

    def prepare(self, index: int, seed: int, verbose: bool) -> Reply:
        """Start a seat whose searches the referee may cut short."""
        self.on_progress = StopListener(self.tell)
        return self.start(index, seed, verbose)

    def set_clock(self, times: Sequence[float]) -> None:
        if self.clock:
            self.clock.increment = times[0]
            for seat, left in enumerate(times[1:]):
                self.clock.set(seat, left)

    def history(self) -> Sequence[str]:
        return self.names if self.is_following else self.tell({"ask": "history"})

    def follow(self, start: bytes | None, kept: int, names: list[str]) -> Reply:
        """If the moves don't fit this copy of the rules, the referee sends positions instead."""
        try:
            if start:
                self.line[0] = self.first_position(start)
            del self.line[kept + 1 :], self.names[kept:]
            for name in names:
                state = self.line[kept]
                self.line.append(self.game.apply(state, move_named(self.game, state, name)))
                self.names.append(name)
                kept += 1
        except Exception:
            return {"is_lost": True}
        return {} if len(self.names) == kept else {"is_lost": True}

    def first_position(self, sent: bytes) -> Any:
        """The referee's, since a start may be random, unless such states don't survive pickling."""
        if self.packed_start in (sent, b""):
            return self.own_start
        survives = sending.loads(self.packed_start, self.files) == self.own_start
        return sending.loads(sent, self.files) if survives else self.own_start

    def move(
        self, place: bytes | Progress, index: int, seed: int | None, times: Sequence[float] = ()
    ) -> Reply:
        if times:
            self.set_clock(times)
        if seed is not None:
            self.start(index, seed)
        self.is_following = not isinstance(place, bytes)
        if isinstance(place, bytes):
            self.state = sending.loads(place, self.files)
        elif lost := self.follow(*place):
            return lost
        else:
            self.state = self.line[-1]
        self.notes.clear()
        answer = self.choosers[index](self.state)
        if self.reader is not None and answer is self.reader:
            return {"is_unsettled": True}
        return self.checked(answer)

    def kept_move(self) -> Reply:
        """The answer that could not be read before `settle`."""
        return self.checked(self.reader.kept_move())

    def checked(self, answer: Any) -> Reply:
        game, state = self.game, self.state
        try:
            reply = {"move": str(game.format_move(state, legal_move(game, state, answer)))}
        except IllegalMove as error:
            return _illegal(answer, error)
        return reply | {"notes": jsonable(self.notes)} if self.notes else reply

    def decide(
        self, update: tuple[int, bytes], index: int, seed: int | None, times: Sequence[float] = ()
    ) -> Reply:
        """A move in a hidden game."""
        if times:
            self.set_clock(times)
        if seed is not None:
            self.start(index, seed)
        seen = sending.loads(update[1], self.files)
        self.memory = self.memory[: update[0]] + seen.memory
        seen = attrs.evolve(seen, memory=self.memory)
        self.notes.clear()
        answer = self.choosers[index](seen)
        try:
            return {"odds": odds_of(seen, answer), "notes": jsonable(self.notes)}
        except IllegalMove as error:
            return _illegal(answer, error)

    def has_drawn(self) -> Reply:
        seats = [] if self.ready else self.seats.values()  # A function's only seeds the others.
        own = any(seat.rng.getstate() != random.Random(seat._seed).getstate() for seat in seats)
        return {"result": own or have_drawn() or self.generators.have_drawn()}

    def diagnose(self) -> Reply:
        if self.failure is None:
            return {}
        self.diagnoses += 1
        fault = fault_of_game(
            self.game, *self.failure, thorough=self.diagnoses <= THOROUGH_DIAGNOSES
        )
        if fault is None:
            return {}
        moves = {"moves": fault.step.names(self.game)} if fault.step else {}
        return {"rules": str(fault), "traceback": their_traceback(fault), **moves}

    def finish(self) -> Reply:
        self.is_following = False  # It hasn't heard of the last moves.
        self.cleanup.close()
        return {}

    def call(self, packed: bytes, forbidden: tuple[str, ...]) -> Reply:
        seed_shared(0)
        through, arguments = sending.loads(packed, self.files)
        job = functools.partial(through, self.function, self.game) if through else self.function
        result, called = calling.call(self.function, functools.partial(job, *arguments), forbidden)
        return {"result": result, "called": called}

    def run(self, job: bytes) -> Reply:
        function, arguments = sending.loads(job, self.files)
        self.is_heard = True
        return {"result": jsonable(function(self.game, self.plugins, *arguments))}


def _illegal(answer: Any, error: IllegalMove) -> Reply:
    shown = answer[:80] if isinstance(answer, str) else reprlib.repr(answer)
    return {"fault": f"illegal move: {error}", "kind": "illegal-move", "answer": shown}
