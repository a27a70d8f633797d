"""The library call behind `engine serve`."""

import contextlib
import os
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
from turnkit_web.store import Store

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
    The matches are kept in the file `db`, which by default is in the user's data folder.
    """

    def __init__(
        self,
        game: Any = None,
        players: Iterable[Any] = (),
        *,
        plugins: Plugins | None = None,
        host: str | None = None,
        port: int | None = None,
        db: str | os.PathLike[str] | None = None,
    ) -> None:
        catalogue = Catalogue(plugins or Plugins(), game, players)
        with contextlib.ExitStack() as on_failure:
            store = on_failure.enter_context(contextlib.closing(Store(db)))
            store.delete_old()
            key = "" if host is None else store.key()
            # The pages of earlier matches look for the server at the port that it had then.
            ports = [*store.ports_in_use(), DEFAULT_PORT, ANY_FREE_PORT] if port is None else [port]
            self._socket = _listen(LOOPBACK if host is None else host, ports)
            on_failure.pop_all()
        if port is None:
            store.port = self._socket.getsockname()[1]
        self._lobby = Lobby(catalogue, store)
        self.db = store.path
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
        self._lobby.store.close()

    def wait(self) -> None:
        """Wait for Ctrl-C. That is the usual way to stop a server, so it raises no error."""
        with contextlib.suppress(KeyboardInterrupt):
            while self._serving.is_alive():
                self._serving.join(POLL_SECONDS)

    def _sweep(self) -> None:
        while not self._stopped.wait(SWEEP_SECONDS):
            self._lobby.sweep()


def _listen(host: str, ports: list[int]) -> socket.socket:
    """Return a socket that listens on the first of these ports that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            # Python adds "(while attempting to bind on address ...)", as our message does.
            cause = (error.strerror or str(error)).partition(" (while")[0]
        else:
            listener.setsockopt(
                socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
            )  # Else replies wait 40 ms.
            return listener
    raise TurnkitError(
        f"Can't listen on {host}, port {ports[-1]}: {cause}. Choose another --port or --host."
    )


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
