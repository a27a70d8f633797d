"""The library call behind `engine serve`."""

import contextlib
import secrets
import socket
import threading
from collections.abc import Iterable
from typing import Any, Self

import uvicorn

from turnkit import Plugins, TurnkitError
from turnkit_web.catalogue import Catalogue
from turnkit_web.guard import Guard
from turnkit_web.lobby import Lobby
from turnkit_web.routes import application

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = ("0.0.0.0", "::")
DEFAULT_PORT = 8000
ANY_FREE_PORT = 0
MAX_CONNECTIONS = 1_000
SWEEP_SECONDS = 10
POLL_SECONDS = 0.2
"""On Windows, Ctrl-C doesn't interrupt a wait, so no wait is longer than this."""
STOP_SECONDS = 5


class Server:
    """The web server. It listens as soon as it is made, and answers inside a `with` block.

    `address` is the link to open. `game` and `players` are offered beside the installed ones.
    With a `host`, other machines may connect, so the link has a secret key.
    """

    def __init__(
        self,
        game: Any = None,
        players: Iterable[Any] = (),
        *,
        plugins: Plugins | None = None,
        host: str | None = None,
        port: int | None = None,
    ) -> None:
        self._lobby = Lobby(Catalogue(plugins or Plugins(), game, players))
        self._socket = _listen(LOOPBACK if host is None else host, port)
        key = "" if host is None else secrets.token_urlsafe(16)
        self.address = _link(self._socket, host, key)
        settings = uvicorn.Config(
            Guard(application(self._lobby, key), key),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(settings)
        self._stopped = threading.Event()
        self._serving = threading.Thread(
            target=self._uvicorn.run, kwargs={"sockets": [self._socket]}, daemon=True
        )
        self._sweeping = threading.Thread(target=self._sweep, daemon=True)

    def __enter__(self) -> Self:
        self._serving.start()
        self._sweeping.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._uvicorn.should_exit = True
        self._lobby.close()
        self._serving.join(STOP_SECONDS)
        self._sweeping.join(STOP_SECONDS)
        self._socket.close()

    def wait(self) -> None:
        """Wait for Ctrl-C. That is the usual way to stop a server, so it raises no error."""
        with contextlib.suppress(KeyboardInterrupt):
            while self._serving.is_alive():
                self._serving.join(POLL_SECONDS)

    def _sweep(self) -> None:
        while not self._stopped.wait(SWEEP_SECONDS):
            self._lobby.sweep()


def _listen(host: str, port: int | None) -> socket.socket:
    """Return a listening socket. Without a `port`, it has the default one, or any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    wanted_port = DEFAULT_PORT if port is None else port
    try:
        listener = socket.create_server((host, wanted_port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, ANY_FREE_PORT)
        # Python adds "(while attempting to bind on address ...)", which our message says anyway.
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise TurnkitError(
            f"Can't listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else each reply waits 40 ms.
    return listener


def _link(listener: socket.socket, host: str | None, key: str) -> str:
    """Return the address that a browser opens to reach the socket."""
    bound_to, port = listener.getsockname()[:2]
    name = host or LOOPBACK
    if bound_to in EVERY_INTERFACE:
        name = socket.gethostname()
    if ":" in name:  # In a link, an IPv6 address stands in brackets.
        name = f"[{name}]"
    query = f"?key={key}" if key else ""
    return f"http://{name}:{port}/{query}"
