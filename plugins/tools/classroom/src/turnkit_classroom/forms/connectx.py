"""Kaggle's ConnectX: `agent(observation, configuration)` returns a column, counted from 0."""

import numbers
from collections.abc import Callable
from typing import Any

from turnkit import Game, IllegalMove
from turnkit_classroom.forms.calls import Form
from turnkit_classroom.wording import shown_answer

PARAMETERS = ({"observation", "obs"}, {"configuration", "config", "conf"})
"""The usual names of an agent's first and second parameters."""
ACT_SECONDS = 2
"""Kaggle's own allowance for each move."""
OVERAGE_SECONDS = 60
"""Kaggle's own reserve for a whole match."""
_CELL_NUMBERS = {".": 0, "X": 1, "O": 2}


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too, as agents write `obs.board` or `obs["board"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}")
        return self[name]


def is_connect_four(game: Any) -> bool:
    """Does the game look like Connect Four: an empty grid, with a move for each column, from 1?"""
    if not (hasattr(game, "rows") and isinstance(getattr(game, "columns", None), int)):
        return False
    start = game.start()
    view = game.view(start)
    is_empty_grid = isinstance(view, tuple) and set(view) == {"." * game.columns}
    return is_empty_grid and set(game.moves(start)) == set(range(1, game.columns + 1))


def has_its_parameters(names: list[str]) -> bool:
    """Are these Kaggle's names? Nothing else shows an agent that ignores its arguments."""
    return all(name in usual for name, usual in zip(names, PARAMETERS, strict=False))


def agent(game: Game[Any, Any], count: int, time_limit: Callable[[], float | None]) -> Form:
    """Return the form for an agent with `count` positional parameters, with defaults or without.

    Kaggle lets a move take `actTimeout` plus `remainingOverageTime`. Under a time limit there is
    no reserve, so the agent is told the limit and an overage time of 0.
    """

    def arguments(state: Any) -> tuple[Any, ...]:
        limit = time_limit()
        act_seconds = ACT_SECONDS if limit is None else limit
        overage_seconds = OVERAGE_SECONDS if limit is None else 0
        rows: Any = game.view(state)
        board = [_CELL_NUMBERS[cell] for row in rows for cell in row]
        observation = Struct(
            board=board,
            mark=game.turn(state) + 1,
            step=len(board) - board.count(0),
            remainingOverageTime=overage_seconds,
        )
        configuration = Struct(
            rows=len(rows),
            columns=len(rows[0]),
            inarow=4,
            episodeSteps=1000,
            actTimeout=act_seconds,
            timeout=act_seconds,
            agentTimeout=overage_seconds,
            runTimeout=1200,
        )
        return (observation, configuration)[:count]

    def read(state: Any, answer: Any) -> int:
        open_columns = sorted(column - 1 for column in game.moves(state))
        if isinstance(answer, numbers.Integral) and answer in open_columns:
            return int(answer) + 1
        choices = ", ".join(map(str, open_columns))
        raise IllegalMove(
            f"{shown_answer(answer)} is not an open column, from 0. Choose from: {choices}."
        )

    return Form("connectx", "f(observation, configuration)", arguments, read)
