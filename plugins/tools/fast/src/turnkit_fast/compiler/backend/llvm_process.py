"""Runs the `backend`. LLVM can't be interrupted, so a large module goes to a process of its own."""

import concurrent.futures
import os
import re
import subprocess
import sys
import threading

import llvmlite

from turnkit.toolkit import unobserved
from turnkit_fast.compiler.backend import object_code
from turnkit_fast.compiler.effort import Effort, check_limits
from turnkit_fast.compiler.errors import BackendFailed

WORK_PER_INSTRUCTION = 10
"""What LLVM spends on one instruction, in the units of `Effort`."""
SMALL_MODULE = 2500
"""LLVM is done with so many instructions in under half a second."""
_SECONDS_BETWEEN_CHECKS = 0.02
_WIDE_INSTRUCTION = re.compile(r"= (\w+) (?:\w+ )*?i(\d{3,}) ")
_LOCK = threading.Lock()


def machine_code(text: str, effort: Effort) -> bytes:
    size = _size_of(text)
    effort.spend(WORK_PER_INSTRUCTION * size)
    if size > SMALL_MODULE:
        try:
            with unobserved():  # That process is ours, and no input of the match.
                return _in_another_process(text)
        except OSError as error:
            raise BackendFailed(f"its process could not be started ({error})") from error
    with _LOCK:
        return object_code.machine_code(text)


def _size_of(text: str) -> int:
    """The number of instructions, where one on a wide int counts as all that it turns into."""
    size = text.count("\n")
    for name, bits in _WIDE_INSTRUCTION.findall(text):
        words = int(bits) // 64
        size += words * words if name == "mul" else words - 1
    return size


def _in_another_process(text: str) -> bytes:
    # The flags keep the script's folder and the installed packages off its path, for a quick start.
    command = [sys.executable, "-P", "-S", object_code.__file__]
    packages = os.path.dirname(os.path.dirname(llvmlite.__file__))
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | {"PYTHONPATH": packages}
        ) as process,
        concurrent.futures.ThreadPoolExecutor(1) as thread,
    ):
        try:
            talk = thread.submit(process.communicate, text.encode())
            while not concurrent.futures.wait([talk], _SECONDS_BETWEEN_CHECKS).done:
                check_limits()
        finally:
            process.kill()
    code, complaint = talk.result()
    if process.returncode:
        lines = complaint.decode(errors="replace").strip().splitlines()
        raise BackendFailed(lines[-1] if lines else f"it ended with status {process.returncode}")
    return code
