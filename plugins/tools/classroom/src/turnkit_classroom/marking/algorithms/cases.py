"""Where a search for games is asked: in random trees, and in the teacher's game."""

import functools
import itertools
import random
from typing import Any

import attrs

from turnkit import CHANCE, Game, TurnkitError, toolkit, traits
from turnkit.toolkit import Step
from turnkit_classroom.marking.algorithms.random_trees import RandomTree
from turnkit_classroom.marking.algorithms.reference import Search
from turnkit_classroom.marking.algorithms.transpositions import MergingTree
from turnkit_classroom.marking.questions import Question, plies_of, spread
from turnkit_classroom.marking.small_trees import TreeSizes, decisions_of_a_long_game
from turnkit_classroom.results import Mistake

TREE_SHAPES = [(2, 2)] * 8 + [(3, 2)] * 10 + [(4, 2)] * 10 + [(4, 3)] * 4 + [(5, 3), (6, 2)] * 6
"""For each random tree, how many plies are searched, and the most moves in a position."""
SHAPES_WITH_EARLY_ENDS = [(2, 3), (3, 2)] * 8
"""A search with a depth limit must also tell an end from an estimate."""
SHAPES_WITH_TIES = [(2, 3)] * 16
"""Only where values are equal can alpha-beta take a bound for as good as the best."""
MERGING_PLIES = [4, 5, 6, 6] * 6
"""For each tree in which lines meet, how many plies are searched."""
MOST_PLIES_WITH_CHANCE = 4
DEEPEST_FIXED_TREE = 6
MOST_LINES_DRAWN = 32
SAMPLE_GAMES = 8
GAME_CASES = 30
MOST_NODES = 10_000
MOST_NODES_AT_START = 600_000
"""Every match has the first move, so that one is asked even if its tree is much larger."""


@attrs.define(eq=False, slots=False)
class Case:
    """One call of the student's search."""

    game: Game[Any, Any]
    step: Step
    depth: int | None
    ply: int = 0
    _values: dict[Search, dict[str, float]] = attrs.Factory(dict)

    @property
    def seat(self) -> int:
        return self.game.turn(self.step.state)

    @property
    def is_merging(self) -> bool:
        return isinstance(self.game, MergingTree)

    @property
    def is_plain_tree(self) -> bool:
        """Is it a tree in which it is clear which positions a search can skip?"""
        tree = self.game
        if not isinstance(tree, RandomTree):
            return False
        return not (self.is_merging or tree.has_early_ends or tree.has_ties)

    def move_values(self, search: Search) -> dict[str, float]:
        """Return each move's value by this search. It is worked out once for the whole class."""
        if search not in self._values:
            self._values[search] = search.move_values(self.game, self.step.state, self.depth)
        return self._values[search]

    @functools.cached_property
    def inner_positions(self) -> int:
        """In how many different positions a search without pruning makes a move."""
        game = self.game
        inner: set[Any] = set()
        level = {self.step.state}
        plies = 0
        while level and plies != self.depth:
            level = {state for state in level - inner if game.outcome(state) is None}
            inner |= level
            level = {
                game.apply(state, move)
                for state in level
                for move in toolkit.possible_moves(game, state)
            }
            plies += 1
        return len(inner)

    def template(self) -> Mistake:
        """Return a mistake that describes the position."""
        tree = self.game
        if not isinstance(tree, RandomTree):
            return Question(tree, self.step).mistake_template
        if isinstance(tree, MergingTree):
            table = tree.as_table(self.depth or tree.height)
            place = f"a game of {len(table)} positions, in which lines meet"
            return Mistake(position="; ".join(table), place=place, drawing="\n".join(table))
        levels = tree.height if self.depth is None else self.depth + 1
        text = tree.as_text(levels, None if self.depth is None else self.depth - 1)
        place = f"the tree {text} of p1's values, with p{self.seat + 1} to move"
        if self.depth is not None:
            place += (
                f" and depth {self.depth} (a number before a list is the estimate of that position)"
            )
        outline = tree.as_outline(levels)
        drawing = "\n".join(outline) if len(outline) <= MOST_LINES_DRAWN else ""
        return Mistake(position=text, place=place, drawing=drawing)


