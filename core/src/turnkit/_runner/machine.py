"""Tells a failure of the machine from a failure of a bot.

A bot can run out of room through its own fault, as when it never closes its files. So an error
that looks like the machine's is believed only if the referee then meets a shortage too.
"""

import contextlib
import errno
import os
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator

from turnkit._base.errors import MachineError

_NO_ROOM = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}
SHORTAGES = {*_NO_ROOM, errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE}
_NO_THREAD = "can't start new thread"
_TRIAL_BYTES = 1_000_000


def machine_error(what: str, cause: object) -> MachineError:
    """The error for when the machine could not do `what`."""
    return MachineError(
        f"This computer could not {what} ({cause}). That is no player's fault, so nothing was "
        "counted against one. Free some memory or disk space, or lower --jobs, and try again."
    )


@contextlib.contextmanager
def needing_the_machine(what: str) -> Iterator[None]:
    """Raise `MachineError` if the system refuses this block a process, a thread or a file."""
    try:
        yield
    except TimeoutError:
        raise
    except (OSError, MemoryError) as error:
        raise machine_error(what, getattr(error, "strerror", None) or "no memory") from error
    except RuntimeError as error:
        if _NO_THREAD in str(error):
            raise machine_error(what, error) from error
        raise


def check_machine(complaints: Iterable[str], folder: str) -> None:
    """Raise `MachineError` if a bot's error tells of a shortage, and the shortage is real."""
    text = " ".join(complaints)
    numbers = {int(number) for number in re.findall(r"\[Errno (\d{1,4})\]", text)}
    if numbers & _NO_ROOM or "disk is full" in text or "No usable temporary directory" in text:
        _try_writing(folder)
    elif numbers & SHORTAGES or _NO_THREAD in text:
        with needing_the_machine("give a player a process or a file"):
            os.close(os.open(os.devnull, os.O_RDONLY))
            threading.Thread(target=int).start()


def _try_writing(folder: str) -> None:
    for place in (folder, None):
        try:
            with tempfile.TemporaryFile(dir=place) as file:
                file.write(bytes(_TRIAL_BYTES))
                file.flush()
        except OSError as error:
            if error.errno in _NO_ROOM or place is None:
                raise machine_error("write a player's file", error.strerror) from error
