"""The contents of a `Parcel`, as the words that compiled code has written."""

from array import array
from typing import Any

import attrs

from turnkit_fast.compiler.library import wire
from turnkit_fast.functions.encoding import Decoder
from turnkit_fast.functions.surveying import Survey

_NAME = wire.text_words("opened")
"""The words begin with the name of the parcel's first field."""


@attrs.frozen(eq=False)
class Seal:
    """The words refer to no object. Only the `survey` knows what their constants' numbers mean."""

    words: "array[int]"
    survey: Survey

    def contents(self) -> Any:
        decoder = Decoder(self.words.tolist(), self.survey.objects, lambda number, cls: None)
        found = decoder.take()
        return dict(zip(found[::2], found[1::2], strict=True))["opened"]

    def bytes(self) -> bytearray | None:
        place = len(_NAME)
        if self.words[:place].tolist() != _NAME or wire.kind_of(self.words[place]) != wire.BYTES:
            return None
        count = wire.number_of(self.words[place])
        return bytearray(memoryview(self.words)[place + 1 :].cast("B")[:count])
