"""Makes a seed repeat a match even if the game's moves come out of a set.

Python orders a set of strings differently in each process, unless PYTHONHASHSEED is set when the
process starts. Bots' processes are started with it. For a game from a file, the command is too.
"""

import os
import signal
import sys


def restart_with_fixed_set_order() -> None:
    """Run this command again in place of this process, unless PYTHONHASHSEED is set already."""
    if os.environ.get("PYTHONHASHSEED"):
        return
    command = [sys.executable, *sys.orig_argv[1:]]
    environment = os.environ | {"PYTHONHASHSEED": "0"}
    sys.stdout.flush()
    if sys.platform == "win32":  # It can't replace a process, so this one waits for the other.
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches both.
        sys.exit(subprocess.call(command, env=environment))
    else:
        os.execve(sys.executable, command, environment)
