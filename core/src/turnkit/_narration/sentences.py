"""Sentences that are worded for their reader: "You take 2" for one, "mcts takes 2" for another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_MARK = re.compile(
    r"""
      \[ p (?P<seat> [1-9]\d{0,2} ) (?P<possessive> 's )? \]    # [p1] or [p1's]
    | (?<=[a-z]) \[ (?P<ending> s | es ) \]                    # take[s] or pass[es]
    | \[ (?P<for_others> [a-z']+ ) \| (?P<for_you> [a-z']+ ) \]  # [has|have]
    """,
    re.VERBOSE,
)
_FULL_STOPS = (".", "!", "?")


class Voice(NamedTuple):
    """How one reader's sentences name the players."""

    names: Sequence[str]
    """What each seat's player is called."""
    you: int | None = None
    """The reader's own seat, if the reader has just one."""


class Sentence(NamedTuple):
    """Some words with the marks that `_api/narrated.py` describes. They may be empty."""

    marked: str = ""
    literal: str = ""
    """Text that follows, and in which nothing is a mark. A move's name may hold any brackets."""

    def told(self, voice: Voice) -> str:
        """Return the sentence as this reader gets it, with its full stop."""
        text = self.without_full_stop(voice)
        if not text or (text.endswith(_FULL_STOPS) and not self.literal):
            return text
        return f"{text}."

    def without_full_stop(self, voice: Voice) -> str:
        """Return the sentence as this reader gets it, for a line that goes on after it."""
        is_about_reader = False

        def replacement(mark: re.Match[str]) -> str:
            nonlocal is_about_reader
            if mark["ending"]:
                return "" if is_about_reader else mark["ending"]
            if mark["for_you"]:
                return mark["for_you"] if is_about_reader else mark["for_others"]
            seat = int(mark["seat"]) - 1
            if mark["possessive"]:
                return _possessive(seat, voice, mark)
            is_about_reader = seat == voice.you
            return _capitalized("you", mark) if is_about_reader else _name(seat, voice)

        return _MARK.sub(replacement, self.marked) + self.literal


def _name(seat: int, voice: Voice) -> str:
    return voice.names[seat] if seat < len(voice.names) else f"p{seat + 1}"


def _possessive(seat: int, voice: Voice, mark: re.Match[str]) -> str:
    return _capitalized("your", mark) if seat == voice.you else f"{_name(seat, voice)}'s"


def _capitalized(word: str, mark: re.Match[str]) -> str:
    """Return the word for this mark, with a capital letter if the mark begins a sentence."""
    before = mark.string[: mark.start()].rstrip()
    begins_sentence = not before or before.endswith(_FULL_STOPS)
    return word.capitalize() if begins_sentence else word
