"""The pictures beside a search's frontier.

In a maze, all pictures are one map with a token at different places. The whole search can then be
shown on that map. For any other puzzle, each step shows the position that is expanded.
"""

import collections
import itertools
from typing import Any

import attrs

from turnkit import LimitReached
from turnkit.drawing import Artist, Picture
from turnkit_textbook.best_first import Expansion, Node
from turnkit_textbook.pages.layout import FOREVER, Markup, during, tag

FEWEST_PICTURES = 5
"""Fewer pictures than this can't show what is the map and what is the token."""
MAX_ELEMENTS = 5_000
"""The most shapes and texts in the picture of one position."""
_LEGEND = (
    "The token stands on the place that is being expanded. Grey places have been expanded, and "
    "yellow ones are on the frontier. Green is the way."
)


def pictures(artist: Artist, steps: list[Expansion], solution: list[Node]) -> Markup:
    """Return the pictures of all the steps."""
    if len(artist.position(steps[0].node.state).elements) > MAX_ELEMENTS:
        raise LimitReached(
            f"A position's picture has over {MAX_ELEMENTS:,} parts. Try a smaller one."
        )
    expanded = {step.node.state: artist.position(step.node.state) for step in steps}
    background = _background(list(expanded.values()))
    if background is None:
        frames = [
            during(number, number + 1, "div", Markup(expanded[step.node.state].svg))
            for number, step in enumerate(steps)
        ]
        return tag("div", *frames, class_="picture")

    in_background = set(background.elements)

    def token(state: Any) -> Markup:
        picture = expanded.get(state) or artist.position(state)
        return Markup("".join(each for each in picture.elements if each not in in_background))

    tokens = []
    for state, changes in _changes(steps, solution).items():
        for (since, style), (until, _) in itertools.pairwise([*changes, (FOREVER, "")]):
            tokens.append(during(since, until, "g", token(state), class_=style))
    whole = attrs.evolve(background, elements=(*background.elements, *tokens))
    return tag("div", Markup(whole.svg), tag("p", _LEGEND, class_="legend"), class_="picture")


def _background(drawn: list[Picture]) -> Picture | None:
    """Return what most of the pictures show, if each adds to that only a token of its own."""
    if len(drawn) < FEWEST_PICTURES or not drawn[0].is_drawn:
        return None
    uses = collections.Counter(
        each for picture in drawn for each in dict.fromkeys(picture.elements)
    )
    common = tuple(each for each in uses if uses[each] > len(drawn) / 2)
    own_counts = {sum(uses[each] == 1 for each in picture.elements) for picture in drawn}
    (own_count, *others) = own_counts
    if others or own_count == 0 or len(common) + own_count * len(drawn) != len(uses):
        return None
    return attrs.evolve(drawn[0], elements=common)


def _changes(steps: list[Expansion], solution: list[Node]) -> dict[Any, list[tuple[int, str]]]:
    """Return, for each position, the steps at which its token changes, with its new style."""
    changes: dict[Any, list[tuple[int, str]]] = collections.defaultdict(list)
    for number, step in enumerate(steps):
        for child in step.children:
            changes[child.state].append((number, "waiting"))
        if number > 0:
            changes[step.node.state] += [(number, "current"), (number + 1, "expanded")]
    last = len(steps) - 1
    for node in solution:
        earlier = [change for change in changes[node.state] if change[0] < last]
        changes[node.state] = [*earlier, (last, "solution")]
    return changes
