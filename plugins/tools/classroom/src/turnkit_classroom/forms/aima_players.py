"""Any game of two seats, as the players in aima-python expect to see it."""

from collections.abc import Iterator
from typing import Any

import attrs

from turnkit import CHANCE, Game, Unsupported
from turnkit.toolkit import checked_chances
from turnkit_classroom.forms.adapted import past_chance


def _player_to_move(game: Game[Any, Any], state: Any) -> str:
    """Return the book's name for the player to move: `MAX` or `MIN`."""
    if game.seats > 2:
        raise Unsupported("An aima player needs a game with two seats. Choose such a game.")
    return "MAX" if game.turn(state) == 0 else "MIN"


def _utility(game: Game[Any, Any], state: Any, player: str) -> float:
    """Return a player's payoff at an end, and 0 before it."""
    payoffs = game.outcome(state)
    if not payoffs:
        return 0.0
    return payoffs[0] if player == "MAX" else payoffs[-1]


class GameNames:
    """A mixin with the book's method names, on the game's own states. A move rolls any dice."""

    __slots__ = ()
    __wrapped__: Game[Any, Any]

    @property
    def initial(self) -> Any:
        return past_chance(self.__wrapped__, self.__wrapped__.start())

    def to_move(self, state: Any) -> str:
        return _player_to_move(self.__wrapped__, state)

    def actions(self, state: Any) -> list[Any]:
        return [] if self.terminal_test(state) else list(self.__wrapped__.moves(state))

    def result(self, state: Any, move: Any) -> Any:
        return past_chance(self.__wrapped__, self.__wrapped__.apply(state, move))

    def terminal_test(self, state: Any) -> bool:
        return self.__wrapped__.outcome(state) is not None

    def utility(self, state: Any, player: str) -> float:
        return _utility(self.__wrapped__, state, player)

    def display(self, state: Any) -> None:
        print(self.__wrapped__.render(state))

    is_terminal = terminal_test


@attrs.frozen
class State:
    """A position, with the player to move as an attribute, as the book's states have it."""

    board: Any
    to_move: str | None


@attrs.frozen
class Roll:
    """All that chance does between two moves: where it leads, and how likely that is."""

    after: Any
    probability: float


@attrs.frozen
class StochasticGame:
    """The book's `StochasticGame`, for players that read `state.to_move` or weigh the dice.

    In the book chance follows every move, so a move that no dice follow gets one certain roll.
    """

    _game: Game[Any, Any]

    def state_of(self, position: Any) -> State:
        """Return one of the game's own states as the book would have it."""
        game = self._game
        has_mover = game.outcome(position) is None and game.turn(position) != CHANCE
        return State(position, _player_to_move(game, position) if has_mover else None)

    @property
    def initial(self) -> State:
        return self.state_of(self._game.start())

    def to_move(self, state: State) -> str | None:
        return state.to_move

    def actions(self, state: State) -> list[Any]:
        if self.terminal_test(state):
            return [None] if isinstance(state, _EndedByChance) else []
        if state.to_move is None:
            raise Unsupported("Chance moves next, so the search must use game.chances(state).")
        return list(self._game.moves(state.board))

    def result(self, state: State, move: Any) -> State:
        if isinstance(state, _EndedByChance):
            return self.state_of(state.board)
        return self.state_of(self._game.apply(state.board, move))

    def chances(self, state: State) -> list[Roll]:
        return list(self._rolls(state.board))

    def outcome(self, state: State, roll: Roll) -> State:
        if self._game.outcome(roll.after) is not None:
            return _EndedByChance(roll.after, None)
        return self.state_of(roll.after)

    def probability(self, roll: Roll) -> float:
        return roll.probability

    def terminal_test(self, state: State) -> bool:
        return self._game.outcome(state.board) is not None

    def utility(self, state: State, player: str) -> float:
        return _utility(self._game, state.board, player)

    def display(self, state: State) -> None:
        print(self._game.render(state.board))

    is_terminal = terminal_test

    def _rolls(self, position: Any) -> Iterator[Roll]:
        """Yield each way in which chance may go on from here, until a player has to move."""
        game = self._game
        pending = [Roll(position, 1.0)]
        while pending:
            roll = pending.pop()
            if game.outcome(roll.after) is not None or game.turn(roll.after) != CHANCE:
                yield roll
                continue
            for move, share in checked_chances(game, roll.after):
                pending.append(Roll(game.apply(roll.after, move), roll.probability * share))


@attrs.frozen
class _EndedByChance(State):
    """An end that chance has brought about.

    The book looks for the end only after a move, so this state offers one that changes nothing.
    """
