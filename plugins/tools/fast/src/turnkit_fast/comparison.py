"""Compares compiled rules with the plain ones, before any search may use them."""

from typing import Any

from turnkit import CHANCE, Prunable, Unsupported
from turnkit.toolkit import Step, implements
from turnkit_fast.compiler.effort import check_limits
from turnkit_fast.compiler.errors import RETRYABLE, Deoptimization
from turnkit_fast.compiler.runtime import array
from turnkit_fast.positions import OVER, Position, RandomGenerator
from turnkit_fast.rules import CompiledRules

POSITIONS, CHILDREN = 16, 6
"""How many positions are compared, and how many children of each."""
BATCHES = 10
"""Of compiled random games, which soon show whether positions can outgrow their shape."""


class Disagreement(Unsupported):
    def __init__(self, message: str, moves: tuple[str, ...]) -> None:
        super().__init__(f"The compiled rules differ from the plain ones: {message}.")
        self.moves = moves


def compare(rules: CompiledRules, sample: list[Step]) -> dict[str, Deoptimization]:
    """Raises `Disagreement`, or `Deoptimization` if the rules must be compiled wider.

    Returns the entries that stop for other reasons.
    """
    game, stopped = rules.game, {}
    open_steps = [step for step in sample if game.outcome(step.state) is None]
    endings = [s.before for s in sample if s.before and game.outcome(s.state) is not None]
    chosen = [*open_steps[:: len(open_steps) // POSITIONS + 1], *endings[: POSITIONS // 4]]
    cases = [_Case(rules, step) for step in chosen]
    compared: set[int] = set()
    for name, routine in rules.routines.items():
        try:
            if name == "play_many":
                _play_games(rules)
            if routine.address in compared:
                continue
            compared.add(routine.address)
            for case in cases:
                check_limits()
                if fault := case.fault(name):
                    where = f"{fault} in the position {case.step.state!r:.300}"
                    raise Disagreement(where, case.step.names(game))
        except Deoptimization as error:
            if error.cause in RETRYABLE:
                raise
            stopped[name] = error
    return stopped


def _play_games(rules: CompiledRules) -> None:
    start, pair, dice = (
        rules.position(rules.game.start()),
        array(rules.Position, 2),
        RandomGenerator(1),
    )
    for _ in range(BATCHES):
        check_limits()
        rules.routines["play_many"](rules.context, start, pair, dice)


class _Case:
    def __init__(self, rules: CompiledRules, step: Step) -> None:
        self.rules, self.game, self.step = rules, rules.game, step
        self.source = rules.position(step.state)
        self.children = self._after(self.game.moves)

    def _after(self, moves_of: Any) -> list[tuple[Any, float | None]]:
        game, state = self.game, self.step.state
        if game.turn(state) == CHANCE:
            return [
                (game.apply(state, move), odds) for move, odds in game.chances(state) if odds > 0
            ]
        return [(game.apply(state, move), None) for move in moves_of(state)]

    def fault(self, name: str) -> str | None:
        """How the entry of that name differs here, if it does."""
        rules, state, routine = self.rules, self.step.state, self.rules.routines[name]
        game: Any = self.game
        if name in ("roll", "play_out", "play_many"):
            return None
        if name == "estimate":
            for seat in range(game.seats):
                ours, plain = routine(rules.context, self.source, seat), game.evaluate(state, seat)
                if ours != plain:
                    return f"evaluate gives {ours}, not {plain},"
            return None
        expected = self.children
        if name == "previous":
            expected = [(parent, None) for parent in game.previous_states(state)]
        elif name in ("costed", "informed"):
            expected = [
                (game.apply(state, m), float(game.cost(state, m))) for m in game.moves(state)
            ]
        elif name == "promising_children" and implements(game, Prunable):
            expected = self._after(game.promising_moves)
        found = array(
            rules.Position,
            len(game.chances(state)) if self.source.turn == CHANCE else len(expected),
        )
        if name == "child":
            if self.source.turn == CHANCE:
                return None
            count, places = routine(rules.context, self.source, 0, found[0]), range(1)
        else:
            count = routine(rules.context, self.source, found, 0)
            places = range(0, count, count // CHILDREN + 1)
        if count != len(expected):
            return f"there are {count} moves, not {len(expected)},"
        for place in places:
            fault = self._child_fault(name, found[place], *expected[place])
            # A cached function may give Python the same moves in another order.
            if fault and all(self._child_fault(name, found[place], *each) for each in expected):
                return fault
        return None

    def _child_fault(
        self, name: str, found: Position, child: Any, probability: float | None
    ) -> str | None:
        game: Any = self.game
        reached = self.rules.state(found.state)
        if reached != child or (
            probability is not None and found.probability != float(probability)
        ):
            return f"a move leads to {reached!r:.300}"
        if name in ("following", "costed", "informed"):
            is_same = (found.turn == OVER) == bool(game.is_solved(child))
            if name == "informed" and found.turn != OVER:
                is_same &= found.payoffs[0] == max(0.0, float(game.heuristic(child)))
        elif (payoffs := game.outcome(child)) is not None:
            is_same = found.turn == OVER and list(found.payoffs) == list(payoffs)
        else:
            is_same = found.turn == game.turn(child)
            if name.endswith("_children") and self.rules.keys and found.turn != CHANCE:
                is_same &= self.rules.keys.unpack(bytes(found.key)) == game.key(child)
        if is_same or name == "previous":
            return None
        return f"the turn, outcome or key of {child!r:.300} differs, after a move"
