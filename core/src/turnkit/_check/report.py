"""What a check finds."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from turnkit._base.errors import describe
from turnkit._loading.quarantine import Skip, quarantine, time_limit

PATIENCE = 30.0


@attrs.frozen
class Problem:
    """A broken rule of the contract, and the moves that lead to a position that shows it."""

    rule: str
    message: str
    moves: tuple[str, ...] = ()


@attrs.frozen
class Report:
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    """What was checked, and what could not be."""

    @property
    def ok(self) -> bool:
        return not self.problems


class Broken(Exception):
    """Raised by a check, with the rule's name and a message that includes the fix."""


class Findings:
    """Keeps the shortest example of each broken rule."""

    def __init__(self) -> None:
        self.problems: dict[str, Problem] = {}
        self.notes: list[str] = []
        self.hung = False

    def add(self, rule: str, message: str, moves: Sequence[str] = ()) -> None:
        if rule not in self.problems or len(moves) < len(self.problems[rule].moves):
            self.problems[rule] = Problem(rule, message, tuple(moves))

    @contextlib.contextmanager
    def watching(self, moves: Sequence[str]) -> Iterator[None]:
        """Whatever goes wrong in the block is a problem at these moves."""
        try:
            with quarantine(Path("engine")), time_limit(PATIENCE):
                yield
        except Broken as broken:
            self.add(broken.args[0], broken.args[1], moves)
        except Skip as skip:
            self.hung = True
            cause = str(skip) or f"it did not return within {PATIENCE:g} seconds"
            self.add("hang", f"The check had to stop: {cause}. Compute, and return.", moves)
        except (Exception, SystemExit) as error:
            self.add("exception", f"{describe(error).removesuffix('.')}. Fix that.", moves)

    def report(self) -> Report:
        problems = sorted(self.problems.values(), key=lambda problem: len(problem.moves))
        return Report(tuple(problems), tuple(self.notes))
