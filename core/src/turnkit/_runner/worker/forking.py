"""Makes forks of a worker, and clears up after them."""

import gc
import os
import signal
from typing import NoReturn

from turnkit._base.observing import is_observing
from turnkit._runner import replies, requests
from turnkit._runner.systems import system
from turnkit._runner.worker.referee import Referee


class Forks:
    """The forks that this process has made, as a fork server."""

    def __init__(self) -> None:
        self._first_pid = os.getpid()
        self._own_pid = self._first_pid
        self._children: set[int] = set()

    def is_players_own_fork(self) -> bool:
        """Return whether this process is a fork that the player's code has made, and no worker."""
        return os.getpid() != self._own_pid

    def fork(self, request: requests.Fork, referee: Referee) -> None:
        """Make a fork that talks through the request's socket. Both processes return from here."""
        new_socket = referee.attached_socket
        if new_socket is None:  # The system drops a descriptor that there is no room for.
            referee.send(replies.ForkRefused("Too many open files"))
            return
        gc.freeze()  # A collection in the fork would touch every page that it shares.
        try:
            pid = os.fork()
        except OSError as error:
            os.close(new_socket)
            referee.send(replies.ForkRefused(str(error.strerror)))
            return
        if pid == 0:  # This is the fork.
            referee.switch_to(new_socket)
            self._children = set()
            self._own_pid = os.getpid()
            return
        os.close(new_socket)
        os.setpgid(pid, pid)  # The fork runs no player's code until the referee has heard of it.
        self._children.add(pid)
        referee.send(replies.Forked(pid))
        for finished in request.finished:
            self.reap(finished)

    def reap(self, pid: int) -> int | None:
        """End a child, and return its exit status, if it is still there to be collected."""
        self._children.discard(pid)
        try:
            os.kill(pid, signal.SIGKILL)
            _, status = os.waitpid(pid, 0)
        except OSError:
            return None
        return os.waitstatus_to_exitcode(status)

    def leave(self) -> NoReturn:
        """End this process, and all that it has started."""
        is_observing.set(False)  # A report to a referee that has gone would raise an error here.
        self._end_groups(list(self._children))
        if self._own_pid == self._first_pid:  # The first process adopts all orphans.
            while orphans := system.children():
                self._end_groups(orphans)
        system.kill_group(self._own_pid)
        os._exit(0)

    def _end_groups(self, leaders: list[int]) -> None:
        for pid in leaders:
            system.kill_group(pid)
            self.reap(pid)
