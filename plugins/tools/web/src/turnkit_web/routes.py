"""The routes: the page's files, and its JSON interface, which is private to it and may change.

The handlers run in the server's event loop. A game's rules can be slow, so whatever calls them is
moved to a thread.
"""

import asyncio
import contextlib
import json
import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from turnkit import LimitReached, TurnkitError
from turnkit_web import views
from turnkit_web.actions import ACTIONS, Call, read_list, read_value
from turnkit_web.errors import Forbidden, Missing
from turnkit_web.lobby import Lobby
from turnkit_web.table import Table
from turnkit_web.views import Json

MAX_BODY_BYTES = 1_000_000
MAX_DIGITS = 8
POLL_SECONDS = 25
"""How long a request waits for a change in its match, before it is answered anyway."""

_STATUS_OF_ERROR: dict[type, HTTPStatus] = {
    Forbidden: HTTPStatus.FORBIDDEN,
    Missing: HTTPStatus.NOT_FOUND,
    LimitReached: HTTPStatus.TOO_MANY_REQUESTS,
}


def application(lobby: Lobby, key: str) -> Starlette:
    """Return the web application for a lobby. The page puts `key` into its invitations."""
    api = _Api(lobby, key)
    return Starlette(
        routes=[
            Route("/api/catalogue", _json_endpoint(api.catalogue)),
            Route("/api/seats", _json_endpoint(api.seats), methods=["POST"]),
            Route("/api/matches", _json_endpoint(api.start), methods=["POST"]),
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

    async def catalogue(self, request: Request) -> Json:
        return self._lobby.catalogue.to_json() | {"key": self._key}

    async def seats(self, request: Request) -> Json:
        """Return how many seats a game has with the chosen options."""
        body = await _read_body(request)
        options = read_value(body, "options", dict)
        game = await run_in_threadpool(self._lobby.catalogue.game, body.get("game"), options)
        return {"seats": game.seats}

    async def start(self, request: Request) -> Json:
        """Open a table, for a new match or for an uploaded record."""
        body = await _read_body(request)
        if "record" in body:
            table = await run_in_threadpool(self._lobby.open_record, body["record"])
        else:
            seats = read_list(body, "seats", dict)
            for seat in seats:
                read_value(seat, "options", dict)  # This only checks the type.
            options = read_value(body, "options", dict)
            table = await run_in_threadpool(self._lobby.open, body.get("game"), options, seats)
        return {"id": table.id, "token": table.owner}

    async def watch(self, request: Request) -> Json:
        """Return the browser's view as soon as it differs from the one it has (long polling)."""
        table = self._lobby.find(request.path_params["id"])
        query = request.query_params
        loop = asyncio.get_running_loop()
        changed = asyncio.Event()
        deadline = time.monotonic() + POLL_SECONDS

        def look() -> Json:
            seat = _number(query.get("seat", ""))
            at = _number(query.get("at", ""))
            is_whole = query.get("whole") == "true"
            return views.view(table, _token(request), seat, at, is_whole=is_whole)

        def on_change() -> None:  # Another thread calls this.
            loop.call_soon_threadsafe(changed.set)

        table.listeners.add(on_change)
        try:
            while True:
                changed.clear()
                view = await run_in_threadpool(_at_table, table, look)
                is_new = view["tag"] != query.get("tag")
                if is_new or time.monotonic() >= deadline or self._lobby.is_closed:
                    return view
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), deadline - time.monotonic())
        finally:
            table.listeners.discard(on_change)

    async def act(self, request: Request) -> Json:
        """Carry out one of the `ACTIONS`."""
        table = self._lobby.find(request.path_params["id"])
        name = request.path_params["action"]
        if name not in ACTIONS:
            raise Missing("There is no such action.")
        call = Call(table, _token(request), await _read_body(request))
        return await run_in_threadpool(_at_table, table, lambda: ACTIONS[name](call))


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
    except (Forbidden, LimitReached):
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
