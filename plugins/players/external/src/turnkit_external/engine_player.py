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
_UNSET = "<empty>"
_LIMITS = {"depth": "depth", "nodes": "nodes", "simulations": "nodes"}
"""The word of `go` that sets each of these options of a player."""


class Thinker:
    def __init__(
        self, game: Game[Any, Any], player: str, plugins: Plugins, runner: Runner, seed: int | None
    ) -> None:
        self.game, self.plugins, self.runner = game, plugins, runner
        self.player = player
        """Its name, with the options of the command line and of `setoption`."""
        self.rng = turnkit.stream(turnkit.new_seed() if seed is None else seed, "ugi")
        self.is_file = turnkit.entrants([player])[0].file is not None
        kind = object if self.is_file else type(plugins.player(player))
        self.options = {o.flag: o for o in options_of(kind) if not o.takes_others}
        self.lines = 1
        """The option MultiPV: how many of the best moves to report."""
        self.stopped = threading.Event()
        self.has_loaded = False
        self._cleanup = contextlib.ExitStack()
        self._process: Process | None = None
        self._spec = player
        """What `_process` was made from."""

    def close(self) -> None:
        self.forget()

    def forget(self) -> None:
        """End the player's process, so that the next one starts afresh."""
        self._process = None
        self._cleanup.close()

    def get_ready(self) -> Process:
        """Do all that is slow, such as loading and compiling, so that no move has to."""
        if self._process is None:
            process = self._cleanup.enter_context(self.runner.process(self._spec))
            process.grace = A_DAY  # Whether it was too late is for the other tool to say.
            for seat in range(self.game.seats):  # Nothing says which seat it will have.
                seed, is_stopped = self.rng.getrandbits(62), self.stopped.is_set
                process.prepare(seat, seed, verbose=self.lines > 1, is_stopped=is_stopped)
            self._process, self.has_loaded = process, True
        return self._process

    def declarations(self) -> Iterator[str]:
        """An `option` line for each thing that `setoption` can set."""
        yield f"option name MultiPV type spin default 1 min 1 max {MAX_LINES}"
        player = None if self.is_file else self.plugins.player(self.player)
        for option in self.options.values():
            yield f"option name {option.flag} {_declared(option, getattr(player, option.field))}"

    def set_option(self, name: str, value: str) -> None:
        """Raises `TurnkitError`, and changes nothing, if the player refuses the name or value."""
        if name.lower() == "multipv":
            if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= MAX_LINES):
                raise TurnkitError(f"It must be a number from 1 to {MAX_LINES}.")
            self.lines = int(value)
        else:
            flags = {flag.lower(): flag for flag in self.options}
            value = "" if value == _UNSET else value
            player = _with_option(self.player, flags.get(name.lower(), name), value)
            with self.runner.process(player):
                self.player = self._spec = player
        self.forget()

    def choose(self, state: Any, names: list[str], limits: dict[str, int]) -> tuple[str, list[str]]:
        """The name of its move within the limits of a `go`, and the `info` lines about it."""
        spec = self.player
        for option, word in _LIMITS.items():
            if word in limits and option in self.options and not _has_option(self.player, option):
                spec = _with_option(spec, option, str(limits[word]))
        if spec != self._spec:
            self.forget()
        self._spec = spec
        try:
            process = self.get_ready()
        except TurnkitError:  # It has refused a limit, which the next `go` may not have.
            self._spec = self.player
            raise
        seat = self.game.turn(state)
        left = limits.get("movetime", limits.get(f"p{seat + 1}time", 1000 * A_DAY))
        increment = limits.get("movetime", limits.get(f"p{seat + 1}inc", 0))
        share = EXPLAINING_SHARE if self.lines > 1 else 1
        process.clock = Clock(_seconds(share * left), _seconds(share * increment))
        move = process.move(state, seat, self.rng.getrandbits(62), lambda: names)
        return move, list(_reports(move, process.notes, self.lines))


def _reports(move: str, notes: dict[str, Any], lines: int) -> Iterator[str]:
    """An `info` line for the chosen move, and with MultiPV one for each of the next best."""
    counts = {
        "depth": notes.get("depth"),
        "nodes": notes.get("positions", notes.get("simulations")),
    }
    effort = "".join(f" {word} {n}" for word, n in counts.items() if type(n) is int)
    candidates = notes.get("candidates")
    rows = [row for row in candidates if isinstance(row, dict)] if type(candidates) is list else []
    values = {move: notes.get("value")}
    for row in rows:
        values.setdefault(str(row.get("move")), row.get("value"))
    for number, (name, value) in enumerate(list(values.items())[:lines], 1):
        if isinstance(value, int | float) and math.isfinite(100 * value):
            rank = f" multipv {number}" if lines > 1 else ""
            yield f"info{effort}{rank} score cp {round(100 * value)} pv {name}"


def _declared(option: Option, value: Any) -> str:
    """The type and the default in an `option` line. UGI's numbers are whole, and never unset."""
    if isinstance(value, bool):
        return f"type check default {str(value).lower()}"
    least, most = option.limits
    if isinstance(value, int) and least is not None and most is not None:
        return f"type spin default {value} min {least} max {most}"
    return f"type string default {_UNSET if value is None else value}"


def _has_option(spec: str, name: str) -> bool:
    return re.search(rf"[:,]\s*{re.escape(name)}\s*=", spec) is not None


def _with_option(spec: str, name: str, value: str) -> str:
    """The player's name with that option set to the value, or unset if the value is empty."""
    first = re.search(r":\s*[\w-]+\s*=", spec)
    bare, options = (spec[: first.start()], spec[first.start() + 1 :]) if first else (spec, "")
    pieces = re.split(r",(?=\s*[\w-]+\s*=)", options) if options else []
    pieces = [piece for piece in pieces if piece.partition("=")[0].strip() != name]
    if value:
        pieces.append(f"{name}={value}")
    return f"{bare}:{','.join(pieces)}" if pieces else bare


def _seconds(milliseconds: float) -> float:
    return min(max(milliseconds, 1) / 1000, A_DAY)
