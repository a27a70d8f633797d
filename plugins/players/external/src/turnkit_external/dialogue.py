"""The referee's side of UGI and UCI, which differ in a few words."""

import math
import re
from typing import TYPE_CHECKING, Any

from turnkit import Fault, IllegalMove, Seat
from turnkit.toolkit import legal_move
from turnkit_external.program import Program

if TYPE_CHECKING:
    from turnkit_external import Ugi

USUAL_SECONDS = 1.0
OVERDUE = 1.1
"""A program that has taken this many times its `movetime` is sent `stop`."""


class Dialogue:
    """One program, for one seat of one match."""

    def __init__(self, options: "Ugi", seat: Seat) -> None:
        self.options, self.seat = options, seat
        self.program = Program(options.words(), seat)
        seat.on_close(lambda: self.program.close())
        self.failure: Fault | None = None
        self.is_lost = False
        self.last_answer: str | None = None
        try:
            self.greet()
        except Fault as fault:  # That loses this match, and is no reason to stop a tournament.
            self.failure = fault

    def greet(self) -> None:
        program, protocol, patience = self.program, self.options.protocol, self.options.patience
        program.send(protocol)
        lines = list(program.answers(f"{protocol}ok", patience))
        declared = (re.match(r"option\s+name\s+(.+?)\s+type\b", line) for line in lines)
        names = {_folded(found[1]): found[1] for found in declared if found}
        listed = ", ".join(names.values())
        for name, value in self.options.others:
            if names and _folded(name) not in names:
                self.seat.warn(f"{self.options.command} lists no option {name}, only: {listed}.")
            value = " ".join(value.splitlines())
            setting = f" value {value}" if value else ""  # A button has no value.
            program.send(f"setoption name {names.get(_folded(name), name)}{setting}")
        for commands in (["isready"], [f"{protocol}newgame", "isready"]):
            program.send(*commands)
            list(program.answers("readyok", patience))

    def choose(self, state: Any) -> Any:
        if self.failure:
            raise self.failure
        if self.is_lost:  # Grading goes on to the next position.
            self.program, old = Program(self.options.words(), self.seat), self.program
            old.close()
            self.greet()
            self.is_lost, self.last_answer = False, None
        try:
            name = self.ask()
        except Fault:
            self.is_lost = True  # A late answer could be taken for the next one.
            raise
        is_repeated, self.last_answer = name == self.last_answer, name
        try:
            return legal_move(self.seat.game, state, name)
        except IllegalMove as error:
            reason = f"illegal move: {error}"
            if is_repeated:
                reason += " That was its last answer too, so it may have sent a second 'bestmove'."
            raise self.program.fault(reason, "illegal-move", name[:80]) from None

    def ask(self) -> str:
        """The name of the move that the program chooses in the match's present position."""
        history, (go, seconds) = self.seat.history, self.limits()
        position = (
            f"position startpos moves {' '.join(history)}" if history else "position startpos"
        )
        if self.last_answer is None:
            self.program.send(position, go)
        else:
            self.program.send("isready", position, go)
            self.skip_earlier_output()
        allowed, report, line = (seconds or 0) + self.options.patience, "", ""
        for line in self.program.answers(
            "bestmove", allowed, of_silence=seconds is None, stop_after=_overdue(go)
        ):
            if _is_main_line(line):
                report = line
        self.note(report)
        return _move_in(line)

    def skip_earlier_output(self) -> None:
        """All that comes before `readyok` belongs to the last search, and not to the next."""
        for line in self.program.answers("readyok", self.options.patience):
            if line.split()[:1] == ["bestmove"] and _move_in(line) != self.last_answer:
                reason = (
                    f"it sent a second 'bestmove' for one 'go': first {self.last_answer!r:.40}, "
                    f"and then {_move_in(line)!r:.40}"
                )
                raise self.program.fault(reason, "output")

    def limits(self) -> tuple[str, float | None]:
        """The `go` command, and how long its answer may take, if anything says."""
        options, seat, clock = self.options, self.seat, self.seat.clock
        allowed = clock.left(seat.index) if clock else seat.time_limit
        if options.depth or options.nodes:
            limits = {"depth": options.depth, "nodes": options.nodes}
            limits["movetime"] = _milliseconds(options.seconds) if options.seconds else None
            return "go" + "".join(f" {word} {n}" for word, n in limits.items() if n), allowed
        if clock and not options.seconds:
            sides = (
                "wb" if options.protocol == "uci" else [f"p{n + 1}" for n in range(seat.game.seats)]
            )
            times = [f"{side}time {_milliseconds(clock.left(n))}" for n, side in enumerate(sides)]
            increments = [f"{side}inc {round(1000 * clock.increment)}" for side in sides]
            return " ".join(["go", *times, *increments]), allowed
        seconds = seat.budget(seconds=options.seconds or USUAL_SECONDS).seconds or USUAL_SECONDS
        return f"go movetime {_milliseconds(seconds)}", allowed or seconds

    def note(self, report: str) -> None:
        for word, fact in (("depth", "depth"), ("nodes", "positions")):
            if found := re.search(rf" {word} (\d{{1,18}})\b", report):
                self.seat.note(**{fact: int(found[1])})
        if found := re.search(r" score (\w{1,8} -?\d{1,18})\b", report):
            self.seat.note(score=found[1])


def _move_in(line: str) -> str:
    """The move of a `bestmove` line, or nothing if it has none."""
    return "".join(line.split()[1:2])


def _is_main_line(line: str) -> bool:
    """Does this report the score of the best line of play? With MultiPV, worse ones follow it."""
    words = line.partition(" string ")[0].split()
    if words[:1] != ["info"] or "score" not in words:
        return False
    return "multipv" not in words or words[words.index("multipv") + 1 :][:1] == ["1"]


def _overdue(go: str) -> float:
    """The seconds after which a search that was given a `movetime` is told to stop."""
    found = re.search(r"movetime (\d+)", go)
    return OVERDUE * int(found[1]) / 1000 if found else math.inf


def _milliseconds(seconds: float) -> int:
    return max(1, int(1000 * seconds))


def _folded(name: str) -> str:
    """So that `skill-level` names `Skill Level`."""
    return re.sub(r"[\s_-]", "", name).casefold()
