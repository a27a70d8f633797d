"""The player behind `engine ugi`. It is in another process, so what it prints does no harm."""

import contextlib
import math
import re
import threading
from collections.abc import Iterator
from typing import Any

import turnkit
from turnkit import Clock, Game, Plugins, Process, Runner, TurnkitError
from turnkit.toolkit import Option, options_of

A_DAY = 86_400.0
MAX_LINES = 500
EXPLAINING_SHARE = 0.4
"""With MultiPV, a player searches again to value the other moves, so each search gets less time."""
SEED_BITS = 62
_UNSET = "<empty>"
"""How UGI writes an option that has no value."""
_GO_WORD_OF = {"depth": "depth", "nodes": "nodes", "simulations": "nodes"}
"""The word of `go` that sets each of these options of a player."""


class EnginePlayer:
    """One of our players, with the options and the limits that UGI's commands give it."""

    def __init__(
        self, game: Game[Any, Any], spec: str, plugins: Plugins, runner: Runner, seed: int | None
    ) -> None:
        self.spec = spec
        """The player's name, with the options of the command line and of `setoption`."""
        self.stopped = threading.Event()
        """While this is set, a search ends with its best move so far."""
        self.has_loaded = False
        self._game = game
        self._plugins = plugins
        self._runner = runner
        self._rng = turnkit.stream(turnkit.new_seed() if seed is None else seed, "ugi")
        self._options: dict[str, Option] = {}
        """The options that are declared to the other tool. A file is not loaded to find its own."""
        if turnkit.entrants([spec])[0].file is None:
            declared = options_of(type(plugins.player(spec)))
            self._options = {option.flag: option for option in declared if not option.takes_others}
        self._lines = 1
        """The option MultiPV: how many of the best moves to report."""
        self._cleanup = contextlib.ExitStack()
        self._process: Process | None = None
        self._spec_of_process = spec
        """`spec`, with the limits of the latest `go` as further options."""

    def close(self) -> None:
        """End the player's process, so that the next one starts afresh."""
        self._process = None
        self._cleanup.close()

    def get_ready(self) -> Process:
        """Do all that is slow, such as loading and compiling, so that no move has to."""
        if self._process is None:
            process = self._cleanup.enter_context(self._runner.process(self._spec_of_process))
            process.grace = A_DAY  # Whether it was too late is for the other tool to say.
            for seat in range(self._game.seats):  # Nothing says which seat it will have.
                seed = self._rng.getrandbits(SEED_BITS)
                process.prepare(seat, seed, verbose=self._lines > 1, is_stopped=self.stopped.is_set)
            self._process = process
            self.has_loaded = True
        return self._process

    def declarations(self) -> Iterator[str]:
        """Yield an `option` line for each thing that `setoption` can set."""
        yield f"option name MultiPV type spin default 1 min 1 max {MAX_LINES}"
        if self._options:
            player = self._plugins.player(self.spec)
            for flag, option in self._options.items():
                yield f"option name {flag} {_declared(option, getattr(player, option.field))}"

    def set_option(self, name: str, value: str) -> None:
        """Set an option. If the player refuses it, raise `TurnkitError` and change nothing."""
        if name.lower() == "multipv":
            if not (re.fullmatch(r"\d{1,8}", value) and 1 <= int(value) <= MAX_LINES):
                raise TurnkitError(f"It must be a number from 1 to {MAX_LINES}.")
            self._lines = int(value)
        else:
            flags = {flag.lower(): flag for flag in self._options}
            flag = flags.get(name.lower(), name)
            spec = _with_option(self.spec, flag, "" if value == _UNSET else value)
            with self._runner.process(spec):  # Loading shows whether the player accepts it.
                self.spec = spec
                self._spec_of_process = spec
        self.close()

    def choose(self, state: Any, names: list[str], limits: dict[str, int]) -> tuple[str, list[str]]:
        """Return the name of its move within the limits of a `go`, and `info` lines about it."""
        process = self._process_for(limits)
        seat = self._game.turn(state)
        process.clock = self._clock_for(seat, limits)
        move = process.move(state, seat, self._rng.getrandbits(SEED_BITS), lambda: names)
        return move, list(_reports(move, process.notes, self._lines))

    def _process_for(self, limits: dict[str, int]) -> Process:
        """Return a process with a `go`'s depth or nodes as options, unless the user set them."""
        spec = self.spec
        for flag, word in _GO_WORD_OF.items():
            if word in limits and flag in self._options and not _has_option(self.spec, flag):
                spec = _with_option(spec, flag, str(limits[word]))
        if spec != self._spec_of_process:
            self.close()
            self._spec_of_process = spec
        try:
            return self.get_ready()
        except TurnkitError:  # It has refused a limit, which the next `go` may not have.
            self._spec_of_process = self.spec
            raise

    def _clock_for(self, seat: int, limits: dict[str, int]) -> Clock:
        """Return the clock for a `go`. A fixed time for each move is both time and increment."""
        if "movetime" in limits:
            left = increment = limits["movetime"]
        else:
            left = limits.get(f"p{seat + 1}time", int(1000 * A_DAY))
            increment = limits.get(f"p{seat + 1}inc", 0)
        share = EXPLAINING_SHARE if self._lines > 1 else 1
        return Clock(_seconds(share * left), _seconds(share * increment))


