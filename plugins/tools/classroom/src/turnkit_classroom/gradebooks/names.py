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


EXACT, SAME_WORDS, REORDERED, SHORTENED = range(4)
"""How closely a file's name gives a name, from the closest."""


def in_file_name(name: str) -> str:
    """A name without the signs that Moodle, like most systems, keeps out of a file's name."""
    name = re.sub(r"""[&<>"`|':/\\]""", "", unicodedata.normalize("NFC", name))
    return " ".join(name.replace("_", " ").split())


def _whole_words(name: str) -> list[str]:
    return re.findall(r"[^\s,.-]+", in_file_name(name).casefold())


def closeness(label: str, name: str, system: str) -> int | None:
    """How closely `label` gives `name`, or None if its source would not have changed it so.

    Moodle keeps a name's words and accents. Canvas runs the words together. A person may do that
    too, or type no accents, but a label that has spaces or accents is taken at its word.
    """
    last, _, first = name.partition(",")
    forms = [name, f"{first} {last}"]
    if in_file_name(label).casefold() in [in_file_name(form).casefold() for form in forms]:
        return EXACT
    given, own = _whole_words(label), _whole_words(name)
    if given in map(_whole_words, forms):
        return SAME_WORDS
    if sorted(given) == sorted(own):
        return REORDERED
    if system == "moodle":
        return None
    if system == "canvas":
        own = ["".join(c for c in word if unicodedata.category(c)[0] in "LMN") for word in own]
    if label.isascii():
        own = [_ACCENTS.sub("", unicodedata.normalize("NFKD", word)) for word in own]
    is_joined = system == "canvas" or len(given) == 1
    if sorted(given) == sorted(own) or (is_joined and "".join(given) in _rotations(own)):
        return SHORTENED
    return None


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
