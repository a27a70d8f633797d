"""The top of a game's minimax tree, small enough to read."""

import contextlib
import math
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, possible_moves
from turnkit._api.hidden import needs_everything
from turnkit._api.moves import checked_payoffs, position
from turnkit._api.puzzle import InformedPuzzle
from turnkit._api.search import EVER, Solver
from turnkit._base.errors import LimitReached, TurnkitError, Unsupported
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._rules.costs import cost_of
from turnkit._rules.purity import LEAST_MOVES, RulesWatch
from turnkit._rules.viewpoints import value_for
from turnkit._solve.cutoffs import prune, visits_in, visits_to_the_end
from turnkit._solve.games import score
from turnkit._solve.methods import replaces
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.services import GameServices
from turnkit._solve.tree_costs import add_costs
from turnkit._solve.tree_nodes import TreeNode

MAX_DEPTH = 50
MAX_NODES = 400
READABLE_NODES, SLIDE_NODES = 60, 45
MAX_BRANCHES = 12
SOLVER_POSITIONS = 300_000


def tree(
    game: GameLike,
    moves: str | list[str] = "",
    *,
    depth: int | None = None,
    plugins: Plugins | None = None,
    pruning: bool = False,
) -> TreeNode:
    """The tree below the position after `moves`, in whole levels of at most 400 positions in all.

    Leaves get their exact value if the solver finds them all quickly, and else `evaluate`.
    An `InformedPuzzle`'s tree also has costs, and its best line is the cheapest.
    With `pruning`, the tree is then walked as alpha-beta would, with the moves in their order.
    """
    if depth is not None and not 0 <= depth <= MAX_DEPTH:
        raise TurnkitError(f"The depth must be from 0 to {MAX_DEPTH}.")
    plugins = plugins or Plugins()
    game = plugins.game(game)
    needs_everything("A tree", game)
    if pruning and isinstance(game, InformedPuzzle) and replaces(game, "cost"):
        raise TurnkitError("Alpha-beta knows nothing of a puzzle's costs. Leave out --pruning.")
    RulesWatch(game).examine(game.start(), LEAST_MOVES)
    root = _node(game, None, position(game, moves))
    nodes, level = [root], [root]
    most, readable = (MAX_NODES, SLIDE_NODES) if pruning else (MAX_BRANCHES, READABLE_NODES)
    for reached in range(MAX_DEPTH if depth is None else depth):
        below = [(node, *_branches(game, node, most)) for node in level if node.turn is not None]
        level = [child for _, children, _ in below for child in children]
        if pruning and root.turn is not None and not reached and below[0][2]:
            raise LimitReached(
                f"Pruning is shown only for up to {MAX_NODES} moves. Try a later position."
            )
        is_wanted = depth is not None or (pruning and reached < 2)  # A cut-off needs two plies.
        if reached and len(nodes) + len(level) > (MAX_NODES if is_wanted else readable):
            break
        for node, children, hidden in below:
            node.children, node.hidden = children, hidden
        nodes += level

    solver = None
    with contextlib.suppress(Unsupported):
        solver = GameServices(game, plugins).solver(compiled=False)
    if isinstance(game, InformedPuzzle) and not pruning:
        assert isinstance(solver, PuzzleSolver)
        _add_move_costs(game, nodes)
        add_costs(solver, nodes, Budget(SOLVER_POSITIONS))
        return root
    _add_values(game, solver, nodes)
    if pruning:
        prune(root)
        root.visits, root.visits_to_the_end = visits_in(root), visits_to_the_end(game, root.state)
    _mark_best_line(root)
    return root


def _add_move_costs(puzzle: InformedPuzzle[Any, Any], nodes: list[TreeNode]) -> None:
    for node in nodes:
        moves = puzzle.moves(node.state) if node.children else ()
        for move, child in zip(moves, node.children, strict=False):
            child.cost = cost_of(puzzle, node.state, move)


def _add_values(game: Game[Any, Any], solver: Solver | None, nodes: list[TreeNode]) -> None:
    frontier = [n for n in nodes if n.turn is not None and (n.hidden or not n.children)]
    try:
        if solver is None:
            raise Unsupported
        _solve(game, frontier, solver)
    except (LimitReached, Unsupported) as error:
        for node in nodes if isinstance(error, Unsupported) else ():
            node.exact = node.turn is None  # The other seats need not play against p1.
        for node in frontier:
            node.value, node.plies, node.exact = game.evaluate(node.state, 0) + 0.0, None, False
    for node in reversed(nodes):
        if node.children and not (node.hidden and node.exact):
            _back_up(node)


def _node(game: Game[Any, Any], move: str | None, state: Any) -> TreeNode:
    payoffs = game.outcome(state)
    if payoffs is None:
        return TreeNode(move, state, game.turn(state))
    return TreeNode(move, state, None, value=checked_payoffs(game, payoffs)[0], plies=0)


def _branches(game: Game[Any, Any], node: TreeNode, most: int) -> tuple[list[TreeNode], int]:
    state = node.state
    moves = possible_moves(game, state)
    odds = dict(game.chances(state)) if node.turn == CHANCE else {}
    children = []
    for index in range(min(len(moves), most)):
        child = _node(game, game.format_move(state, moves[index]), game.apply(state, moves[index]))
        child.probability = odds.get(moves[index])
        children.append(child)
    return children, len(moves) - len(children)


def _solve(game: Game[Any, Any], nodes: list[TreeNode], solver: Solver) -> None:
    budget = Budget(SOLVER_POSITIONS)
    for node in nodes:
        answer = solver.solve(node.state, budget)
        node.value = value_for(0, answer.value, game, node.state)
        node.plies = answer.plies


def _favourite(node: TreeNode) -> TreeNode:
    """A sure win beats any estimate, and any estimate beats a sure loss."""

    def rank(child: TreeNode) -> tuple[float, tuple[float, int]]:
        is_decided = child.exact and child.plies is not None and child.value and has_estimates
        plies = EVER if child.plies is None else child.plies  # An unknown length is no quick win.
        return math.copysign(1, child.value) if is_decided else 0, score(child.value, plies)

    has_estimates = not all(child.exact for child in node.children)
    return (max if node.turn == 0 else min)(node.children, key=rank)


def _first_best(node: TreeNode) -> TreeNode:
    """Alpha-beta's choice. A later move with the same number may have it only as a bound."""
    return next(child for child in node.children if child.value == node.value)


def _back_up(node: TreeNode) -> None:
    node.exact = node.exact and all(child.exact for child in node.children)
    if node.turn == CHANCE:
        weights = [child.probability or 0.0 for child in node.children]
        total = sum(w * child.value for w, child in zip(weights, node.children, strict=True))
        node.value = total / sum(weights)
    else:
        child = _favourite(node)
        node.value = child.value
        node.plies = child.plies + 1 if child.plies is not None and child.value else None


def _mark_best_line(node: TreeNode) -> None:
    node.best = True
    while node.children and node.turn != CHANCE:
        child = _favourite(node) if node.window is None else _first_best(node)
        if not math.isclose(child.value, node.value, abs_tol=1e-9):
            break  # The best move is among those left out.
        node, child.best = child, True