def _reports(move: str, notes: dict[str, Any], lines: int) -> Iterator[str]:
    """Yield an `info` line for the chosen move, and with MultiPV one for each of the next best."""
    effort = ""
    if type(notes.get("depth")) is int:
        effort += f" depth {notes['depth']}"
    nodes = notes.get("positions", notes.get("simulations"))
    if type(nodes) is int:
        effort += f" nodes {nodes}"
    best_moves = list(_values_of_moves(move, notes).items())[:lines]
    for number, (name, value) in enumerate(best_moves, start=1):
        if isinstance(value, int | float) and math.isfinite(100 * value):
            rank = f" multipv {number}" if lines > 1 else ""
            yield f"info{effort}{rank} score cp {round(100 * value)} pv {name}"


def _values_of_moves(move: str, notes: dict[str, Any]) -> dict[str, Any]:
    """Return the noted value of each move, the chosen one first. Notes may hold anything."""
    values = {move: notes.get("value")}
    candidates = notes.get("candidates")
    if isinstance(candidates, list):
        for candidate in candidates:
            if isinstance(candidate, dict):
                values.setdefault(str(candidate.get("move")), candidate.get("value"))
    return values


def _declared(option: Option, value: Any) -> str:
    """Return the type and the default for an `option` line. A `spin` is a bounded integer."""
    if isinstance(value, bool):
        return f"type check default {str(value).lower()}"
    least, most = option.limits
    if isinstance(value, int) and least is not None and most is not None:
        return f"type spin default {value} min {least} max {most}"
    return f"type string default {_UNSET if value is None else value}"


def _has_option(spec: str, name: str) -> bool:
    return re.search(rf"[:,]\s*{re.escape(name)}\s*=", spec) is not None


def _with_option(spec: str, name: str, value: str) -> str:
    """Return the player's name with that option set to the value, or unset if that is empty."""
    bare, settings = spec, []
    if first_option := re.search(r":\s*[\w-]+\s*=", spec):
        colon = first_option.start()
        bare = spec[:colon]
        settings = re.split(r",(?=\s*[\w-]+\s*=)", spec[colon + 1 :])  # A value may hold commas.
    settings = [setting for setting in settings if setting.partition("=")[0].strip() != name]
    if value:
        settings.append(f"{name}={value}")
    return f"{bare}:{','.join(settings)}" if settings else bare


def _seconds(milliseconds: float) -> float:
    """Return a time that a `Clock` accepts: at least a millisecond, and at most a day."""
    return min(max(milliseconds, 1) / 1000, A_DAY)
