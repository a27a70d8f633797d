"""Chooses the positions at which players are asked, and works out the right answers."""

import math
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, Budget, Game, LimitReached, Plugins, Puzzle, Solver

MAX_EXPLORED = 100_000
MAX_PLIES = 200
MAX_MOVES = 1_000
SOLVER_POSITIONS = 20_000_000

Path = tuple[Any, ...]
"""Moves as a linked list, `(earlier, name)`, so that long games share their beginnings."""


@attrs.frozen
class Question:
    state: Any
    path: Path
    best: tuple[str, ...]
    """The moves that keep the value; empty if only legality is graded."""
    decisive: bool
    """Does the choice matter?"""
    plies: float

    def moves(self) -> list[str]:
        names, path = [], self.path
        while path:
            path, name = path
            names.append(name)
        return names[::-1]


def questions(
    game: Game[Any, Any], plugins: Plugins, most: int, seed: int, *, legal_only: bool
) -> tuple[list[Question], bool]:
    """The questions, those nearest to the end first, and whether they are only a sample."""
    rng = turnkit.stream(seed, "grade")
    paths, complete = _explore(game)
    if not complete:  # The first positions of a large game are no fair sample, so play at random.
        paths = _wander(game, most, rng)
    # Where the game says that two positions look and play alike, one question covers both.
    distinct: dict[Any, Any] = {}
    for state in paths:
        distinct.setdefault((repr(game.view(state)), game.key(state)), state)
    states = list(distinct.values())
    if len(states) > most:
        states, complete = [states[i] for i in sorted(rng.sample(range(len(states)), most))], False
    states.reverse()
    if legal_only:
        return [Question(state, paths[state], (), False, 0) for state in states], not complete
    solver = turnkit.solver(game, plugins)
    try:
        budget = Budget(SOLVER_POSITIONS)
        found = [_solve(game, solver, state, paths[state], budget) for state in states]
    except LimitReached as limit:
        raise LimitReached(
            f"The game is too large to grade exactly. {limit} Use a smaller one, or --legal-only."
        ) from limit
    return sorted(found, key=lambda question: question.plies), not complete


def _explore(game: Game[Any, Any]) -> tuple[dict[Any, Path], bool]:
    """Each position in which a seat is to move, with a shortest way there, if there are few."""
    paths: dict[Any, Path] = {game.start(): ()}
    todo, decisions = [game.start()], {}
    for state in todo:
        if game.outcome(state) is not None:
            continue
        if game.turn(state) == CHANCE:
            moves: Any = [move for move, probability in game.chances(state) if probability > 0]
        else:
            moves, decisions[state] = game.moves(state), paths[state]
        if len(moves) > MAX_MOVES:
            raise LimitReached(f"Positions with over {MAX_MOVES:,} moves aren't graded.")
        for move in moves:
            if (child := game.apply(state, move)) not in paths:
                paths[child] = (paths[state], game.format_move(state, move))
                todo.append(child)
        if len(paths) > MAX_EXPLORED:
            return decisions, False
    return decisions, True


def _wander(game: Game[Any, Any], most: int, rng: Any) -> dict[Any, Path]:
    paths: dict[Any, Path] = {}
    for _ in range(most):
        state = game.start()
        path: Path = ()
        for _ in range(max(MAX_PLIES, most)):
            if game.outcome(state) is not None:
                break
            if game.turn(state) != CHANCE:
                paths.setdefault(state, path)
            move = turnkit.random_move(game, state, rng)
            state, path = game.apply(state, move), (path, game.format_move(state, move))
        if len(paths) >= 5 * most:
            break
    return paths


def _solve(
    game: Game[Any, Any], solver: Solver, state: Any, path: Path, budget: Budget
) -> Question:
    seat, worths = game.turn(state), {}
    for move in game.moves(state):
        child = game.apply(state, move)
        answer = solver.solve(child, budget, plies=False)
        if isinstance(game, Puzzle):  # Most moves leave it solvable; a best one is a shortest.
            worth = -math.inf if answer.value < 0 else -float(answer.plies or 0)
        elif (payoffs := game.outcome(child)) is not None:
            worth = payoffs[seat]
        else:
            worth = answer.value if max(game.turn(child), 0) == seat else -answer.value
        worths[game.format_move(state, move)] = worth
    best = tuple(name for name, worth in worths.items() if worth >= max(worths.values()) - 1e-7)
    plies = solver.solve(state, budget, plies=False).plies
    return Question(state, path, best, len(best) < len(worths), plies or math.inf)
