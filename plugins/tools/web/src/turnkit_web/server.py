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

LOOPBACK, USUAL_PORT = "127.0.0.1", 8000
MAX_CONNECTIONS = 1_000
SWEEP_SECONDS = 10


class Server:
    """Listens from when it is made, and serves inside a `with`. `address` is the link to open.

    `game` and `players` are offered beside the installed ones. With `host`, the link has a secret.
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
        bound, port = self._socket.getsockname()[:2]
        name = socket.gethostname() if bound in ("0.0.0.0", "::") else host or LOOPBACK
        self.address = f"http://{f'[{name}]' if ':' in name else name}:{port}/"
        self.address += f"?key={key}" if key else ""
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
        self._threads = [
            threading.Thread(target=self._uvicorn.run, args=[[self._socket]], daemon=True),
            threading.Thread(target=self._sweep, daemon=True),
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._uvicorn.should_exit = True
        self._lobby.close()
        for thread in self._threads:
            thread.join(5)
        self._socket.close()

    def wait(self) -> None:
        """Until Ctrl-C, which is the usual way to stop and so is no error."""
        with contextlib.suppress(KeyboardInterrupt):
            while self._threads[0].is_alive():
                self._threads[0].join(0.2)

    def _sweep(self) -> None:
        while not self._stopped.wait(SWEEP_SECONDS):
            self._lobby.sweep()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise TurnkitError(
            f"Can't listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else each reply waits 40 ms.
    return listener
