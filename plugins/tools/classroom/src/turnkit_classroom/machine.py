"""Tells a failure of this machine from a fault in a student's work."""

import errno

from turnkit import TurnkitError

_EXHAUSTED = {
    errno.EAGAIN,  # no more processes
    errno.EDQUOT,
    errno.EFBIG,
    errno.EIO,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.ENOSPC,
}


class MachineFailure(TurnkitError):
    """The machine ran out of something, so no mark of this run can be trusted."""

    def __init__(self, action: str, error: BaseException) -> None:
        cause = getattr(error, "strerror", None) or str(error) or "out of memory"
        super().__init__(
            f"This machine failed to {action}: {cause}. No mark was written. Check its free "
            "space, its memory and its limits (ulimit -a), and run the command again."
        )


def stop_if_exhausted(error: BaseException, action: str) -> None:
    """Raise `MachineFailure` if the error says that disk, memory or open files have run out."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) in _EXHAUSTED:
        raise MachineFailure(action, error) from error
