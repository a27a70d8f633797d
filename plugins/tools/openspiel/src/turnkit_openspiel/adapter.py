"""Wraps an OpenSpiel game, whose states change in place, as a Turnkit game."""

import contextlib
import difflib
import functools
import os
import re
from collections.abc import Iterator, Sequence
from inspect import Parameter
from typing import Any

import attrs
import pyspiel

from turnkit import CHANCE, Game, HiddenGame, Rules, Unsupported
from turnkit.toolkit import options_class

_NOT_GIVEN = attrs.Factory(lambda: None)


class State:
    """An OpenSpiel state that is never changed.

    Two are equal if their histories are: a drawing may leave out a ko or a repetition count.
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
        return 1000 + 24 * len(self.history)  # The solver's memory limit can't see into C++.

    def __repr__(self) -> str:
        return f"State(history={self.history})"


@attrs.frozen(slots=False)
class SpielRules(Rules[State, int]):
    """The base of every wrapped game. A subclass's fields are its parameters."""

    _rules: Any = attrs.field(init=False, default=None, repr=False, eq=False)

    def load(self) -> Any:
        raise NotImplementedError

    def __attrs_post_init__(self) -> None:
        try:
            with _quiet():
                rules = self.load()
                rules.new_initial_state()
        except (pyspiel.SpielError, IndexError, TypeError) as error:
            raise ValueError(f"OpenSpiel says: {' '.join(str(error).split())}") from error
        _refuse_other_kinds(rules.get_type())
        if isinstance(self, Game) and _is_hidden(rules.get_type()):
            raise Unsupported("With these options the game hides information. Leave them out.")
        seats, payoffs = rules.num_players(), (rules.min_utility(), rules.max_utility())
        vars(self).update(_rules=rules, seats=seats, payoff_range=payoffs)

    def start(self) -> State:
        return State(self._rules.new_initial_state())

    def turn(self, state: State) -> int:
        return CHANCE if state.inner.is_chance_node() else max(0, int(state.inner.current_player()))

    def moves(self, state: State) -> Sequence[int]:
        return list(state.inner.legal_actions())

    def chances(self, state: State) -> Sequence[tuple[int, float]]:
        return list(state.inner.chance_outcomes())

    def apply(self, state: State, move: int) -> State:
        return State(state.inner.child(move))

    def outcome(self, state: State) -> Sequence[float] | None:
        return tuple(state.inner.returns()) if state.inner.is_terminal() else None

    def format_move(self, state: State, move: int) -> str:
        return _names(self, state)[move]

    def parse_move(self, state: State, text: str) -> int:
        """Any name may have its action's number after it, as some in records have."""
        name, _, number = text.strip().rpartition("#")
        if number.isdecimal() and _names(self, state).get(int(number)) == name:
            return int(number)
        return super().parse_move(state, text)


@attrs.frozen(slots=False)
class SpielGame(SpielRules, Game[State, int]):
    def view(self, state: State) -> str:
        return str(state.inner).rstrip()


@attrs.frozen(slots=False)
class HiddenSpielGame(SpielRules, HiddenGame[State, int]):
    def observe(self, state: State, seat: int) -> str:
        """Its information state is whole, while an observation may leave out another's move."""
        if self._has_information_states:
            return str(state.inner.information_state_string(seat)).rstrip()
        return str(state.inner.observation_string(seat)).rstrip()

    @functools.cached_property
    def _has_information_states(self) -> bool:
        return bool(self._rules.get_type().provides_information_state_string)

    def render(self, state: State) -> str:
        return str(state.inner).rstrip()


@functools.lru_cache(maxsize=8)
def _names(game: SpielRules, state: State) -> dict[int, str]:
    """OpenSpiel's names without spaces or commas, and numbered where two moves share one."""
    inner = state.inner
    names = {
        action: re.sub(r"[\s,]+", "_", inner.action_to_string(action).strip())
        for action in inner.legal_actions()
    }
    taken = list(names.values())
    if len(set(taken)) == len(taken) and all(taken):
        return names
    return {a: n if n and taken.count(n) == 1 else f"{n}#{a}" for a, n in names.items()}


@functools.cache
def game_class(name: str) -> type:
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        playable = [each for each, kind in kinds.items() if not _objection(kind)]
        near = difflib.get_close_matches(name, playable) or sorted(playable)
        raise Unsupported(f"OpenSpiel has no game '{name}'. Try spiel.{', spiel.'.join(near)}.")
    kind = kinds[name]
    _refuse_other_kinds(kind)
    defaults = {
        k: v
        for k, v in kind.parameter_specification.items()
        if isinstance(v, int | float | str) and k.isidentifier()
    }

    def load(self: Any) -> Any:
        # A default may depend on other parameters, so giving it can differ from leaving it out.
        # Where it does, a record has null for what was left out. Elsewhere it has every value.
        given = {k: v for k, v in self.arguments().items() if v is not None}
        rules = pyspiel.load_game(name, {k: v for k, v in given.items() if v != defaults[k]})
        as_given = rules if given.keys() == defaults.keys() else pyspiel.load_game(name, given)
        if as_given.get_parameters() == rules.get_parameters():
            for field in attrs.fields(type(self)):
                if field.init and getattr(self, field.name) is None:
                    vars(self)[field.name] = defaults[field.name.removesuffix("_")]
        else:
            rules = as_given
        is_simultaneous = rules.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
        return pyspiel.convert_to_turn_based(rules) if is_simultaneous else rules

    usual = ", ".join(f"{key}={value}" for key, value in defaults.items())
    return options_class(
        f"spiel.{name}",
        HiddenSpielGame if _is_hidden(kind) else SpielGame,
        [
            Parameter(k, Parameter.KEYWORD_ONLY, default=_NOT_GIVEN, annotation=type(v) | None)
            for k, v in defaults.items()
        ],
        flag=lambda key: key.replace("_", "-"),
        doc=f"{kind.long_name}, from OpenSpiel.\n\nThe defaults: {usual or 'none'}.",
        load=load,
    )


def _is_hidden(kind: Any) -> bool:
    is_open = kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
    return not (is_open and kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL)


def _objection(kind: Any) -> str | None:
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        return "it is a mean-field game"
    is_told = kind.provides_information_state_string or kind.provides_observation_string
    if _is_hidden(kind) and not is_told:
        return "it doesn't say what a seat sees"
    if kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        return "it hides its probabilities"
    return None if kind.default_loadable else "it wraps another game or a file"


def _refuse_other_kinds(kind: Any) -> None:
    if objection := _objection(kind):
        name = kind.short_name
        raise Unsupported(f"spiel.{name} can't be played, because {objection}. Choose another.")


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """OpenSpiel prints each error from C++ as well as raising it."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
