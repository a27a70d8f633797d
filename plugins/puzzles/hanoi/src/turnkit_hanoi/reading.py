"""Reads moves as students write them: as pairs, or as sentences."""

import re
import string
from typing import Any

Pair = tuple[str, str]
"""The names of a move's source and target, in capitals."""

MAX_SENTENCE = 300
"""How many characters of a line are searched for a move."""

_NOUN = r"(?:the|peg|rod|tower|pole|stack|pillar|needle|post|source|destination)"
_PEG = rf"""[\s:]+(?:{_NOUN}[\s:]+)*['"]?(?!(?:to|onto|from)\b)(\w+)"""
"""What follows `from` or `to`: any words such as `the peg`, and then the peg's name."""
_FROM = re.compile(rf"\bfrom{_PEG}", re.IGNORECASE)
_LAST_TO = re.compile(rf".*\b(?:to|onto|on){_PEG}", re.IGNORECASE)
_ARROW = re.compile(r"(\w+)\s*(?:-+>|=+>|→|\bto\b)\s*(\w+)")
_NUMBERED_DISC = re.compile(r"\b(?:dis[ck]o?|ring|step)\s*#?\d+", re.IGNORECASE)
_SHORT_NAMES = (r"\b[A-Z]\b", r"\b\d{1,5}\b", r"\b[a-z]\b")
"""The patterns for a peg's name that stands alone, the likeliest first."""
_HEADING_WORDS = re.compile(r"dis[ck]s|moves|steps", re.IGNORECASE)


def pegs_of(move: Any) -> Pair | None:
    """Return the two pegs of `"A-D"`, `("A", "D")`, `(0, 3)`, `(disc, from, to)` or a sentence."""
    if isinstance(move, str):
        move = list(move) if len(move) == 2 else _names_in_sentence(move)
    if not isinstance(move, list | tuple) or len(move) not in (2, 3):
        return None
    source = str(move[-2]).upper()
    target = str(move[-1]).upper()
    if re.fullmatch(r"\w+", source) and re.fullmatch(r"\w+", target):
        return source, target
    return None


def _names_in_sentence(text: str) -> list[str]:
    """Return the source and the target that a sentence names, or an empty list."""
    text = _NUMBERED_DISC.sub("", text[:MAX_SENTENCE])  # In `disc 3`, the 3 is no peg.
    source = _FROM.search(text)
    target = _LAST_TO.match(text) if source else None
    if source and target:
        return [source[1], target[1]]
    for pattern in _SHORT_NAMES:
        names = re.findall(pattern, text)
        if len(names) >= 2:
            return names[-2:]
    arrow = _ARROW.search(text)
    return list(arrow.groups()) if arrow else []


def moves_in_text(text: str) -> list[str]:
    """Return the moves in some printed text: its lines that name two pegs."""
    lines = [line.strip() for line in text.splitlines() if pegs_of(line.strip())]
    if len(lines) == 1 and text.count("->") > 1:  # All the moves are on one line.
        return [f"{source}-{target}" for source, target in _ARROW.findall(text)]
    # A shortest solution has an odd length, so one line of an even number may be no move.
    if lines and len(lines) % 2 == 0:
        return _without_heading(lines)
    return lines


def _without_heading(lines: list[str]) -> list[str]:
    """Return the lines without a first or a last one such as `3 discs, from A to C:`.

    Such a line speaks of discs or moves, and is worded unlike any other.
    """
    wordings = [re.sub(r"\b(\d+|[A-Z])\b", "", line) for line in lines]

    def is_heading(index: int) -> bool:
        return wordings.count(wordings[index]) == 1 and bool(_HEADING_WORDS.search(lines[index]))

    if is_heading(0):
        return lines[1:]
    if is_heading(-1):
        return lines[:-1]
    return lines


def are_usual(pair: Pair) -> bool:
    """Is each peg named by one letter or by a small number, and not as `left` or `spare`?"""
    return all(re.fullmatch(r"[A-Z]|[0-9]{1,2}", name) for name in pair)


def renamed(pairs: list[Pair], ends: Pair | None, pegs: int) -> list[str]:
    """Return the moves as text like `A-D`, in a puzzle with so many pegs.

    `ends` are the student's names for the first and the last peg, if those are known. The other
    pegs get the letters between, in the order in which they turn up.
    """
    letters = string.ascii_uppercase
    letter_for = {}
    if ends is not None:
        first, last = ends
        letter_for = {first: "A", last: letters[pegs - 1]}
    # Any peg too many gets a letter beyond the last peg's, so that its moves are illegal.
    unused_letters = iter(letters[1 : pegs - 1] + letters[pegs:])
    for pair in pairs:
        for name in pair:
            if name not in letter_for:
                letter_for[name] = next(unused_letters, "Z")
    return [f"{letter_for[source]}-{letter_for[target]}" for source, target in pairs]


def all_pairs(moves: list[Any]) -> list[Pair] | None:
    """Return the pegs of every move, or None if one of them can't be read."""
    pairs = []
    for move in moves:
        pair = pegs_of(move)
        if pair is None:
            return None
        pairs.append(pair)
    return pairs
