"""Compares compiled rules with the plain ones, before any search may use them."""

from turnkit import Unsupported
from turnkit.toolkit import Step
from turnkit_fast.compiler.effort import check_limits
from turnkit_fast.compiler.errors import RETRYABLE, Deoptimization
from turnkit_fast.compiler.runtime import array
from turnkit_fast.entries import PLAY_MANY, Entry
from turnkit_fast.positions import RandomGenerator
from turnkit_fast.references import Trial
from turnkit_fast.rules import CompiledRules

POSITIONS = 16
"""About how many positions are compared. A quarter as many more are one move from the end."""
BATCHES = 10
"""How many batches of compiled random games are played."""


class Disagreement(Unsupported):
    """The compiled rules gave another result than the plain ones, after these `moves`."""

    def __init__(self, message: str, moves: tuple[str, ...]) -> None:
        super().__init__(f"The compiled rules differ from the plain ones: {message}.")
        self.moves = moves


class _Case:
    """One position of the sample, in which every entry is compared with its reference."""

    def __init__(self, rules: CompiledRules, step: Step) -> None:
        self.rules = rules
        self.step = step
        self.trial = Trial(rules.setup, rules.context, step.state, rules.position(step.state))

    def fault(self, entry: Entry) -> str | None:
        """Return how the entry differs from the plain rules in this position, or None."""
        if entry.reference is None:
            return None
        return entry.reference(self.trial, self.rules.routines[entry.name])


def compare(rules: CompiledRules, sample: list[Step]) -> dict[str, Deoptimization]:
    """Compare each compiled entry with its reference, and return the entries that stopped.

    Raises `Disagreement` for a wrong result, and `Deoptimization` for a failed guard that compiling
    with more room may cure.
    """
    cases = [_Case(rules, step) for step in _chosen_steps(rules, sample)]
    stopped = {}
    for entry in rules.entries:
        if entry.name not in rules.routines:
            continue
        try:
            _compare_entry(rules, entry, cases)
            if entry is PLAY_MANY:
                _play_games(rules)
        except Deoptimization as failure:
            if failure.cause in RETRYABLE:
                raise
            stopped[entry.name] = failure
    return stopped


def _chosen_steps(rules: CompiledRules, sample: list[Step]) -> list[Step]:
    """Return unfinished positions from all over the sample, and some just before a game's end."""
    unfinished = []
    before_the_end = []
    for step in sample:
        if rules.game.outcome(step.state) is None:
            unfinished.append(step)
        elif step.before:
            before_the_end.append(step.before)
    stride = len(unfinished) // POSITIONS + 1
    return unfinished[::stride] + before_the_end[: POSITIONS // 4]


def _compare_entry(rules: CompiledRules, entry: Entry, cases: list[_Case]) -> None:
    """Raise `Disagreement` if the entry differs from its reference in one of the cases."""
    for case in cases:
        check_limits()
        fault = case.fault(entry)
        if fault:
            message = f"{fault} in the position {case.step.state!r:.300}"
            raise Disagreement(message, case.step.names(rules.game))


def _play_games(rules: CompiledRules) -> None:
    """Play many compiled random games, which soon show if positions can outgrow their shape."""
    start = rules.position(rules.game.start())
    pair = array(rules.Position, 2)
    rng = RandomGenerator(1)
    for _ in range(BATCHES):
        check_limits()
        rules.routines[PLAY_MANY.name](rules.context, start, pair, rng)
