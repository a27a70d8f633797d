"""Kaggle's ConnectX: `agent(observation, configuration)` returns a column, counted from 0."""

import numbers
import reprlib
from collections.abc import Callable
from typing import Any

from turnkit import Game, IllegalMove
from turnkit_classroom.forms.calls import Form

PARAMETERS = ({"observation", "obs"}, {"configuration", "config", "conf"})
ACT_SECONDS, OVERAGE_SECONDS = 2, 60
"""Kaggle's own allowance for each move, and its reserve for a whole match."""


class Struct(dict[str, Any]):
    """Agents read both `observation.board` and `observation["board"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}")
        return self[name]


def is_connect_four(game: Any) -> bool:
    if not (hasattr(game, "rows") and isinstance(getattr(game, "columns", None), int)):
        return False
    start, columns = game.start(), range(1, game.columns + 1)
    view = game.view(start)
    is_empty = isinstance(view, tuple) and set(view) == {"." * game.columns}
    return is_empty and set(game.moves(start)) == set(columns)


def has_its_parameters(names: list[str]) -> bool:
    """An agent that never looks at its arguments can be told by nothing else."""
    return all(name in usual for name, usual in zip(names, PARAMETERS, strict=False))


def agent(game: Game[Any, Any], count: int, time_limit: Callable[[], float | None]) -> Form:
    """The form for an agent with `count` positional parameters, with defaults or without.

    Kaggle lets a move take `actTimeout` plus `remainingOverageTime`. Under a time limit there is
    no reserve, so the agent is told the limit and an overage time of 0.
    """

    def arguments(state: Any) -> tuple[Any, ...]:
        limit = time_limit()
        act, overage = (ACT_SECONDS, OVERAGE_SECONDS) if limit is None else (limit, 0)
        rows: Any = game.view(state)
        board = [".XO".index(cell) for row in rows for cell in row]
        step, mark = len(board) - board.count(0), game.turn(state) + 1
        observation = Struct(board=board, mark=mark, step=step, remainingOverageTime=overage)
        configuration = Struct(rows=len(rows), columns=len(rows[0]), inarow=4, episodeSteps=1000)
        configuration.update(actTimeout=act, timeout=act, agentTimeout=overage, runTimeout=1200)
        return (observation, configuration)[:count]

    def read(state: Any, answer: Any) -> int:
        free = sorted(column - 1 for column in game.moves(state))
        if isinstance(answer, numbers.Integral) and answer in free:
            return int(answer) + 1
        shown = "None (is a return missing?)" if answer is None else reprlib.repr(answer)
        choices = ", ".join(map(str, free))
        raise IllegalMove(f"{shown} is not an open column, from 0. Choose from: {choices}.")

    return Form("connectx", "f(observation, configuration)", arguments, read)
