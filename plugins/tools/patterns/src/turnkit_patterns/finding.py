"""The library call behind `engine pattern`."""

from collections.abc import Sequence
from typing import Any

import attrs

from turnkit import Budget, LimitReached, Plugins
from turnkit_patterns import heaps, rules
from turnkit_patterns.families import family_of
from turnkit_patterns.grundy import NoGrundy
from turnkit_patterns.periods import Period, find_period
from turnkit_patterns.results import LOSS, Pattern, Size
from turnkit_patterns.solving import grundy_values, solve_family

SOLVER_POSITIONS = 20_000_000
SIMPLE_PERIOD = 16
"""A period whose first round ends within this many sizes is preferred to any other rule."""


def pattern(
    game: Any,
    vary: str,
    up_to: int,
    *,
    first: int | None = None,
    plugins: Plugins | None = None,
    budget: Budget | None = None,
) -> Pattern:
    """Solve the game with the option `vary` at each size up to `up_to`, and look for a rule.

    `game` is given as to `turnkit.play`, or as a `functools.partial` that takes options. The sizes
    begin at `first`, or else at the least that the game takes. If the option is a tuple of heaps,
    every heap varies. The results come from search alone, and never from a formula.
    """
    plugins = plugins or Plugins()
    budget = budget or Budget(SOLVER_POSITIONS)
    family = family_of(game, vary, first, up_to, plugins)
    solved = solve_family(family, plugins, budget)
    sizes, checked = _finished_sizes(family.sizes, len(solved.results))
    if not sizes:
        raise LimitReached(f"Even the first size is too large to solve. {solved.stopped}")

    grundy = no_grundy = None
    try:
        grundy = grundy_values(family, sizes, solved.shared_rules, budget)
    except NoGrundy as reason:
        no_grundy = str(reason)
    except LimitReached:
        no_grundy = "there are too many positions"

    results = solved.results[: len(sizes)]
    found = Pattern(sizes, results, checked, grundy, no_grundy, solved.stopped)
    if found.has_heaps:
        return _with_heap_rule(_in_dictionary_order(found))
    return _with_rule(found, vary)


def _finished_sizes(sizes: Sequence[Size], solved_count: int) -> tuple[Sequence[Size], int]:
    """Return the sizes to report, and the number up to which all the sizes were solved."""
    if not isinstance(sizes[0], tuple):
        return sizes[:solved_count], sizes[0] + solved_count - 1
    if solved_count == len(sizes):
        return sizes, max(sizes[-1])
    # Tuples come in the order of their largest heap. Those with one largest heap count only if
    # they were all solved.
    checked = max(sizes[solved_count]) - 1
    return [size for size in sizes if max(size) <= checked], checked


def _with_rule(found: Pattern, name: str) -> Pattern:
    """Return the pattern with its rule and periods added, for an option that is one number."""
    sizes = range(found.sizes[0], found.checked + 1)
    period = find_period(found.results, sizes.start)
    if period is None or not _is_simple(period, sizes):
        # A long gap, as between two powers, would pass for a period. So a property comes first.
        is_loss = [result == LOSS for result in found.results]
        if rule := rules.by_properties(name, sizes, is_loss):
            return attrs.evolve(found, rule=rule)
    if period is None:
        return found
    return attrs.evolve(
        found,
        period=period,
        grundy_period=find_period(found.grundy, sizes.start) if found.grundy else None,
        rule=rules.by_period(name, sizes, found.results, period),
    )


def _is_simple(period: Period, sizes: range) -> bool:
    """Return whether the period holds from the very first size, or is short and begins early."""
    first_round_end = period.start + period.length
    return period.start == sizes.start or first_round_end <= sizes.start + SIMPLE_PERIOD


def _in_dictionary_order(found: Pattern) -> Pattern:
    """Return the pattern with its tuples sorted by the first heap, then the second, and so on."""
    order = sorted(range(len(found.sizes)), key=lambda index: found.sizes[index])
    return attrs.evolve(
        found,
        sizes=[found.sizes[index] for index in order],
        results=[found.results[index] for index in order],
        grundy=[found.grundy[index] for index in order] if found.grundy else None,
    )


def _with_heap_rule(found: Pattern) -> Pattern:
    """Return the pattern with its rule added, for an option that is a tuple of heaps."""
    pairs = zip(found.sizes, found.results, strict=True)
    is_loss = {size: result == LOSS for size, result in pairs}
    grundy = dict(zip(found.sizes, found.grundy, strict=True)) if found.grundy else {}
    return attrs.evolve(found, rule=heaps.by_heaps(is_loss, grundy))
