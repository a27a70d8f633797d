"""What a check finds, and how it collects that."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from turnkit._base.errors import describe
from turnkit._loading.quarantine import Skip, quarantine, time_limit

PATIENCE = 30.0
"""The seconds after which the author's code counts as hanging."""


@attrs.frozen
class Problem:
    """A broken rule of the contract, and the moves that lead to a position that shows it."""

    rule: str
    message: str
    moves: tuple[str, ...] = ()


@attrs.frozen
class Report:
    """The result of a check."""

    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    """What was checked, and what could not be."""

    @property
    def ok(self) -> bool:
        """Whether the check found no problem."""
        return not self.problems


class Broken(Exception):
    """A check raises this when it finds a broken rule of the contract."""

    def __init__(self, rule: str, problem: str, fix: str = "") -> None:
        """`problem` and `fix` are whole sentences. `fix` is left out if `problem` includes it."""
        super().__init__(f"{problem} {fix}" if fix else problem)
        self.rule = rule
        self.problem = problem


class Findings:
    """The problems and notes of a check so far. It keeps the shortest example of each problem."""

    def __init__(self) -> None:
        self.problems: dict[str, Problem] = {}
        self.notes: list[str] = []
        self.has_hung = False

    def add(self, rule: str, message: str, moves: Sequence[str] = ()) -> None:
        """Record that `rule` is broken after `moves`, unless fewer moves are known to show that."""
        known = self.problems.get(rule)
        if known is None or len(moves) < len(known.moves):
            self.problems[rule] = Problem(rule, message, tuple(moves))

    @contextlib.contextmanager
    def watching(self, moves: Sequence[str] = ()) -> Iterator[None]:
        """Record whatever goes wrong in a `with` block as a problem after `moves`.

        If `moves` is a list, the block may add to it as it plays on.
        """
        try:
            with quarantine(Path("engine")), time_limit(PATIENCE):
                yield
        except Broken as broken:
            self.add(broken.rule, str(broken), moves)
        except Skip as skip:
            self.has_hung = True
            cause = str(skip) or f"it did not return within {PATIENCE:g} seconds"
            self.add("hang", f"The check had to stop: {cause}. Compute, and return.", moves)
        except (Exception, SystemExit) as error:
            self.add("exception", f"{describe(error).removesuffix('.')}. Fix that.", moves)

    def report(self) -> Report:
        """Return the report, with the problem that needs the fewest moves first."""
        problems = sorted(self.problems.values(), key=lambda problem: len(problem.moves))
        return Report(tuple(problems), tuple(self.notes))
