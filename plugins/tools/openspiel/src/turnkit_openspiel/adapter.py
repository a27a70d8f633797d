"""Wraps an OpenSpiel game, whose states change in place, as a Turnkit game."""

import collections
import contextlib
import functools
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import pyspiel

from turnkit import CHANCE, Game, HiddenGame, Rules, Unsupported
from turnkit_openspiel import kinds

STANDARD_ERROR = 2
BYTES_PER_STATE = 1000
BYTES_PER_MOVE = 24


class State:
    """An OpenSpiel state that is never changed.

    Two states are equal if the same moves have led to them. Comparing their text would not do,
    since that may leave out a ko or a count of repetitions.
    """

    __slots__ = ("history", "inner")

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self.history = tuple(inner.history())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.history == other.history

    def __hash__(self) -> int:
        return hash(self.history)

    def __deepcopy__(self, memo: object) -> "State":
        return State(self.inner.clone())

    def __sizeof__(self) -> int:
        """Return a rough size, for the solver's memory limit, which can't see into C++."""
        return BYTES_PER_STATE + BYTES_PER_MOVE * len(self.history)

    def __repr__(self) -> str:
        return f"State(history={self.history})"


@attrs.frozen(slots=False)
class SpielRules(Rules[State, int]):
    """The base of every wrapped game. The fields of a subclass are the game's parameters."""

    _rules: Any = attrs.field(init=False, default=None, repr=False, eq=False)
    """OpenSpiel's own game object."""

    def load(self) -> Any:
        """Return OpenSpiel's game object. Each subclass that `game_class` makes has this method."""
        raise NotImplementedError

    def __attrs_post_init__(self) -> None:
        try:
            with _without_standard_error():
                rules = self.load()
                rules.new_initial_state()  # Some bad parameters show only here.
        except (pyspiel.SpielError, IndexError, TypeError) as error:
            on_one_line = " ".join(str(error).split())
            raise ValueError(f"OpenSpiel says: {on_one_line}") from error
        kinds.check_playable(rules.get_type())
        if isinstance(self, Game) and kinds.is_hidden(rules.get_type()):
            raise Unsupported("With these options the game hides information. Leave them out.")
        # The object is frozen, so these go straight into its dict.
        vars(self).update(
            _rules=rules,
            seats=rules.num_players(),
            payoff_range=(rules.min_utility(), rules.max_utility()),
        )

    def start(self) -> State:
        return State(self._rules.new_initial_state())

    def turn(self, state: State) -> int:
        if state.inner.is_chance_node():
            return CHANCE
        return max(0, int(state.inner.current_player()))  # It is negative once the game is over.

    def moves(self, state: State) -> Sequence[int]:
        return list(state.inner.legal_actions())

    def chances(self, state: State) -> Sequence[tuple[int, float]]:
        return list(state.inner.chance_outcomes())

    def apply(self, state: State, move: int) -> State:
        return State(state.inner.child(move))

    def outcome(self, state: State) -> Sequence[float] | None:
        return tuple(state.inner.returns()) if state.inner.is_terminal() else None

    def format_move(self, state: State, move: int) -> str:
        return _move_names(self, state)[move]

    def parse_move(self, state: State, text: str) -> int:
        """Return the move with this name, which may have its action's number after a `#`.

        Stored records have that number on names that differ only in case, such as `bxc3` and
        `Bxc3` in chess.
        """
        name, _, number = text.strip().rpartition("#")
        if number.isdecimal() and _move_names(self, state).get(int(number)) == name:
            return int(number)
        return super().parse_move(state, text)


@attrs.frozen(slots=False)
class SpielGame(SpielRules, Game[State, int]):
    """A wrapped game of perfect information."""

    def view(self, state: State) -> str:
        return str(state.inner).rstrip()


@attrs.frozen(slots=False)
class HiddenSpielGame(SpielRules, HiddenGame[State, int]):
    """A wrapped game with hidden information, or with simultaneous moves."""

    def observe(self, state: State, seat: int) -> str:
        """Return the seat's information state if the game has those, and else its observation.

        The information state is better, since an observation may leave out another seat's move.
        """
        if self._has_information_states:
            return str(state.inner.information_state_string(seat)).rstrip()
        return str(state.inner.observation_string(seat)).rstrip()

    @functools.cached_property
    def _has_information_states(self) -> bool:
        return bool(self._rules.get_type().provides_information_state_string)

    def render(self, state: State) -> str:
        return str(state.inner).rstrip()


@functools.lru_cache(maxsize=8)
def _move_names(game: SpielRules, state: State) -> dict[int, str]:
    """Return the name of each legal action. The `game` is there as part of the cache's key.

    The names are OpenSpiel's, without the spaces and commas that separate moves in a list. A name
    that is empty, or that two actions share, gets the action's number, as in `pass#7`.
    """
    names = {}
    for action in state.inner.legal_actions():
        names[action] = re.sub(r"[\s,]+", "_", state.inner.action_to_string(action).strip())
    uses = collections.Counter(names.values())
    for action, name in names.items():
        if not name or uses[name] > 1:
            names[action] = f"{name}#{action}"
    return names


@contextlib.contextmanager
def _without_standard_error() -> Iterator[None]:
    """Silence standard error. OpenSpiel's C++ prints each error there as well as raising it."""
    saved = os.dup(STANDARD_ERROR)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, STANDARD_ERROR)
        yield
    finally:
        os.dup2(saved, STANDARD_ERROR)
        os.close(saved)
        os.close(nowhere)
