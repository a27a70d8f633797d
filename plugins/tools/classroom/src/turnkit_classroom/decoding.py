"""Turns the bytes of a gradebook or of a student's file into text."""

import math

import attrs

CODE_PAGE = "latin_1"
"""Stands for every code page, since Latin-1 can decode any byte and encodes it back unchanged."""


@attrs.frozen
class Decoded:
    """Some text, and the encoding in which to write it back."""

    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    """Decode UTF-8, or UTF-16 with its byte order mark. Anything else is in some code page.

    The library is not asked which code page. A class list is too short for that guess: it takes
    `José` for Chinese or Arabic, and a misread name could lose a student their mark.
    """
    import charset_normalizer  # Only grading needs it.

    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16"], threshold=math.inf
    )
    match = matches.best()
    if match is None:
        return Decoded(data.decode(CODE_PAGE), CODE_PAGE)
    if match.encoding == "utf_8" and match.bom:
        return Decoded(str(match), "utf_8_sig")
    return Decoded(str(match), match.encoding)
