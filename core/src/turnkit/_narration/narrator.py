"""Puts a game's play into words: the game's own if it has any, and else plain ones."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import attrs

from turnkit._api.game import CHANCE, seat_name
from turnkit._api.hidden import DID, SAW, AnyGame, HiddenGame, Memory, views_since_move
from turnkit._api.narrated import Described
from turnkit._base.errors import describe
from turnkit._base.text import in_words, shorten
from turnkit._narration.sentences import Sentence, Voice

MAX_LENGTH = 400
"""The most characters in a sentence."""

_RULES_BEHIND = {
    "side_name": (),
    "describe_rules": ("start", "moves", "apply", "outcome", "is_solved"),
    "describe_chance": ("apply",),
    "describe_move": ("apply",),
    "describe_news": ("apply", "observe"),
    "describe_outcome": ("outcome", "is_solved"),
}
"""For each method that describes something, the rules that it describes."""


class Episode(NamedTuple):
    """One step of a hidden match, as one seat knows it."""

    sentence: Sentence
    memory_length: int
    """How many entries the seat's memory has after this step."""


class Narrator:
    """The teller of one game's matches.

    If one of the game's methods fails, the narrator warns, and uses plain words in its place.
    """

    def __init__(self, game: AnyGame, warn: Callable[[str], None] = warnings.warn) -> None:
        self._game = game
        self._warn = warn
        self._own_methods = _methods_that_fit(game)

    @property
    def has_own_news(self) -> bool:
        """Whether the game says what a seat learns. If not, `story` only lists what it sees."""
        return "describe_news" in self._own_methods

    def side(self, seat: int) -> str:
        """Return the name of a seat's side, such as "black". It is empty if there is none."""
        return self._ask("side_name", seat) or ""

    def rules(self) -> str:
        """Return the rules in words, with an empty line between paragraphs."""
        return self._ask("describe_rules") or inspect.cleandoc(type(self._game).__doc__ or "")

    def move(self, state: Any, move: Any) -> Sentence:
        """Return the sentence for a move, for a reader who may see everything."""
        game = self._game
        seat = game.turn(state)
        name = str(game.format_move(state, move))
        if seat == CHANCE:
            words = self._ask("describe_chance", state, move)
            return _sentence(words) if words else Sentence("Chance gives ", name)
        known = game.observe(state, seat) if isinstance(game, HiddenGame) else state
        return self.choice(seat, known, move, name)

    def choice(self, seat: int, known: Any, move: Any, name: str) -> Sentence:
        """Return the sentence for a seat's move. `known` is the state, or the seat's view."""
        mover = f"[{seat_name(seat)}]"
        words = self._ask("describe_move", known, move)
        return _sentence(f"{mover} {words}") if words else Sentence(f"{mover} play[s] ", name)

    def advice(self, seat: int, known: Any, move: Any, name: str) -> str:
        """Return a move as an instruction, such as "take 2"."""
        sentence = self.choice(seat, known, move, name)
        return sentence.without_full_stop(Voice((), you=seat)).removeprefix("You ")

    def outcome(self, state: Any, seat: int = 0) -> Sentence:
        """Return why a finished game has its result. In a hidden game, `seat` is who asks."""
        if isinstance(self._game, HiddenGame):
            words = self._ask("describe_outcome", self._game.observe(state, seat), seat)
        else:
            words = self._ask("describe_outcome", state)
        return _sentence(words or "")

    def story(self, seat: int, memory: Memory, move_names: Iterable[str]) -> list[Episode]:
        """Return a hidden match as one seat knows it. `move_names` are of the seat's own moves."""
        names = iter(move_names)
        episodes: list[Episode] = []
        view = memory[0][1]
        for index in range(1, len(memory)):
            kind, fact = memory[index]
            if kind == DID:
                sentence = self.choice(seat, view, fact, next(names))
            else:
                sentence = self.news(seat, memory, index)
                view = fact
            if sentence.marked:
                episodes.append(Episode(sentence, index + 1))
            elif episodes:  # There is nothing to add to the step before.
                episodes[-1] = episodes[-1]._replace(memory_length=index + 1)
        return episodes

    def news(self, seat: int, memory: Memory, index: int) -> Sentence:
        """Return what a seat of a hidden game learns from the view at this index of its memory."""
        _, after = memory[index]
        before = next(memory[each][1] for each in reversed(range(index)) if memory[each][0] == SAW)
        kind, fact = memory[index - 1]
        words = self._ask("describe_news", before, after, seat, fact if kind == DID else None)
        if words is not None:
            return _sentence(words)
        changes = shorten(_changes(before, after), MAX_LENGTH)
        return Sentence(f"[{seat_name(seat)}] see[s] ", changes)

    def latest_news(self, seat: int, memory: Memory) -> list[Sentence]:
        """Return what a seat has learned since its own last move."""
        first = len(memory) - len(views_since_move(memory))
        sentences = [self.news(seat, memory, index) for index in range(first, len(memory))]
        return [sentence for sentence in sentences if sentence.marked]

    def _ask(self, method: str, *arguments: Any) -> str | None:
        """Return the text from one of the game's own methods, or None if there is none."""
        if method not in self._own_methods:
            return None
        try:
            words = getattr(self._game, method)(*arguments)
            if isinstance(words, str) and "[p0" in words:
                problem = "it wrote [p0], but the first seat is [p1]"
            elif words is None or isinstance(words, str):
                return words
            else:
                problem = f"it must return text, and not {type(words).__name__}"
        except Exception as error:  # A description is the author's code, and must not end a match.
            is_secret = isinstance(self._game, HiddenGame)  # The error's text may name a card.
            problem = type(error).__name__ if is_secret else describe(error)
        self._own_methods.discard(method)
        name = f"{type(self._game).__name__}.{method}"
        self._warn(f"{name} has failed, so plain words are used: {problem}")
        return None


def _sentence(words: str) -> Sentence:
    return Sentence(shorten(words.strip(), MAX_LENGTH))


def _methods_that_fit(game: AnyGame) -> set[str]:
    """Return the names of the game's own describing methods.

    A subclass may change a rule and inherit the old rule's description. That description could be
    wrong, so it is left out.
    """
    if not isinstance(game, Described):
        return set()
    fitting = set()
    for method, rules in _RULES_BEHIND.items():
        for cls in type(game).__mro__:
            if method in vars(cls):
                if cls.__module__ != Described.__module__:
                    fitting.add(method)
                break
            if any(rule in vars(cls) for rule in rules):
                break
    return fitting


def _changes(before: Any, after: Any) -> str:
    """Return the fields in which a view has changed, or the whole view if it has no fields."""
    old_fields = _fields_of(before)
    changed = [
        f"{name.replace('_', ' ')}: {in_words(value)}"
        for name, value in _fields_of(after).items()
        if name not in old_fields or old_fields[name] != value
    ]
    return ", ".join(changed) or in_words(after)


def _fields_of(view: Any) -> dict[str, Any]:
    """Return the fields of a named tuple, an attrs class or a dataclass. Other views have none."""
    if hasattr(view, "_asdict"):
        return dict(view._asdict())
    if attrs.has(type(view)):
        return attrs.asdict(view, recurse=False)
    return {name: getattr(view, name) for name in getattr(view, "__dataclass_fields__", ())}
