"""Builds the top of a game's minimax tree, small enough to read."""

import contextlib
from typing import Any

import turnkit
from turnkit import (
    CHANCE,
    Budget,
    Game,
    InformedPuzzle,
    LimitReached,
    Plugins,
    TurnkitError,
    Unsupported,
    traits,
)
from turnkit.toolkit import RulesWatch, checked_payoffs, perfect_information, possible_moves
from turnkit_textbook.trees import costs, values
from turnkit_textbook.trees.nodes import TreeNode
from turnkit_textbook.trees.pruning import prune, visits_in, visits_to_the_end
from turnkit_textbook.trees.svg import Tree
from turnkit_textbook.typed_trees import TypedTree

MAX_DEPTH = 50
MAX_NODES = 400
MAX_BRANCHES = 12
"""Further moves of a position are left out, unless pruning is shown."""
READABLE_NODES = 60
SLIDE_NODES = 45
"""The sizes at which a tree stops growing when no depth is given: without pruning, and with it."""
SOLVER_POSITIONS = 300_000
"""What the solver may search, for all the leaves together."""
TRIAL_MOVES = 1_500
"""How many moves are tried, to find rules whose answers depend on earlier calls."""


def tree(
    game: Any,
    moves: str | list[str] = "",
    *,
    depth: int | None = None,
    plugins: Plugins | None = None,
    pruning: bool = False,
) -> Tree:
    """Return the tree below the position after `moves`: whole levels, of at most 400 positions.

    Leaves get their exact value if the solver finds them all quickly, and else `evaluate`.
    An `InformedPuzzle`'s tree also has costs, and its best line is the cheapest.
    With `pruning`, the tree is then walked as alpha-beta would, with the moves in their order.
    """
    if depth is not None and not 0 <= depth <= MAX_DEPTH:
        raise TurnkitError(f"The depth must be from 0 to {MAX_DEPTH}.")
    plugins = plugins or Plugins()
    rules = perfect_information(plugins.game(game), "A tree")
    if pruning and traits(rules).has_costs:
        raise TurnkitError("Alpha-beta knows nothing of a puzzle's costs. Leave out --pruning.")
    if depth is None and isinstance(rules, TypedTree):
        depth = MAX_DEPTH  # Whoever has typed a tree wants to see all of it.
    RulesWatch(rules).examine(rules.start(), TRIAL_MOVES)
    root = Tree(None, turnkit.position(rules, moves), None)
    _ask_the_rules(rules, root)
    nodes = _grow(rules, root, depth, pruning=pruning)

    budget = Budget(SOLVER_POSITIONS)
    if isinstance(rules, InformedPuzzle) and not pruning:
        costs.add_costs(rules, turnkit.solver(rules, plugins, compiled=False), nodes, budget)
        return root
    solver = None
    with contextlib.suppress(Unsupported):  # A game of three seats has no exact value.
        solver = turnkit.solver(rules, plugins, compiled=False)
    values.add_values(rules, solver, nodes, budget)
    if pruning:
        prune(root)
        root.visits = visits_in(root)
        root.visits_to_the_end = visits_to_the_end(rules, root.state)
    values.mark_best_line(root)
    return root


def _grow(
    game: Game[Any, Any], root: TreeNode, depth: int | None, *, pruning: bool
) -> list[TreeNode]:
    """Add levels below the root while they fit. Return all nodes, each before its children."""
    most_branches = MAX_NODES if pruning or isinstance(game, TypedTree) else MAX_BRANCHES
    nodes, level = [root], [root]
    for ply in range(MAX_DEPTH if depth is None else depth):
        parents = [node for node in level if node.turn is not None]
        branches = [_branches(game, parent, most_branches) for parent in parents]
        level = [child for children, _ in branches for child in children]
        if ply == 0 and pruning and any(left_out for _, left_out in branches):
            raise LimitReached(
                f"Pruning is shown only for up to {MAX_NODES} moves. Try a later position."
            )
        if ply > 0 and len(nodes) + len(level) > _most_nodes(ply, depth, pruning=pruning):
            break
        for parent, (children, left_out) in zip(parents, branches, strict=True):
            parent.children, parent.hidden = children, left_out
        nodes += level
    return nodes


def _most_nodes(ply: int, depth: int | None, *, pruning: bool) -> int:
    """Return how large the tree may become by adding the moves at this ply."""
    if depth is not None:
        return MAX_NODES
    if not pruning:
        return READABLE_NODES
    return MAX_NODES if ply < 2 else SLIDE_NODES  # A cut-off needs two plies.


def _branches(game: Game[Any, Any], node: TreeNode, most: int) -> tuple[list[TreeNode], int]:
    """Return a node's first children, and the number of its moves that are left out."""
    state = node.state
    moves = possible_moves(game, state)
    probabilities = dict(game.chances(state)) if node.turn == CHANCE else {}
    children = []
    for index in range(min(len(moves), most)):
        move = moves[index]
        child = TreeNode(game.format_move(state, move), game.apply(state, move), None)
        child.probability = probabilities.get(move)
        _ask_the_rules(game, child)
        children.append(child)
    return children, len(moves) - len(children)


def _ask_the_rules(game: Game[Any, Any], node: TreeNode) -> None:
    """Fill in who is to move at a new node, or p1's payoff if the game is over."""
    payoffs = game.outcome(node.state)
    if payoffs is None:
        node.turn = game.turn(node.state)
    else:
        node.value, node.plies = checked_payoffs(game, payoffs)[0], 0
