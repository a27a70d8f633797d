"""The page's own JSON interface. It is private to the page, and may change with it."""

import asyncio
import contextlib
import functools
import json
import time
from collections.abc import Awaitable, Callable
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
from turnkit_web.actions import ACTIONS, Asking, field
from turnkit_web.lobby import Lobby, Missing
from turnkit_web.table import Forbidden

MAX_BODY = 1_000_000
POLL_SECONDS = 25
_STATUS = {Forbidden: 403, Missing: 404, LimitReached: 429}

Handler = Callable[[Request], Awaitable[Any]]


def application(lobby: Lobby, key: str) -> Starlette:
    async def catalogue(request: Request) -> Any:
        return lobby.catalogue.to_json() | {"key": key}

    async def seats(request: Request) -> Any:
        body = await _body(request)
        build = functools.partial(
            lobby.catalogue.game, body.get("game"), field(body, "options", dict)
        )
        return {"seats": (await run_in_threadpool(build)).seats}

    async def start(request: Request) -> Any:
        body = await _body(request)
        if "record" in body:
            table = await run_in_threadpool(lobby.open_record, body["record"])
        else:
            occupants = field(body, "seats", list, dict)
            for occupant in occupants:
                field(occupant, "options", dict)
            options = field(body, "options", dict)
            table = await run_in_threadpool(lobby.open, body.get("game"), options, occupants)
        return {"id": table.id, "token": table.owner}

    async def watch(request: Request) -> Any:
        """Answers as soon as this browser's view is not the one that it has."""
        table, query = lobby.find(request.path_params["id"]), request.query_params
        look = functools.partial(
            views.view, table, _token(request), _number(query, "seat"), _number(query, "at")
        )
        look = functools.partial(look, is_whole=query.get("whole") == "true")
        changed, until = asyncio.Event(), time.monotonic() + POLL_SECONDS
        listener = functools.partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        table.listeners.add(listener)
        try:
            while True:
                changed.clear()
                view = await run_in_threadpool(_guarded, table, look)
                if view["tag"] != query.get("tag") or time.monotonic() >= until or lobby.is_closed:
                    return view
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), until - time.monotonic())
        finally:
            table.listeners.discard(listener)

    async def act(request: Request) -> Any:
        table, name = lobby.find(request.path_params["id"]), request.path_params["action"]
        if name not in ACTIONS:
            raise Missing("There is no such action.")
        asking = Asking(table, _token(request), await _body(request))
        return await run_in_threadpool(_guarded, table, functools.partial(ACTIONS[name], asking))

    return Starlette(
        routes=[
            Route("/api/catalogue", _as_json(catalogue)),
            Route("/api/seats", _as_json(seats), methods=["POST"]),
            Route("/api/matches", _as_json(start), methods=["POST"]),
            Route("/api/matches/{id}", _as_json(watch)),
            Route("/api/matches/{id}/{action}", _as_json(act), methods=["POST"]),
            Mount("/", _Page(directory=Path(__file__).with_name("static"), html=True)),
        ]
    )


class _Page(StaticFiles):
    def file_response(self, full_path: Any, *more: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *more, **options)
        if str(full_path).endswith(".js"):  # On Windows, the registry may call it plain text.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def _guarded(table: Any, work: Callable[[], Any]) -> Any:
    try:
        answer = work()
    except (Forbidden, LimitReached):
        raise
    except Exception as error:
        raise TurnkitError(table.explained(error)) from error
    table.touch()
    return answer


def _as_json(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            data, status = await handler(request), 200
        except TurnkitError as error:
            data, status = {"error": str(error)}, _STATUS.get(type(error), 400)
        except Exception as error:
            data, status = (
                {"error": f"That failed ({type(error).__name__}). Try 'engine check'."},
                400,
            )
        return Response(json.dumps(data), status, media_type="application/json")

    return endpoint


async def _body(request: Request) -> dict[str, Any]:
    """A form on another site can't send this content type without asking first."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise Forbidden("Send JSON.")
    data = bytearray()
    async for chunk in request.stream():
        if len(data := data + chunk) > MAX_BODY:
            raise LimitReached(f"That is larger than the limit of {MAX_BODY:,} bytes.")
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(data), dict):
            return body
    raise TurnkitError("That is not a JSON object.")


def _token(request: Request) -> str:
    return request.headers.get("x-token", "")


def _number(query: Any, name: str) -> int | None:
    text = query.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None
