"""Finds hand-ins that are nearly copies of each other, by the runs of syntax that they share.

This is document fingerprinting, as in Moss (Schleimer, Wilkerson and Aiken 2003). Code is read as
a sequence of syntax nodes, so layout, comments and the names of variables make no difference. Each
run of some nodes is a *fingerprint*. One counts for nothing if the starter code has it, or if many
hand-ins do, since it is then just the usual way to write something.
"""

import array
import ast
import collections
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from turnkit_classroom.oversight.scripts import Script, nodes_of

RUN_LENGTH = 15
"""How many nodes make a fingerprint. That is about two lines."""
FEWEST_SHARED = 60
"""Short answers are alike by chance. So many fingerprints are about ten lines."""
LEAST_SHARE = 0.7
MOST_FINGERPRINTS = 20_000
"""How many of one hand-in's fingerprints are compared. That is some 3,000 lines."""
FEWEST_FOR_USUAL, MOST_FOR_USUAL = 5, 20
"""A fingerprint is usual if a quarter of the class has it, within these bounds."""


class Match(NamedTuple):
    """A likeness between two hand-ins, which are known by their places in the class."""

    one: int
    other: int
    share: float
    """How many of the shorter one's telling fingerprints the longer one has too."""


def fingerprints(scripts: list[Script]) -> Iterator[tuple[int, str, int]]:
    """Yield each fingerprint, with the name of its script and its line there."""
    for script in scripts:
        run: collections.deque[str] = collections.deque(maxlen=RUN_LENGTH)
        line = 1
        for node in nodes_of(script.tree):
            line = getattr(node, "lineno", line)
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                run.clear()  # So the order of the functions makes no difference.
            if not isinstance(node, ast.expr_context):
                run.append(_token(node))
                if len(run) == RUN_LENGTH:
                    yield zlib.crc32(" ".join(run).encode(errors="replace")), script.name, line


def _token(node: ast.AST) -> str:
    """Return a node's kind, with what a copier can't freely change: a method, or a small number."""
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    if isinstance(node, ast.Constant) and isinstance(node.value, bool | None):
        return str(node.value)
    if isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value < 1000:
        return str(node.value)
    return type(node).__name__


def packed(scripts: list[Script], starter: set[int]) -> "array.array[int]":
    """Return a hand-in's different fingerprints, without the starter's, in little memory."""
    own = dict.fromkeys(each for each, _, _ in fingerprints(scripts) if each not in starter)
    return array.array("L", list(own)[:MOST_FINGERPRINTS])


def matches(class_prints: list["array.array[int]"]) -> list[Match]:
    """Return the pairs that are alike, the most alike first."""
    usual = min(MOST_FOR_USUAL, max(FEWEST_FOR_USUAL, len(class_prints) // 4))
    holders: dict[int, list[int]] = collections.defaultdict(list)
    for number, prints in enumerate(class_prints):
        for fingerprint in prints:
            if len(holders[fingerprint]) <= usual:
                holders[fingerprint].append(number)
    sizes = [sum(len(holders[each]) <= usual for each in prints) for prints in class_prints]

    found = []
    for one, prints in enumerate(class_prints):
        telling = [holders[each] for each in prints if len(holders[each]) <= usual]
        shared = collections.Counter(other for group in telling for other in group if other > one)
        for other, count in shared.items():
            share = count / min(sizes[one], sizes[other])
            if count >= FEWEST_SHARED and share >= LEAST_SHARE:
                found.append(Match(one, other, share))
    return sorted(found, key=lambda match: -match.share)


def shared_lines(scripts: list[Script], others: "array.array[int]") -> str:
    """Return the lines of the script that has most in common with another hand-in's prints."""
    wanted = set(others)
    lines_by_script: dict[str, list[int]] = collections.defaultdict(list)
    for fingerprint, name, line in fingerprints(scripts):
        if fingerprint in wanted:
            lines_by_script[name].append(line)
    name = max(lines_by_script, key=lambda name: len(lines_by_script[name]))
    return f"{name}, lines {min(lines_by_script[name])} to {max(lines_by_script[name])}"
