"""The referee's side of UGI and UCI, which differ in a few words."""

import re
from typing import Any

from turnkit import Fault, IllegalMove, Seat
from turnkit.toolkit import legal_move
from turnkit_external.limits import go_command
from turnkit_external.program import Program
from turnkit_external.settings import Settings

_OPTION_LINE = re.compile(r"option\s+name\s+(?P<name>.+?)\s+type\b")
_NOTES = {"depth": "depth", "nodes": "positions"}
"""For some words of an `info` line, the names under which their numbers are noted."""


class Dialogue:
    """The conversation with one program, for one seat of one match."""

    def __init__(self, settings: Settings, seat: Seat) -> None:
        self._settings = settings
        self._seat = seat
        self._program = Program(settings.words(), seat)
        seat.on_close(self._close)
        self._failure_to_greet: Fault | None = None
        self._is_out_of_step = False
        self._last_answer: str | None = None
        try:
            self._greet()
        except Fault as fault:  # That loses this match, and is no reason to stop a tournament.
            self._failure_to_greet = fault

    def choose(self, state: Any) -> Any:
        """Return the program's move in the match's present position, or raise `Fault`."""
        if self._failure_to_greet:
            raise self._failure_to_greet
        if self._is_out_of_step:  # After a fault, grading goes on to the next position.
            self._restart()
        try:
            name = self._ask_for_move()
        except Fault:
            self._is_out_of_step = True  # A late answer could be taken for the next one.
            raise
        is_repeated = name == self._last_answer
        self._last_answer = name
        try:
            return legal_move(self._seat.game, state, name)
        except IllegalMove as error:
            reason = f"illegal move: {error}"
            if is_repeated:
                reason += " That was its last answer too, so it may have sent a second 'bestmove'."
            raise self._program.fault(reason, "illegal-move", answer=name[:80]) from None

    def _close(self) -> None:
        self._program.close()

    def _restart(self) -> None:
        old_program = self._program
        self._program = Program(self._settings.words(), self._seat)
        old_program.close()
        self._greet()
        self._is_out_of_step = False
        self._last_answer = None

    def _greet(self) -> None:
        """Open the conversation, set the program's options, and begin a new game."""
        protocol = self._settings.protocol
        greeting = self._exchange([protocol], until=f"{protocol}ok")
        self._set_options(greeting)
        self._exchange(["isready"], until="readyok")
        self._exchange([f"{protocol}newgame", "isready"], until="readyok")

    def _exchange(self, commands: list[str], until: str) -> list[str]:
        """Send commands, and return the program's lines up to the one that begins with `until`."""
        self._program.send(*commands)
        return list(self._program.answers(until, self._settings.patience))

    def _set_options(self, greeting: list[str]) -> None:
        """Send the user's options, spelled as the program's greeting has declared them."""
        declared = {}
        for line in greeting:
            if found := _OPTION_LINE.match(line):
                declared[_folded(found["name"])] = found["name"]
        for name, value in self._settings.others:
            if declared and _folded(name) not in declared:
                listed = ", ".join(declared.values())
                self._seat.warn(f"{self._settings.command} lists no option {name}, only: {listed}.")
            command = f"setoption name {declared.get(_folded(name), name)}"
            one_line = " ".join(value.splitlines())
            if one_line:  # A button has no value.
                command += f" value {one_line}"
            self._program.send(command)

    def _ask_for_move(self) -> str:
        """Return the name of the move that the program chooses, and note what it reports."""
        position = "position startpos"
        if history := self._seat.history:
            position += f" moves {' '.join(history)}"
        go = go_command(self._settings, self._seat)
        if self._last_answer is None:
            self._program.send(position, go.command)
        else:
            self._program.send("isready", position, go.command)
            self._skip_earlier_output()
        answers = self._program.answers(
            "bestmove",
            (go.seconds or 0) + self._settings.patience,
            of_silence=go.seconds is None,
            stop_after=go.stop_after,
        )
        report = line = ""
        for line in answers:
            if _reports_best_line(line):
                report = line
        self._note(report)
        return _move_in(line)

    def _skip_earlier_output(self) -> None:
        """Read up to `readyok`. All before that belongs to the last search, and not to the next."""
        for line in self._program.answers("readyok", self._settings.patience):
            if line.split()[:1] == ["bestmove"] and _move_in(line) != self._last_answer:
                reason = (
                    f"it sent a second 'bestmove' for one 'go': first {self._last_answer!r:.40}, "
                    f"and then {_move_in(line)!r:.40}"
                )
                raise self._program.fault(reason, "output")

    def _note(self, report: str) -> None:
        """Attach the depth, the nodes and the score of an `info` line to the move."""
        if not report:
            return
        for word, note in _NOTES.items():
            if found := re.search(rf" {word} (\d{{1,18}})\b", report):
                self._seat.note(**{note: int(found[1])})
        if found := re.search(r" score (\w{1,8} -?\d{1,18})\b", report):
            self._seat.note(score=found[1])


def _move_in(line: str) -> str:
    """Return the move of a `bestmove` line, or "" if it has none."""
    words = line.split()
    return words[1] if len(words) > 1 else ""


def _reports_best_line(line: str) -> bool:
    """Return whether this gives the best line of play's score. With MultiPV, worse ones follow."""
    words = line.partition(" string ")[0].split()  # After "string" comes free text.
    if words[:1] != ["info"] or "score" not in words:
        return False
    if "multipv" not in words:
        return True
    after_multipv = words[words.index("multipv") + 1 :]
    return after_multipv[:1] == ["1"]


def _folded(name: str) -> str:
    """Return an option's name without capitals and gaps, so that skill-level is Skill Level."""
    return re.sub(r"[\s_-]", "", name).casefold()
