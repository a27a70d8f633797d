"""Compares a name in a gradebook with a label: the same name as it appears in a file's name."""

import enum
import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
"""Unicode's combining accents, which normalisation splits off their letters."""


class Closeness(enum.IntEnum):
    """How closely a label gives a name. The smaller is the closer."""

    EXACT = 0
    SAME_WORDS = 1
    """Only the punctuation differs."""
    REORDERED = 2
    SHORTENED = 3
    """The label lacks accents or signs, or its words are run together."""


def _without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def _without_signs(text: str) -> str:
    """Return only a text's letters (L), the marks on them (M) and its digits (N)."""
    return "".join(sign for sign in text if unicodedata.category(sign)[0] in "LMN")


def letters(text: str) -> str:
    """Return a name without case, accents, spaces and punctuation. Other scripts keep marks."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _without_signs(unicodedata.normalize("NFC", text))


def words(name: str) -> list[str]:
    """Return the `letters` of each word of a name."""
    found = [letters(word) for word in re.split(r"[\s,_.-]+", name)]
    return [word for word in found if word]


def spellings(name: str) -> set[str]:
    """Return a whole name's letters with each word first: `adalovelace` and `lovelaceada`."""
    return _rotations(words(name))


def _rotations(parts: list[str]) -> set[str]:
    """Return the parts joined, beginning at each part in turn and wrapping round."""
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def _in_file_name(name: str) -> str:
    """Return a name in lower case, without the signs that systems keep out of a file's name."""
    name = re.sub(r"""[&<>"`|':/\\]""", "", unicodedata.normalize("NFC", name))
    return " ".join(name.replace("_", " ").split()).casefold()


def _accented_words(name: str) -> list[str]:
    """Return a name's words as a file's name would have them, accents included."""
    return re.findall(r"[^\s,.-]+", _in_file_name(name))


def closeness(label: str, name: str, system: str) -> Closeness | None:
    """Return how closely `label` gives `name`; None if `system` would not have changed it so.

    Moodle keeps a name's words and accents. Canvas runs the words together. A person may do that
    too, or type no accents, but a label that has spaces or accents is taken at its word.
    """
    surname, _, first_name = name.partition(",")
    orders = [name, f"{first_name} {surname}"]
    if _in_file_name(label) in [_in_file_name(order) for order in orders]:
        return Closeness.EXACT
    label_words = _accented_words(label)
    name_words = _accented_words(name)
    if label_words in [_accented_words(order) for order in orders]:
        return Closeness.SAME_WORDS
    if sorted(label_words) == sorted(name_words):
        return Closeness.REORDERED
    if system == "moodle":
        return None

    if system == "canvas":
        name_words = [_without_signs(word) for word in name_words]
    if label.isascii():
        name_words = [_without_accents(word) for word in name_words]
    if sorted(label_words) == sorted(name_words):
        return Closeness.SHORTENED
    may_be_run_together = system == "canvas" or len(label_words) == 1
    if may_be_run_together and "".join(label_words) in _rotations(name_words):
        return Closeness.SHORTENED
    return None


def is_part_of(label: str, name: str) -> bool:
    """Is the label made of some of the name's words, in any order? It may lack a middle name."""
    if not letters(label):
        return False
    name_words = words(name)
    # Each round takes one more word off the front of what is left, in every possible way.
    remainders = {letters(label)}
    for _ in name_words:
        remainders |= {rest.removeprefix(word) for rest in remainders for word in name_words}
    return "" in remainders


def is_ascii_form(label: str, name: str) -> bool:
    """Is the label the name with all but its ASCII letters dropped, as in a Canvas quiz?"""
    parts = [re.sub("[^a-z0-9]", "", part) for part in re.split(r"[\s,]+", name.lower())]
    return letters(label) in _rotations(parts)


def is_garbled_form(label: str, name: str) -> bool:
    """Could a code page have made the name from the label? Only ASCII letters can be compared."""
    parts = [_ascii_outline(part) for part in re.split(r"[ ,]+", name)]
    return _ascii_outline(label) in _rotations(parts)


def _ascii_outline(text: str) -> str:
    """Return a text's ASCII letters and digits, with `?` for each character outside ASCII."""
    text = re.sub(r"[^\x00-\x7f]", "?", unicodedata.normalize("NFC", text))
    return re.sub("[^a-z0-9?]", "", text.lower())
