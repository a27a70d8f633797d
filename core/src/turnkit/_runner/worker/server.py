"""A worker's main loop: it answers the referee's requests until the referee goes away."""

import atexit
import contextlib
import gc
import io
import os
import sys
from typing import NoReturn

from turnkit._loading.child_imports import FileFinder
from turnkit._runner import replies, requests
from turnkit._runner.systems import system
from turnkit._runner.worker.forking import Forks
from turnkit._runner.worker.handlers import Handler
from turnkit._runner.worker.referee import Referee
from turnkit._runner.worker.streams import Streams


def serve(has_socket: bool) -> NoReturn:
    """Be a worker, with a referee on standard input and output."""
    system.become_worker()
    atexit.register(_flush_files)  # It is registered first, and so runs last.
    forks = Forks()
    referee = Referee(has_socket, forks.leave)
    streams = Streams(referee)
    handler = Handler(referee, streams)
    with contextlib.suppress(OSError):  # The referee has gone.
        while True:
            request = referee.receive()
            if isinstance(request, requests.Fork):
                forks.fork(request, referee)
            elif isinstance(request, requests.Reap):
                referee.send(replies.Reaped(forks.reap(request.pid)))
            elif isinstance(request, requests.Exit):
                raise SystemExit
            else:
                streams.reset_output_limit()
                reply = handler.answer(request)
                if forks.is_players_own_fork():  # Only the worker itself may reply.
                    os._exit(0)
                streams.flush()
                referee.send(reply)
    forks.leave()


def find_the_bots_modules() -> None:
    """Let a process that multiprocessing has started for a bot import that bot's modules."""
    sys.meta_path.append(FileFinder())


def _flush_files() -> None:
    """Flush every open file. Python may not, if the file's owner is never collected."""
    for thing in gc.get_objects():
        if isinstance(thing, io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with contextlib.suppress(Exception):
                thing.flush()
