"""Sees whether a hand-in lets Turnkit do its work, and flags it if so. The mark is not touched.

A few of the questions are asked again, in a process that traces every call. `start` and `findings`
run in that process.
"""

import contextlib
import inspect
import os
import sys
from types import CodeType, FrameType
from typing import Any

import turnkit
from turnkit import toolkit
from turnkit_classroom.marking.grading_run import GradingRun, NotLoaded
from turnkit_classroom.marking.questions import spread
from turnkit_classroom.results import Flag

QUESTIONS = 3
_OWN_ESTIMATES = {"heuristic": "heuristic", "evaluation": "evaluate"}
"""For a task, the game's method that would do it for the student."""

_seen: dict[str, str] = {}
"""For each kind of flag, the first call that showed it."""


def flags(run: GradingRun) -> list[Flag]:
    """Return a flag for each kind of help that the hand-in is seen to take."""
    found: dict[str, str] = {}
    players = run.question_set.plugins.entries("player")
    arguments = (run.result.task, {_package(entry.thing.__module__) for entry in players})
    with contextlib.closing(run.unscored()) as watched, contextlib.suppress(NotLoaded):
        for request, as_player in spread(run.quick_requests, QUESTIONS):
            watched.close()
            watched.ask(lambda process: process.call(arguments, through=start), as_player=as_player)
            watched.ask(request, as_player=as_player)
            reply = watched.ask(
                lambda process: process.call((), through=findings), as_player=as_player
            )
            if not reply.fault:
                found = dict(reply.value) | found
    return [Flag(kind, message) for kind, message in found.items()]


def start(function: Any, game: Any, task: str, player_packages: set[str]) -> None:
    """From now on, note each suspect call of the student's, such as one into `player_packages`."""
    suspects = _suspects(game, task)
    games_modules = {cls.__module__ for cls in type(game).__mro__}
    suspect_packages = player_packages - {_package(type(game).__module__)}

    def trace(frame: FrameType, event: str, argument: Any) -> None:
        code = frame.f_code
        if code in suspects:
            kind, callee = suspects[code]
        elif _package(_module_of(frame)) in suspect_packages and code.co_name != "<module>":
            kind, callee = "solver", f"an installed player's {_module_of(frame)}.{code.co_qualname}"
        else:
            return
        caller = frame.f_back
        while caller and _module_of(caller).startswith("turnkit_classroom.forms"):
            caller = caller.f_back  # A form only hands the student's call on.
        if caller and _is_students(caller) and _module_of(caller) not in games_modules:
            place = f"{os.path.basename(caller.f_code.co_filename)}, line {caller.f_lineno}"
            _seen.setdefault(kind, f"{place}, calls {callee}.")

    sys.settrace(trace)


def findings(function: Any, game: Any) -> list[tuple[str, str]]:
    """Return each kind of flag that has been seen, with its evidence."""
    return list(_seen.items())


def _suspects(game: Any, task: str) -> dict[CodeType, tuple[str, str]]:
    """Return the code of each suspect function, with the kind of its flag and its name."""
    solvers: list[Any] = [turnkit.solve, turnkit.solve_puzzle, turnkit.solver, turnkit.play]
    solvers += [turnkit.Seat.solver, turnkit.Plugins.player, toolkit.costs_to_goal]
    suspects = {each.__code__: ("solver", f"Turnkit's {each.__qualname__}") for each in solvers}
    for kind, name in [("solver", "solution"), ("own-heuristic", _OWN_ESTIMATES.get(task, ""))]:
        method = inspect.unwrap(getattr(type(game), name, object))
        if inspect.isfunction(method):
            suspects[method.__code__] = (kind, f"the game's own {name}")
    return suspects


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


def _package(module: str) -> str:
    return module.partition(".")[0]


def _is_students(frame: FrameType) -> bool:
    """Is this code from the hand-in's own folder, which is the working directory?"""
    file = os.path.realpath(frame.f_code.co_filename)
    is_turnkits = _package(_module_of(frame)) in ("turnkit", "turnkit_classroom")
    is_installed = is_turnkits or "site-packages" in file
    return file.startswith(os.path.realpath(os.curdir)) and not is_installed
