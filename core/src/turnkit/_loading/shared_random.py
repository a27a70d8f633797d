"""Makes the *shared generators*, those of `random` and `numpy.random`, follow a match's seed.

A function has no `seat.rng`, so it draws from these. A worker owns them, and simply seeds them.
In the caller's process they are borrowed for each move, and are then put back as they were.
"""

import random
import sys
import threading
import zlib
from collections.abc import Callable
from typing import Any

PATIENCE = 1.0
"""Seconds to wait for another thread's turn to end, since that may be waiting for this thread."""
CLASH = (
    "Two threads used the random module at once, so a seed may not repeat this match. "
    "Name each bot as file.py:name, which gives it a process of its own, or use one thread."
)
_PLACE_AFTER_IMPORT = 623
"""Where the words of numpy's generator are read next, until it is first used."""


class _Sharing:
    """Who is using the shared generators. There is one of these in a process."""

    def __init__(self) -> None:
        self.is_owned = False
        """Whether this process is a worker, in which nothing need be put back."""
        self.latest_seed = 0
        self.turn = threading.RLock()
        """A thread holds this lock for as long as it borrows the generators."""
        self._lock = threading.Lock()
        self._borrowers = 0
        self._saved: dict[str, Any] = {}
        self._is_overlapping = False
        """Whether a thread has gone ahead without its turn, since the states were saved."""
        self._has_drawn_in_overlap = False

    def begin(self, has_turn: bool) -> None:
        """Add a borrower. The first one saves the generators' states."""
        with self._lock:
            if self._borrowers == 0:
                self._saved = shared_states()
                self._is_overlapping = self._has_drawn_in_overlap = False
            else:
                self._is_overlapping = self._is_overlapping or not has_turn
                self._notice_draws()
            self._borrowers += 1

    def end(self) -> bool:
        """Remove a borrower, and return whether another thread may have disturbed its draws.

        The last borrower restores the states.
        """
        with self._lock:
            self._notice_draws()
            self._borrowers -= 1
            if self._borrowers == 0:
                restore_shared(self._saved)
            return self._has_drawn_in_overlap

    def _notice_draws(self) -> None:
        if self._is_overlapping and have_drawn():
            self._has_drawn_in_overlap = True


_sharing = _Sharing()


def own_generators() -> None:
    """Declare that this process belongs to a bot, so that nothing need be put back."""
    _sharing.is_owned = True


class seeded:
    """A `with` block in which the shared generators follow a seed.

    Threads take turns. One that has waited too long goes ahead, and `warn` is told if random
    numbers were then drawn. This is a class since each move of a function passes through it, and
    a generator function would be slower.
    """

    def __init__(self, seed: int, warn: Callable[[str], None]) -> None:
        self._seed = seed
        self._warn = warn
        self._is_borrowing = not _sharing.is_owned
        self._has_turn = False

    def __enter__(self) -> None:
        if self._is_borrowing:
            self._has_turn = _sharing.turn.acquire(timeout=PATIENCE)
            _sharing.begin(self._has_turn)
        seed_shared(self._seed)

    def __exit__(self, *_: object) -> None:
        if not self._is_borrowing:
            return
        was_disturbed = _sharing.end()
        if self._has_turn:
            _sharing.turn.release()
        if was_disturbed:
            self._warn(CLASH)


def seed_shared(seed: int) -> None:
    """Seed both generators."""
    random.seed(seed)
    _sharing.latest_seed = seed
    seed_numpy()


def seed_numpy() -> None:
    """Give numpy's generator the latest seed. A bot may import numpy only after that was set."""
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(_sharing.latest_seed)


def seed_numpy_if_new() -> None:
    """Seed numpy's generator, if some function has imported numpy and drawn nothing from it."""
    if numpy := sys.modules.get("numpy"):
        twister = numpy.random.get_state(legacy=False)["state"]
        if twister.get("pos") == _PLACE_AFTER_IMPORT:
            seed_numpy()


def shared_states() -> dict[str, Any]:
    """Return the generators' states as plain data, which needs no numpy to unpickle."""
    states: dict[str, Any] = {"random": random.getstate()}
    if numpy := sys.modules.get("numpy"):
        state = numpy.random.get_state(legacy=False)
        plain = {
            name: part.tolist() if hasattr(part, "tolist") else part
            for name, part in state["state"].items()
        }
        states["numpy"] = state | {"state": plain}
    return states


def restore_shared(states: dict[str, Any]) -> None:
    """Put the generators in states that `shared_states` has returned."""
    if "random" in states:
        random.setstate(states["random"])
    numpy = sys.modules.get("numpy")
    if numpy and "numpy" in states:
        numpy.random.set_state(states["numpy"])


def have_drawn() -> bool:
    """Return whether either generator has been used since it was last seeded here."""
    return bool(checksums_of_used())


def checksums_of_used() -> list[int]:
    """Return a checksum of the state of each generator that is no longer as it was seeded."""
    seed = _sharing.latest_seed
    checksums = []
    state = random.getstate()
    if state != random.Random(seed).getstate():
        _version, words, _gauss = state
        checksums.append(hash(words))  # The hash of numbers is the same in every process.
    if numpy := sys.modules.get("numpy"):
        twister = numpy.random.get_state(legacy=False)["state"]
        if "key" in twister:  # Otherwise the bot has put in a generator of its own.
            words, place = twister["key"], twister["pos"]
            # Seeding makes the seed the first word, and puts the place at the end of the words.
            if place != len(words) or words[0] != seed:
                checksums.append(zlib.crc32(words.tobytes(), place))
    return checksums
