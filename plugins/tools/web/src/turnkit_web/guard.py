"""The guard, which every request passes first. It decides who may ask, and how often.

A page from another site, open in the user's browser, must get nothing from this server.
"""

import re
import secrets
import time
from http import HTTPStatus
from typing import NamedTuple

from cachetools import LRUCache
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RATE = 300
"""How many requests one address may send each second."""
BURST = 1_000
"""How many requests one address may send at once."""
MAX_ADDRESSES = 10_000
COOKIE_SECONDS = 365 * 24 * 3600

_LOCALHOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Bucket(NamedTuple):
    """One address's token bucket. A request takes a token, and tokens flow back at `RATE`."""

    tokens: float
    counted_at: float


class Guard:
    """An ASGI middleware. With a `key`, it lets in only the browsers that have shown that key."""

    def __init__(self, application: ASGIApp, key: str) -> None:
        self._application = application
        self._key = key
        self._buckets: LRUCache[str, _Bucket] = LRUCache(MAX_ADDRESSES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        own_response = self._intercept(Request(scope))
        if own_response is None:
            await self._application(scope, receive, send_with_headers)
        else:
            await own_response(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """Return the guard's own response, or None if the request may go on."""
        # Another site can make its own name lead to this machine (DNS rebinding).
        if not self._key and not _LOCALHOST.fullmatch(request.headers.get("host", "")):
            return _refusal(request, "This server answers only at localhost. Start it with --host.")
        if _is_from_another_site(request):
            return _refusal(request, "Another site may not use this server.")
        if not self._take_token(request.client.host if request.client else ""):
            message = "That is too many requests. Wait a moment."
            return _refusal(request, message, HTTPStatus.TOO_MANY_REQUESTS)
        if self._key:
            return self._check_key(request)
        return None

    def _check_key(self, request: Request) -> Response | None:
        """Turn a key in the address into a cookie, and refuse a request that has neither."""
        # Cookies ignore the port, so two servers on one machine need different names.
        cookie = f"turnkit-{self._key[:4]}"
        if self._is_key(request.query_params.get("key", "")):
            response = RedirectResponse("/", HTTPStatus.SEE_OTHER)
            response.set_cookie(
                cookie, self._key, httponly=True, samesite="lax", max_age=COOKIE_SECONDS
            )
            return response
        if not self._is_key(request.cookies.get(cookie, "")):
            return _refusal(
                request, "This server needs its key. Open the whole link that you were given."
            )
        return None

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._key.encode())

    def _take_token(self, address: str) -> bool:
        """Take a token from the address's bucket, and return whether there was one."""
        now = time.monotonic()
        bucket = self._buckets.get(address, _Bucket(BURST, now))
        tokens = min(BURST, bucket.tokens + RATE * (now - bucket.counted_at))
        has_token = tokens >= 1
        if has_token:
            tokens -= 1
        self._buckets[address] = _Bucket(tokens, now)
        return has_token


def _is_from_another_site(request: Request) -> bool:
    """Return whether another site has sent the request. A link to the front page is allowed."""
    own_origin = f"http://{request.headers.get('host', '')}"
    if request.headers.get("origin") not in (None, own_origin):
        return True
    is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return is_foreign and request.scope["path"] != "/"


def _refusal(request: Request, message: str, status: HTTPStatus = HTTPStatus.FORBIDDEN) -> Response:
    """Return a refusal: as JSON for the page's script, and as a sentence for a person."""
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return PlainTextResponse(message, status)
