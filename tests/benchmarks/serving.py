"""How soon a person's move shows, on an idle server and on a busy one."""

import contextlib
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time

from measuring import ENGINE, HERE, Row

sys.path.append(str(HERE.parent))
from browsing import Client

MATCHES, MOVES = 30, 300


def slowest_twentieth(address):
    """From sending a move until its picture has arrived."""
    client, times = Client(address), []
    client.start("connect4", "person", "person")
    for number in range(MOVES):
        began = time.perf_counter()
        assert client.act("move", move=str(number % 7 + 1), step=0)["frame"]["svg"]
        times.append(time.perf_counter() - began)
        client.act("undo")
        time.sleep(0.05)
    return statistics.quantiles(times, n=20)[-1]


def watch_bots(address, stopped, moves):
    client = Client(address)
    with contextlib.suppress(OSError):
        while not stopped.is_set():
            client.start("connect4", *[{"bot": "mcts", "options": {"seconds": "0.5"}}] * 2)
            client.until(lambda view: moves.append(1) or stopped.is_set() or view["isOver"])


def serving(options):
    with tempfile.TemporaryDirectory() as folder:
        yield from serving_from(f"{folder}/matches.db")


def serving_from(db):
    command = [sys.executable, *ENGINE, "serve", "--port", "0", "--no-browser", "--db", db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address, stopped, moves = (
            re.search(r"http\S+", server.stdout.readline())[0],
            threading.Event(),
            [],
        )
        try:
            idle = slowest_twentieth(address)
            for _ in range(MATCHES):
                threading.Thread(
                    target=watch_bots, args=[address, stopped, moves], daemon=True
                ).start()
            while len(moves) < 3 * MATCHES:  # until the bots have loaded and are moving
                time.sleep(0.5)
            busy = slowest_twentieth(address)
        finally:
            stopped.set()
            server.terminate()
    work = f"A person's move while bots think in {MATCHES} watched matches, 95th percentile"
    yield Row(
        work, f"{1000 * busy:.1f} ms", f"an idle server, {1000 * idle:.1f} ms", busy / idle, high=5
    )
