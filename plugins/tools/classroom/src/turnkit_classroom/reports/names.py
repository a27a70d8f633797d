"""Compares a name in a gradebook with the same name as it appears in a file's name."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def letters(text: str) -> str:
    """A name without its case, accents, spaces and punctuation. Other scripts keep their signs."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", text)
    return "".join(c for c in text if unicodedata.category(c)[0] in "LMN")


def words(name: str) -> list[str]:
    return list(filter(None, map(letters, re.split(r"[\s,_.-]+", name))))


def spellings(name: str) -> set[str]:
    """The letters of a whole name, with each of its words first: `adalovelace`, `lovelaceada`."""
    return _rotations(words(name))


def _rotations(parts: list[str]) -> set[str]:
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def is_part_of(short: str, name: str) -> bool:
    """Is `short` made of some of the name's words, in any order? A middle name may be left out."""
    rests = {letters(short)} - {""}
    parts = words(name)
    for _ in parts:
        rests |= {rest.removeprefix(part) for rest in rests for part in parts}
    return "" in rests


def is_ascii_form(short: str, name: str) -> bool:
    """Is `short` what is left of the name without its other letters, as in a Canvas quiz?"""
    parts = [re.sub("[^a-z0-9]", "", part) for part in re.split(r"[\s,]+", name.lower())]
    return letters(short) in _rotations(parts)


def is_garbled_form(short: str, name: str) -> bool:
    """Could a code page have made `name` from `short`? Only its ASCII letters can be compared."""

    def outline(text: str) -> str:
        text = re.sub(r"[^\x00-\x7f]", "?", unicodedata.normalize("NFC", text))
        return re.sub("[^a-z0-9?]", "", text.lower())

    return outline(short) in _rotations([outline(part) for part in re.split(r"[ ,]+", name)])
