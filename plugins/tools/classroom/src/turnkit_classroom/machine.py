"""Tells a failure of this machine from a fault in a student's work."""

import errno

from turnkit import MachineError

_EXHAUSTED = {
    errno.EAGAIN,  # no more processes
    errno.EDQUOT,  # the disk quota is used up
    errno.EFBIG,  # a file is larger than the system allows
    errno.EIO,  # the disk has failed
    errno.EMFILE,  # this process has too many open files
    errno.ENFILE,  # the system has too many open files
    errno.ENOMEM,  # no more memory
    errno.ENOSPC,  # the disk is full
}


def failure(action: str, error: BaseException) -> MachineError:
    """Return the error that stops a run because the machine could not do `action`."""
    cause = getattr(error, "strerror", None) or str(error) or "out of memory"
    return MachineError(
        f"This machine failed to {action}: {cause}. No mark was written. Check its free space, "
        "its memory and its limits (ulimit -a), and run the command again."
    )


def stop_if_exhausted(error: BaseException, action: str) -> None:
    """Raise `MachineError` if the error says that disk, memory or open files have run out."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) in _EXHAUSTED:
        raise failure(action, error) from error
