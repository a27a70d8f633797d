"""The routes: the page's files, and its JSON interface, which is private to it and may change.

The handlers run in the server's event loop. A game's rules can be slow, so whatever calls them is
moved to a thread.
"""

import asyncio
import contextlib
import json
import time
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from turnkit import LimitReached, MachineError, TurnkitError
from turnkit_web import views
from turnkit_web.actions import ACTIONS
from turnkit_web.calls import Call, Json
from turnkit_web.errors import Forbidden, Missing, Stopped
from turnkit_web.home import Home
from turnkit_web.lobby import Lobby
from turnkit_web.questions import Questions
from turnkit_web.store import KEPT_DAYS
from turnkit_web.table import Table

MAX_BODY_BYTES = 1_000_000
MAX_DIGITS = 8
POLL_SECONDS = 25
"""How long a request waits for a change in its match, before it is answered anyway."""

Action = TypeVar("Action")

_STATUS_OF_ERROR: dict[type[Exception], HTTPStatus] = {
    Forbidden: HTTPStatus.FORBIDDEN,
    Missing: HTTPStatus.NOT_FOUND,
    LimitReached: HTTPStatus.TOO_MANY_REQUESTS,
    Stopped: HTTPStatus.CONFLICT,
    MachineError: HTTPStatus.SERVICE_UNAVAILABLE,
}


def application(lobby: Lobby, key: str) -> Starlette:
    """Return the web application for a lobby. The page puts `key` into its invitations."""
    api = _Api(lobby, key)
    return Starlette(
        routes=[
            Route("/api/catalogue", _json_endpoint(api.catalogue)),
            Route("/api/home/{action}", _json_endpoint(api.home), methods=["POST"]),
            Route("/api/matches/{id}", _json_endpoint(api.watch)),
            Route("/api/matches/{id}/{action}", _json_endpoint(api.act), methods=["POST"]),
            Mount("/", _PageFiles(directory=Path(__file__).with_name("static"), html=True)),
        ]
    )


class _Api:
    """The handlers of the routes under /api."""

    def __init__(self, lobby: Lobby, key: str) -> None:
        self._lobby = lobby
        self._key = key
        questions = Questions()
        home = Home(lobby, questions)
        self._home_actions: dict[str, Callable[[Json], Json]] = {
            "picture": home.picture,
            "rules": home.rules,
            "trial": home.trial,
            "inspect": home.inspect,
            "start": home.start,
            "mine": home.mine,
            "delete": home.delete,
        }
        self._table_actions = ACTIONS | {
            "values": questions.values,
            "solve": questions.solve,
            "shortest": questions.shortest,
            "review": questions.review,
            "stop": questions.stop,
            "again": lambda call: {"id": lobby.rematch(call.table, call.token)},
        }

    async def catalogue(self, request: Request) -> Json:
        return self._lobby.catalogue.to_json() | {"key": self._key, "keptDays": KEPT_DAYS}

    async def home(self, request: Request) -> Json:
        """Carry out one of the home page's actions."""
        action = _named(self._home_actions, request)
        return await run_in_threadpool(action, await _read_body(request))

    async def act(self, request: Request) -> Json:
        """Carry out one of the actions at a table."""
        action = _named(self._table_actions, request)
        body = await _read_body(request)

        def work() -> Json:
            table = self._lobby.find(request.path_params["id"])
            return _at_table(table, lambda: action(Call(table, _token(request), body)))

        return await run_in_threadpool(work)

    async def watch(self, request: Request) -> Json:
        """Return the browser's view as soon as it differs from the one it has (long polling)."""
        query = request.query_params
        seat, at = _number(query.get("seat", "")), _number(query.get("at", ""))
        gaze = views.Gaze(seat, at, is_whole=query.get("whole") == "true")
        loop = asyncio.get_running_loop()
        changed = asyncio.Event()
        deadline = time.monotonic() + POLL_SECONDS
        watched: set[Table] = set()

        def on_change() -> None:  # Another thread calls this.
            loop.call_soon_threadsafe(changed.set)

        def look() -> Json:
            table = self._lobby.find(request.path_params["id"])
            watched.add(table)
            table.listeners.add(on_change)
            return _at_table(table, lambda: views.view(table, _token(request), gaze))

        try:
            while True:
                changed.clear()
                view = await run_in_threadpool(look)
                if view["tag"] != query.get("tag") or time.monotonic() >= deadline:
                    return view
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), deadline - time.monotonic())
        finally:
            for table in list(watched):
                table.listeners.discard(on_change)


def _named(actions: Mapping[str, Action], request: Request) -> Action:
    """Return the action that a request's path names."""
    name = request.path_params["action"]
    if name not in actions:
        raise Missing("There is no such action.")
    return actions[name]


class _PageFiles(StaticFiles):
    """Serves the page's files, and labels its scripts as JavaScript on every system."""

    def file_response(self, full_path: Any, *more: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *more, **options)
        if str(full_path).endswith(".js"):  # On Windows, the registry may call it plain text.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def _at_table(table: Table, work: Callable[[], Json]) -> Json:
    """Do some work at a table, and give any error a message that tells no secret."""
    try:
        answer = work()
    except tuple(_STATUS_OF_ERROR):
        raise
    except Exception as error:
        raise TurnkitError(table.explained(error)) from error
    table.touch()
    return answer


def _json_endpoint(
    handler: Callable[[Request], Awaitable[Json]],
) -> Callable[[Request], Awaitable[Response]]:
    """Return an endpoint that sends the handler's answer, or its error, as JSON."""

    async def endpoint(request: Request) -> Response:
        try:
            data = await handler(request)
            status = HTTPStatus.OK
        except TurnkitError as error:
            data = {"error": str(error)}
            status = _STATUS_OF_ERROR.get(type(error), HTTPStatus.BAD_REQUEST)
        except Exception as error:
            data = {"error": f"That failed ({type(error).__name__}). Try 'engine check'."}
            status = HTTPStatus.BAD_REQUEST
        return Response(json.dumps(data), status, media_type="application/json")

    return endpoint


async def _read_body(request: Request) -> Json:
    """Return the JSON object that a request carries."""
    # A page from another site can't send this content type without the server's permission.
    content_type = request.headers.get("content-type", "").partition(";")[0]
    if content_type != "application/json":
        raise Forbidden("Send JSON.")
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY_BYTES:
            raise LimitReached(f"That is larger than the limit of {MAX_BODY_BYTES:,} bytes.")
    with contextlib.suppress(ValueError, RecursionError):
        body = json.loads(data)
        if isinstance(body, dict):
            return body
    raise TurnkitError("That is not a JSON object.")


def _token(request: Request) -> str:
    return request.headers.get("x-token", "")


def _number(text: str) -> int | None:
    """Return the number in a query's parameter, or None if it holds anything else."""
    if text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS:
        return int(text)
    return None
