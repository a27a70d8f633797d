"""Who may ask, and how much. Another site's page in the user's browser must get nothing."""

import re
import secrets
import time

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RATE, BURST = 300, 1_000
"""Requests from one address: each second, and at once."""
MAX_ADDRESSES = 10_000
_LOCAL = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, inner: ASGIApp, key: str) -> None:
        self._inner, self._key = inner, key
        self._allowances: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._answer(Request(scope)) or self._inner)(scope, receive, with_headers)

    def _answer(self, request: Request) -> Response | None:
        """None if the request may go on."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not (self._key or _LOCAL.fullmatch(host)):  # A site can point its own name here.
            return _refusal(403, "This server answers only at localhost. Start it with --host.")
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (None, f"http://{host}") or (is_foreign and request.scope["path"] != "/"):
            return _refusal(403, "Another site may not use this server.")
        if not self._has_allowance(request.client.host if request.client else ""):
            return _refusal(429, "That is too many requests. Wait a moment.")
        if not self._key:
            return None
        # Cookies ignore the port, and there may be two servers.
        cookie = f"turnkit-{self._key[:4]}"
        if self._is_key(request.query_params.get("key", "")):
            response = RedirectResponse("/", 303)
            response.set_cookie(cookie, self._key, httponly=True, samesite="lax")
            return response
        if not self._is_key(request.cookies.get(cookie, "")):
            return _refusal(403, "Open the whole link that engine serve printed, with its key.")
        return None

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._key.encode())

    def _has_allowance(self, address: str) -> bool:
        """A token bucket."""
        now = time.monotonic()
        if len(self._allowances) > MAX_ADDRESSES:
            self._allowances.clear()
        left, then = self._allowances.get(address, (BURST, now))
        left = min(BURST, left + RATE * (now - then))
        self._allowances[address] = (left - (left >= 1), now)
        return left >= 1


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
