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

STARTING = "start a process for a player"

_NO_DISK_SPACE = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}
SHORTAGES = {*_NO_DISK_SPACE, errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE}
"""The error numbers for a lack of disk space, of processes, of memory or of open files."""

_NO_DISK_SPACE_TEXTS = ("disk is full", "No usable temporary directory")
"""How sqlite3 and tempfile report a full disk, without an error number."""
_NO_THREAD_TEXT = "can't start new thread"
_TRIAL_BYTES = 1_000_000


def machine_error(what: str, cause: object) -> MachineError:
    """Return the error for when the machine could not do `what`."""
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
        raise  # It is an OSError, but no shortage.
    except (OSError, MemoryError) as error:
        raise machine_error(what, getattr(error, "strerror", None) or "no memory") from error
    except RuntimeError as error:
        if _NO_THREAD_TEXT in str(error):
            raise machine_error(what, error) from error
        raise


def check_machine(complaints: Iterable[str], folder: str) -> None:
    """Raise `MachineError` if a bot's errors tell of a shortage, and the shortage is real."""
    text = " ".join(complaints)
    error_numbers = {int(number) for number in re.findall(r"\[Errno (\d{1,4})\]", text)}
    if error_numbers & _NO_DISK_SPACE or any(words in text for words in _NO_DISK_SPACE_TEXTS):
        _try_writing(folder)
        _try_writing(None)
    elif error_numbers & SHORTAGES or _NO_THREAD_TEXT in text:
        with needing_the_machine("give a player a process or a file"):
            os.close(os.open(os.devnull, os.O_RDONLY))
            threading.Thread(target=lambda: None).start()


def _try_writing(folder: str | None) -> None:
    """Raise `MachineError` if there is no room in a folder. None is the temporary folder."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(_TRIAL_BYTES))
            file.flush()
    except OSError as error:
        # A bot's folder may be read-only, but the temporary folder must work.
        if error.errno in _NO_DISK_SPACE or folder is None:
            raise machine_error("write a player's file", error.strerror) from error