def tree_cases(
    game: Game[Any, Any], depth: int | None, *, takes_depth: bool, prunes: bool, rng: random.Random
) -> list[Case]:
    """Return random trees that are like the game in their seats, chance and turns.

    A function that takes the depth as an argument is given another one for each tree.
    """
    has_chance = traits(game).has_chance
    has_extra_turns = game.seats > 1 and _has_extra_turns(game, rng)
    cases = []
    shapes = [("plain", shape) for shape in TREE_SHAPES]
    if depth is not None and not has_chance:
        shapes += [("early ends", shape) for shape in SHAPES_WITH_EARLY_ENDS]
    if prunes:
        shapes += [("ties", shape) for shape in SHAPES_WITH_TIES]
    for number, (kind, (plies, most_moves)) in enumerate(shapes):
        if has_chance:
            plies, most_moves = min(plies, MOST_PLIES_WITH_CHANCE), 2
        tree_depth = None
        if depth is not None and takes_depth:
            tree_depth = plies
        elif depth is not None and depth <= DEEPEST_FIXED_TREE:
            tree_depth = depth
        height = plies
        if tree_depth is not None:  # The tree goes on beyond the limit, for a search that does too.
            height = 2 * tree_depth + 1 if has_chance else tree_depth + 2
        tree = RandomTree(
            seed=rng.getrandbits(32),
            height=height,
            most_moves=most_moves,
            first_seat=number // 2 % game.seats,
            seats=game.seats,
            has_chance=has_chance,
            has_extra_turns=has_extra_turns,
            has_early_ends=kind == "early ends",
            has_ties=kind == "ties",
        )
        cases.append(Case(tree, Step(tree.start()), tree_depth))
    return cases


def merging_cases(depth: int | None, *, takes_depth: bool, rng: random.Random) -> list[Case]:
    """Return trees in which lines meet. Only those can show that a search's table misleads it."""
    cases = []
    for number, plies in enumerate(MERGING_PLIES):
        if depth is not None and not takes_depth:
            plies = depth
        if plies > DEEPEST_FIXED_TREE:
            return []
        height = plies if depth is None else plies + 2
        tree = MergingTree(rng.getrandbits(32), height, most_moves=3, first_seat=number % 2)
        cases.append(Case(tree, Step(tree.start()), None if depth is None else plies))
    return cases


def _has_extra_turns(game: Game[Any, Any], rng: random.Random) -> bool:
    """Does a seat move twice in a row, in some random games?"""
    for _ in range(SAMPLE_GAMES):
        seats = [game.turn(step.state) for step in decisions_of_a_long_game(game, rng)]
        if any(one == other for one, other in itertools.pairwise(seats)):
            return True
    return False


def game_cases(game: Game[Any, Any], depth: int | None, rng: random.Random) -> list[Case]:
    """Return positions of the teacher's game that a search without pruning can finish."""
    sizes = TreeSizes(game)
    steps: dict[Any, Step] = {}
    for _ in range(SAMPLE_GAMES):
        if depth is None:
            found = sizes.late_decisions(rng, MOST_NODES)
        else:
            sample = spread(decisions_of_a_long_game(game, rng), GAME_CASES // 4)
            found = [step for step in sample if sizes.fits(step.state, MOST_NODES, depth)]
        steps |= {step.state: step for step in found}
    first = _first_decision(game, rng)
    if first and sizes.fits(first.state, MOST_NODES_AT_START, depth):
        steps[first.state] = first
    if not steps:
        advice = "Give --depth N." if depth is None else "Give a smaller --depth."
        raise TurnkitError(f"No position has a tree that a plain search can finish. {advice}")

    chosen = list(steps.values())
    cases = [
        Case(game, step, depth, ply) for step, ply in zip(chosen, plies_of(chosen), strict=True)
    ]
    cases.sort(key=lambda case: case.ply, reverse=True)  # The small trees come first.
    return spread(cases, GAME_CASES)


def _first_decision(game: Game[Any, Any], rng: random.Random) -> Step | None:
    for step in toolkit.random_play(game, rng, MOST_NODES):
        if game.outcome(step.state) is None and game.turn(step.state) != CHANCE:
            return step
    return None
