"""A game and a puzzle that record what a search asks of them. Runs in the student's process."""

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from turnkit import Game, InformedPuzzle, Puzzle, toolkit
from turnkit_classroom.forms.calls import Form

__tracebackhide__ = True


class RecordingGame(Game[Any, Any]):
    """Another game's rules. Each record is a dict, which keeps the order of the first calls."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game
        self.expanded: dict[Any, None] = {}
        """The positions in which the search has made a move."""
        self.valued: dict[Any, None] = {}
        """The positions whose outcome or estimate it has asked for."""

    def __getattr__(self, name: str) -> Any:
        """Return one of the game's options, or a method of its own."""
        if name == "_game":  # An object that is being copied has no attributes yet.
            raise AttributeError(name)
        return getattr(self._game, name)

    def forget(self) -> None:
        self.expanded.clear()
        self.valued.clear()

    @property
    def seats(self) -> int:
        return self._game.seats

    @property
    def payoff_range(self) -> tuple[float, float] | None:
        return self._game.payoff_range

    def apply(self, state: Any, move: Any) -> Any:
        self.expanded[state] = None
        return self._game.apply(state, move)

    def outcome(self, state: Any) -> Any:
        self.valued[state] = None
        return self._game.outcome(state)

    def evaluate(self, state: Any, seat: int) -> float:
        self.valued[state] = None
        return self._game.evaluate(state, seat)

    def start(self) -> Any:
        return self._game.start()

    def turn(self, state: Any) -> int:
        return self._game.turn(state)

    def moves(self, state: Any) -> Any:
        return self._game.moves(state)

    def chances(self, state: Any) -> Any:
        return self._game.chances(state)

    def key(self, state: Any) -> Any:
        return self._game.key(state)

    def view(self, state: Any) -> Any:
        return self._game.view(state)

    def render(self, state: Any) -> str:
        return self._game.render(state)

    def format_move(self, state: Any, move: Any) -> str:
        return self._game.format_move(state, move)


class RecordingPuzzle(InformedPuzzle[Any, Any]):
    """Another puzzle's rules, from another start."""

    def __init__(self, puzzle: Puzzle[Any, Any], start: Any) -> None:
        self._puzzle = puzzle
        self._start = start
        self.expanded: list[Any] = []
        """Each position whose moves the search has asked for, as often as it has asked."""

    def __getattr__(self, name: str) -> Any:
        """Return one of the puzzle's options, or a method of its own."""
        if name == "_puzzle":  # An object that is being copied has no attributes yet.
            raise AttributeError(name)
        return getattr(self._puzzle, name)

    def forget(self) -> None:
        self.expanded.clear()

    def moves(self, state: Any) -> Any:
        self.expanded.append(state)
        return self._puzzle.moves(state)

    def start(self) -> Any:
        return self._start

    def apply(self, state: Any, move: Any) -> Any:
        return self._puzzle.apply(state, move)

    def is_solved(self, state: Any) -> bool:
        return self._puzzle.is_solved(state)

    def outcome(self, state: Any) -> Any:
        return self._puzzle.outcome(state)

    def cost(self, state: Any, move: Any) -> float:
        return toolkit.cost_of(self._puzzle, state, move)

    def heuristic(self, state: Any) -> float:
        return self._puzzle.heuristic(state) if isinstance(self._puzzle, InformedPuzzle) else 0

    def view(self, state: Any) -> Any:
        return self._puzzle.view(state)

    def render(self, state: Any) -> str:
        return self._puzzle.render(state)

    def format_move(self, state: Any, move: Any) -> str:
        return self._puzzle.format_move(state, move)


def starting_afresh(forms: Iterable[Form], forget: Callable[[], None]) -> Iterable[Form]:
    """Yield the forms, each of which first clears what the try in an earlier form has recorded."""
    for form in forms:

        def arguments(state: Any, form: Form = form) -> tuple[Any, ...]:
            given = form.arguments(state)
            forget()
            return given

        yield attrs.evolve(form, arguments=arguments)
